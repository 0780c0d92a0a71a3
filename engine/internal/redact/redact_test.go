package redact

import "testing"

func TestURLs(t *testing.T) {
	for text, want := range map[string]string{
		"git::https://bot:t0k@example.com/x.git?ref=v1":        "git::https://***@example.com/x.git?ref=v1",
		"git::https://t0k@example.com/x.git//a":                "git::https://***@example.com/x.git//a",
		"https://me@corp.com:t0k@example.com/x":                "https://***@example.com/x",
		"https://bot:t0/k+=@example.com/x":                     "https://***@example.com/x",
		"git::ssh://git:t0k@example.com/x":                     "git::ssh://***@example.com/x",
		"git::bot:t0k@example.com/x":                           "git::***@example.com/x",
		"git@example.com:x.git?sshkey=dD//Br&ref=v1":           "git@example.com:x.git?sshkey=***&ref=v1",
		"s3::https://example.com/x?aws_access_key_secret=t0k":  "s3::https://example.com/x?aws_access_key_secret=***",
		"https://example.com/x.zip?sv=1&sig=t0k":               "https://example.com/x.zip?sv=1&sig=***",
		`Both "redis://:t0k@a:1" and postgres://u:t0k@b fail.`: `Both "redis://***@a:1" and postgres://***@b fail.`,
	} {
		if got := URLs(text); got != want || URLs(got) != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
	for _, text := range []string{
		"acme/network/aws", "git@github.com:acme/x.git?ref=token", "git::ssh://git@example.com:22/x.git", "https://example.com:8443/x@v1",
		"oci://example.com/x?digest=sha256:00", "https://bot:${var.token}@example.com/x?token=${var.token}", "Write to me@example.com?",
	} {
		if got := URLs(text); got != text {
			t.Errorf("%s has no credential, but became %s", text, got)
		}
	}
}

func TestCredentialsInText(t *testing.T) {
	for _, c := range []struct {
		text              string
		inValue, inSource bool
	}{
		{`{ user = "a", password = "b" }`, true, true},
		{`{"db":{"apiKey":"b"}}`, true, true},
		{`Server=a;Password=b`, true, false},
		{`postgres://u:p@host/db`, true, true},
		{`password = var.password`, true, false},
		{`password = "${var.password}"`, true, false},
		{`{ name = "token" }`, false, false},
		{`https://example.com/`, false, false},
	} {
		if InValue(c.text) != c.inValue || InSource(c.text) != c.inSource {
			t.Errorf("%s: InValue is %t and InSource is %t", c.text, InValue(c.text), InSource(c.text))
		}
	}
}
