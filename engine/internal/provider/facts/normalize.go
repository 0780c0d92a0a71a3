package facts

import (
	"cmp"
	"strings"
)

var protocolNumbers = map[string]string{"all": "-1", "icmp": "1", "tcp": "6", "udp": "17", "icmpv6": "58"}

// normalizers holds the rules that a file's "normalize" field may name.
var normalizers = map[string]func(string) string{
	"none":  func(s string) string { return s },
	"lower": strings.ToLower,
	// "North Europe" is "northeurope".
	"location": func(s string) string { return strings.ToLower(strings.ReplaceAll(s, " ", "")) },
	// "Example.com." is "example.com".
	"dns":  func(s string) string { return strings.ToLower(strings.TrimSuffix(s, ".")) },
	"trim": strings.TrimSpace,
	// A self link, an ID or an ARN is the short name that it ends in.
	"last_segment": func(s string) string { return s[strings.LastIndexByte(s, '/')+1:] },
	// An IP protocol's name is its number.
	"protocol": func(s string) string {
		s = strings.ToLower(s)
		return cmp.Or(protocolNumbers[s], s)
	},
	// A self link is its path from "projects/" on, whatever its host and API version.
	"relative_link": func(s string) string { return s[max(0, strings.Index(s, "projects/")):] },
}
