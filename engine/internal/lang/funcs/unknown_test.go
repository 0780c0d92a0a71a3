package funcs_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

// resource returns the open object of aws_subnet.NAME, with one configured argument.
func resource(t *testing.T, name string, exists bool) *value.Value {
	t.Helper()
	instance, err := addr.ParseInstance("aws_subnet." + name)
	if err != nil {
		t.Fatal(err)
	}
	from, schema := value.Source{Kind: "state", Instance: &instance}, provider.Guessed(instance.Type)
	rest := value.AfterApply(from)
	if exists {
		rest = value.Offline(from, value.String(name))
	}
	return value.Object(map[string]*value.Value{"zone": value.String("hush-" + name)}).Open(rest.WithSchema(schema)).OwnedBy(&instance, schema)
}

// offlineScope has the existing resources local.a and local.b, local.new that is to be created,
// local.many with an offline count, and the variables local.x and local.y with no value.
func offlineScope(t *testing.T) scope {
	t.Helper()
	variable := func(name string) *value.Value {
		return value.Offline(value.Source{Kind: "variable", Name: name}, value.String(name))
	}
	return scope{
		"a": resource(t, "a", true), "b": resource(t, "b", true), "new": resource(t, "new", false),
		"x": variable("x"), "y": variable("y"),
		"many": many(variable("count"), resource(t, "many", true)),
	}
}

func mustEvaluate(t *testing.T, options eval.Options, text string) *value.Value {
	t.Helper()
	options.Files = moduleFiles(t)
	v, diags := evaluate(t, options, offlineScope(t), text)
	if diags.HasErrors() {
		t.Errorf("%s: %v", text, diags)
	}
	return v
}

func TestOfflineResultsAreAsKnownAsIsSound(t *testing.T) {
	const offline, afterApply = "(offline)", "(known after apply)"
	for text, want := range map[string]string{
		`upper(local.x)`:                                     offline,
		`replace(local.x, "a", local.new.id)`:                afterApply,
		`compact([local.a.id, "", "k"])`:                     `tolist([(offline), "k"])`,
		`compact([local.x, "k"])`:                            offline,
		`length(compact([local.x, "k"])) > 0`:                "true",
		`length(compact([local.x, "k"])) > 1`:                offline,
		`compact([local.a.id, local.new.id])`:                afterApply,
		`coalesce(local.x, local.new.id)`:                    offline,
		`coalesce(local.x, "k") != ""`:                       "true",
		`distinct([local.a.id, local.a.id])`:                 "tolist([(offline)])",
		`distinct([local.x, local.y])`:                       offline,
		`length(distinct([local.x, "k", "l"])) > 2`:          offline,
		`sort([local.a.id, "k"])`:                            "tolist([(offline), (offline)])",
		`contains([local.b.id, local.a.id], local.a.id)`:     "true",
		`contains([local.a.id], "")`:                         "false",
		`contains(["k"], local.x)`:                           offline,
		`contains([], local.x)`:                              "false",
		`contains([local.new.id, local.x], "k")`:             offline,
		`index([local.a.id, "k"], local.a.id)`:               "0",
		`index([local.x, "k"], "k")`:                         offline,
		`alltrue([local.x, false])`:                          "false",
		`alltrue([local.x, local.new.ready, false])`:         offline,
		`anytrue([local.x, true])`:                           "true",
		`lookup(local.x, "k", local.new.id)`:                 offline,
		`lookup({}, local.x, "d")`:                           `"d"`,
		`lookup({k = 1}, local.x, 2)`:                        offline,
		`lookup(local.a, "zone", "d")`:                       `"hush-a"`,
		`lookup(local.new, "id", "d")`:                       afterApply,
		`merge(local.x, {k = local.new.id})`:                 offline,
		`merge(local.a, {k = 1}).k`:                          "1",
		`merge({id = 1}, local.new).id`:                      afterApply,
		`keys(local.new)`:                                    offline,
		`length(local.new)`:                                  offline,
		`jsonencode(local.new)`:                              afterApply,
		`length(concat(local.x, [local.new.id])) > 0`:        "true",
		`coalescelist(concat(local.x, [1]), [2]) == null`:    "false",
		`flatten([local.a.id, [local.new.id]])`:              "[(offline), (known after apply)]",
		`flatten([local.new.private_ip])`:                    "[(known after apply)]",
		`flatten([local.new.subnet_ids])`:                    afterApply,
		`flatten([local.a.ingress_rule])`:                    offline,
		`formatlist("%s/32", local.new.private_ip)`:          "tolist([(known after apply)])",
		`setsubtract([local.a.id], [local.a.id])`:            "toset([])",
		`setsubtract(["k"], [local.x])`:                      offline,
		`setproduct(local.x, [])`:                            "tolist([])",
		`zipmap([local.a.id], [local.new.id])`:               offline,
		`one(local.many).zone`:                               `"hush-many"`,
		`element(concat(local.many, []), 3).zone`:            `"hush-many"`,
		`flatten([[local.many]])[0].zone`:                    `"hush-many"`,
		`coalescelist(local.many, [{}])[0].zone`:             `"hush-many"`,
		`concat(local.many, [local.a])[0].zone`:              offline,
		`startswith("arn:${local.x}", "urn:long")`:           "false",
		`issensitive(local.x)`:                               offline,
		`file("elsewhere")`:                                  offline,
		`file("~/.ssh/key.pub")`:                             offline,
		`fileexists("elsewhere")`:                            offline,
		`fileset("elsewhere", "*")`:                          offline,
		`templatefile("elsewhere", {k = 1})`:                 offline,
		`templatefile("elsewhere", {k = local.new.id})`:      afterApply,
		`abspath(".")`:                                       offline,
		`pathexpand("~/k")`:                                  offline,
		`textencodebase64("k", "Shift_JIS")`:                 offline,
		`provider::aws::arn_parse("k")`:                      offline,
		`provider::aws::arn_parse(local.new.arn)`:            afterApply,
		`provider::terraform::encode_expr([local.a.id, 1])`:  offline,
		`templatefile("templates/hello.tftpl", local.x)`:     offline,
		`matchkeys([local.a.id, "k"], ["p", "q"], ["p"])`:    "tolist([(offline)])",
		`issensitive(merge(local.x, {k = sensitive(1)}))`:    offline,
		`issensitive(merge(local.x, sensitive({k = "v"})))`:  "true",
		`issensitive(upper(sensitive(tostring(local.x))))`:   "true",
		`nonsensitive(coalesce(sensitive(local.a).zone, 1))`: `"hush-a"`,
	} {
		if got := show(mustEvaluate(t, eval.Options{}, text)); got != want {
			t.Errorf("%s = %s, want %s", text, got, want)
		}
	}
}

