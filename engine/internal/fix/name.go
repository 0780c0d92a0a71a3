package fix

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
)

// renamer returns the edit that gives the new object of a replacement another name than the old one, or nil.
type renamer func(*task, *change.Change) *candidate

func usePrefix(t *task) []*candidate { return t.renameWith(prefixed) }
func useSuffix(t *task) []*candidate { return t.renameWith(suffixed) }

func (t *task) renameWith(rename renamer) []*candidate {
	m := t.first()
	c := rename(t, m.Subject)
	for i := 0; c != nil && i < min(len(m.Holders), maxHolds); i++ {
		c.holds = append(c.holds, hold{m.Holders[i].Addr, m.Subject.Addr})
	}
	return one(c)
}

// uniqueName returns what is known of an object's unique name, and the argument that sets it, or nil.
func (t *task) uniqueName(c *change.Change) (facts.Unique, *config.Attribute) {
	unique, known := t.Plan.Facts.Type(c.Addr.Type).Unique()
	if !known {
		unique.Name = "name"
	}
	if arguments := argumentsAt(c.Node, unique.Name); len(arguments) == 1 && arguments[0].Name == lastName(unique.Name) {
		return unique, arguments[0].Attribute
	}
	return unique, nil
}

// needsName reports whether no other name will do for an object. A host name, an address or an absolute path says what
// the object is for. And another object may spell the name out at the end of a longer id, as a policy does with an ARN.
func (t *task) needsName(c *change.Change, path string) bool {
	name := stringAt(c.Args, path)
	if strings.ContainsAny(name, ".@:") || strings.HasPrefix(name, "/") {
		return true
	}
	if name == "" {
		return false
	}
	inID := regexp.MustCompile(`[/:]` + regexp.QuoteMeta(name) + `($|["/:*])`)
	follows := t.downstream(c.Node)
	var spells func(v *value.Value) bool
	spells = func(v *value.Value) bool {
		switch {
		case v == nil || !t.spend(1):
		case v.Kind() == value.StringKind:
			return strings.Contains(v.Str(), name) && inID.MatchString(v.Str())
		case v.IsSequence() || v.IsMapping():
			for i := range v.Len() {
				if spells(v.At(i)) {
					return true
				}
			}
		}
		return false
	}
	return slices.ContainsFunc(slices.Concat(t.Plan.Changes, t.Plan.PlanTimeReads), func(other *change.Change) bool {
		return other.Node.Resource != nil && !follows[other.Node.ID] && spells(other.Args)
	})
}

// prefixed lets the provider generate the name.
func prefixed(t *task, c *change.Change) *candidate {
	unique, name := t.uniqueName(c)
	if name == nil || unique.Prefix == "" || t.needsName(c, unique.Name) {
		return nil
	}
	prefix := t.extended(name.Expr, "-")
	most := int(unique.PrefixLength)
	if text, isLiteral := literal(name.Expr); most > 0 && isLiteral && len(text) >= most {
		prefix = addr.Quote(strings.ToValidUTF8(text[:most], ""))
	} else if most > 0 && !isLiteral {
		prefix = fmt.Sprintf("substr(%s, 0, %d)", t.text(name.Expr.Range()), most)
	}
	d := t.draft()
	blockOf(d, c.Node).Rewrite(name.Range, lastName(unique.Prefix), prefix)
	return t.edit(d, fmt.Sprintf("Use %s in place of %s in %s", lastName(unique.Prefix), name.Name, c.Node.Name),
		"The object gets a generated name. Anything outside this configuration that uses the old name must follow.",
	).altering(c.Node.Addr, unique.Name, unique.Prefix)
}

// suffixed adds to the name a digest of the arguments that replace the object, or else a number.
func suffixed(t *task, c *change.Change) *candidate {
	unique, name := t.uniqueName(c)
	known := stringAt(c.Args, unique.Name)
	if name == nil || !isLabel(name.Name) || t.needsName(c, unique.Name) || slices.Contains(unique.Scope, "type") {
		return nil
	}
	// The name's own separator is one that the provider accepts.
	separator := ""
	if i := strings.LastIndexAny(known, "-_ "); i >= 0 && !valueAt(c.Args, unique.Name).IsSecret() {
		separator = known[i : i+1]
	}
	note := "Anything outside this configuration that uses the old name must follow."
	expr := t.numbered(name.Expr, separator)
	if causes := t.replacingExpressions(c); len(causes) > 0 {
		expr = t.extended(name.Expr, fmt.Sprintf("%s${substr(sha1(jsonencode([%s])), 0, 6)}", separator, strings.Join(causes, ", ")))
	} else {
		note += " Change the name again with each later replacement."
	}
	d := t.draft()
	d.Replace(name.Expr.Range(), expr)
	return t.edit(d, "Give the new "+c.Node.Name+" another name", note).altering(c.Node.Addr, unique.Name)
}

// numbered returns a name with the number 2 after it, or with the small number that it ends in raised.
func (t *task) numbered(name config.Expr, separator string) string {
	text, _ := literal(name)
	stem := strings.TrimRight(text, "0123456789")
	if n, err := strconv.Atoi(text[len(stem):]); err == nil && n < 100 && text[len(stem)] != '0' && separator != "" && strings.HasSuffix(stem, separator) {
		return addr.Quote(stem + strconv.Itoa(n+1))
	}
	return t.extended(name, separator+"2")
}

func isLabel(argument string) bool {
	return argument == "name" || argument == "identifier" || strings.HasSuffix(argument, "_name") || strings.HasSuffix(argument, "_identifier")
}

// replacingExpressions returns the source of the arguments that replace an object, unless one is a constant or sensitive.
func (t *task) replacingExpressions(c *change.Change) []string {
	var texts []string
	for _, d := range c.Differences {
		if d.Effect != facts.Always {
			continue
		}
		arguments := argumentsAt(c.Node, d.Path)
		if len(arguments) != 1 || d.Want == nil || d.Want.HasSensitive() || len(references(arguments[0].Expr)) == 0 {
			return nil
		}
		if texts = append(texts, t.text(arguments[0].Expr.Range())); strings.Contains(texts[len(texts)-1], "\n") {
			return nil
		}
	}
	return texts
}

// extended returns a string expression with more template text at its end.
func (t *task) extended(expr config.Expr, more string) string {
	text := t.text(expr.Range())
	switch expr.(type) {
	case *hclsyntax.TemplateExpr, *hclsyntax.TemplateWrapExpr:
		if strings.HasPrefix(text, `"`) && !strings.HasSuffix(text, `$"`) {
			return strings.TrimSuffix(text, `"`) + more + `"`
		}
	}
	return `"${` + text + "}" + more + `"`
}