func TestTerms(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{`upper(local.x)`, `core::upper(local.x)`, true},
		{`upper(local.x)`, `lower(local.x)`, false},
		{`upper(local.x)`, `upper(local.y)`, false},
		{`format("%s-v1", local.a.id)`, `"${local.a.id}-v1"`, true},
		{`format("%5s", local.x)`, `format("%6s", local.x)`, false},
		{`join("-", [local.a.id, "v1"])`, `"${local.a.id}-v1"`, true},
		{`tostring(local.a.id)`, `local.a.id`, true},
		{`coalesce(null, local.a.id, "k")`, `local.a.id`, true},
		{`coalesce(local.x, "k")`, `coalesce(local.x, "l")`, false},
		{`lookup(local.x, "k", 1)`, `lookup(local.x, "k", 2)`, false},
		{`merge(local.x, {k = 1})`, `merge(local.x, {k = 2})`, false},
		{`merge(local.x, {k = 1})`, `merge(local.x, {}, {k = 1}, null)`, true},
		{`concat(local.x, [1])`, `concat(local.x, [2])`, false},
		{`flatten([local.x, 1])`, `flatten([local.x, 2])`, false},
		{`element(local.many, 0).id`, `element(local.many, 1).id`, false},
		{`one(local.many).id`, `local.many[0].id`, true},
		{`sort([local.x, local.y])[0]`, `sort([local.x, local.y])[1]`, false},
		{`file("./elsewhere")`, `file("elsewhere")`, true},
		{`file("elsewhere")`, `filemd5("elsewhere")`, false},
		{`file("elsewhere")`, `file("other")`, false},
		{`templatefile("elsewhere", {k = 1})`, `templatefile("elsewhere", {k = 2})`, false},
		{`templatefile("templates/hello.tftpl", local.x)`, `templatefile("templates/list.tftpl", local.x)`, false},
		{`provider::p::f(1)`, `provider::p::f(2)`, false},
		{`provider::p::f(1)`, `provider::p::g(1)`, false},
	} {
		if got := value.Same(mustEvaluate(t, eval.Options{}, c.a), mustEvaluate(t, eval.Options{}, c.b)); got != c.same {
			t.Errorf("Same(%s, %s) = %t", c.a, c.b, got)
		}
	}
}

func TestOrigins(t *testing.T) {
	for text, want := range map[string]string{
		`upper(local.a.zone)`:                               "a.zone",
		`jsonencode({k = [local.a.id], l = local.new.id})`:  "a.id new.id",
		`format("%s/%s", local.a.id, local.b.arn)`:          "a.id b.arn",
		`concat([local.a.id], [local.b.id])[1]`:             "b.id",
		`merge({k = local.a.id}, {l = local.b.id}).k`:       "a.id",
		`merge({k = local.a.id}, {k = local.b.id})`:         "b.id",
		`merge(local.a, {k = 1}).arn`:                       "a.arn",
		`merge(local.x, {k = local.a.id})`:                  "a.id",
		`coalescelist([local.a.id, "k"], [local.b.id])[1]`:  "",
		`element([local.a.id, local.b.id], 3)`:              "b.id",
		`flatten([[local.a.id], [local.b.id]])[0]`:          "a.id",
		`values({k = local.a.id, l = local.b.id})[1]`:       "b.id",
		`keys({k = local.a.id})`:                            "",
		`compact([local.new.id, local.a.id])`:               "a.id new.id",
		`one(local.many[*].id)`:                             "many.id",
		`templatefile("elsewhere", {k = local.a.id})`:       "a.id",
		`provider::aws::arn_parse(local.a.arn)`:             "a.arn",
		`setproduct([local.a.id], [local.b.id, "k"])[1]`:    "a.id",
		`zipmap(["k", "l"], [local.a.id, local.b.id])["l"]`: "b.id",
	} {
		var got []string
		for _, origin := range mustEvaluate(t, eval.Options{}, text).Origins(10) {
			got = append(got, origin.Instance.Name+"."+origin.Attribute)
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("%s comes from %q, want %q", text, got, want)
		}
	}
}

func TestImpure(t *testing.T) {
	planned, applied := eval.Options{}, eval.Options{Applied: true}
	for _, text := range []string{`timestamp()`, `uuid()`, `bcrypt("k", 5)`} {
		if v := mustEvaluate(t, planned, text); !v.IsAfterApply() {
			t.Errorf("planned, %s = %s", text, show(v))
		}
		if v := mustEvaluate(t, applied, text+" == "+text); !v.IsOffline() {
			t.Errorf("applied, two calls of %s compare as %s", text, show(v))
		}
	}
	for text, stable := range map[string]bool{`plantimestamp()`: false, `rsadecrypt("YQ==", "key")`: true} {
		now, before := mustEvaluate(t, planned, text), mustEvaluate(t, applied, text)
		if !now.IsOffline() || !before.IsOffline() || value.Same(now, before) != stable {
			t.Errorf("%s is %s and was %s; the same: %t", text, show(now), show(before), !stable)
		}
	}
}

func TestAnUnavailableFileIsNamed(t *testing.T) {
	got := mustEvaluate(t, eval.Options{}, `sha1(file("./keys/k.pub"))`).Sources(2)
	if want := []value.Source{{Kind: "file", Name: "keys/k.pub"}}; !slices.Equal(got, want) {
		t.Errorf("sources = %v, want %v", got, want)
	}
}

func TestErrorsDoNotShowSecrets(t *testing.T) {
	for _, call := range []string{
		`cidrhost(X, 1)`, `file("files/${substr(X, 0, 0)}none")`, `format("%${X}", 1)`, `formatdate("YYYY", X)`, `jsondecode(X)`,
		`lookup({}, X)`, `parseint(X, 10)`, `regex("(${X}", "")`, `timeadd("2020-01-01T00:00:00Z", X)`, `timecmp(X, X)`,
		`tonumber(X)`, `yamldecode("*${X}")`, `templatestring("$${${X}}", {})`, `provider::terraform::decode_tfvars("k = ${X}")`,
		`csvdecode("${X},${X}")`, `fileset(".", "[${X}")`,
	} {
		for _, secret := range []string{`sensitive("hush")`, `local.a.zone`} {
			text := strings.ReplaceAll(call, "X", secret)
			_, diags := evaluate(t, eval.Options{Engine: wire.OpenTofu, Files: moduleFiles(t)}, offlineScope(t), text)
			if message := diags.Error(); !diags.HasErrors() || strings.Contains(message, "hush") || strings.Contains(message, "none") {
				t.Errorf("%s: %s", text, message)
			}
		}
	}
}

// many returns a list of an unknown number of instances.
func many(list, instance *value.Value) *value.Value {
	return value.PartsOf(list, value.ListKind).Map(func(part value.Part) *value.Value {
		origin, _ := instance.Copied()
		rest := value.Offline(value.Source{Kind: "state", Instance: origin.Instance}, part.Key).WithSchema(provider.TypeOf(origin))
		return instance.Open(rest)
	}).Value(cty.List(cty.DynamicPseudoType))
}
