package gate

import (
	"strings"
	"testing"
)

func TestPatterns(t *testing.T) {
	for _, test := range []struct {
		pattern         string
		matches, misses []string
	}{
		{"aws_db_instance", []string{"aws_db_instance.a", `module.m["x"].aws_db_instance.a[0]`}, []string{"aws_db_instance_role.a", "data.aws_db_instance.a"}},
		{"aws_db_*", []string{"aws_db_instance.a", "module.m.aws_db_instance.a"}, []string{"aws_instance.aws_db_a"}},
		{"*", []string{"a_b.c", `a_b.c["x/y"]`, "module.m"}, nil},
		{"a_b.?", []string{"a_b.c"}, []string{"a_b.cd", "a_bxc.d"}},
		{"a_b.c", []string{"a_b.c[0]", `a_b.c["]\""]`, "a_b.c[*]"}, []string{"a_b.cd", "module.m.a_b.c"}},
		{"a_b.c[1]", []string{"a_b.c[1]", "a_b.c[*]"}, []string{"a_b.c1", "a_b.c[10]", "a_b.c"}},
		{`a_b.c\[1\]`, []string{"a_b.c[1]"}, []string{"a_b.c[2]"}},
		{"a_b.c[*]", []string{"a_b.c[1]", `a_b.c["x"]`, "a_b.c[*]"}, []string{"a_b.c"}},
		{`a_b.c["prod.* {a,b}"]`, []string{`a_b.c["prod.eu {a,b}"]`, "a_b.c[*]"}, []string{`a_b.c["prodxeu {a,b}"]`}},
		{`a_b.c["a\"]"]`, []string{`a_b.c["a\"]"]`}, []string{`a_b.c["a"]`}},
		{"*prod*", []string{`a_b.c["eu/prod"]`, "module.prod.a_b.c"}, []string{"a_b.c[*]"}},
		{"module.db", []string{"module.db.a_b.c", "module.db[0].module.x.a_b.c"}, []string{"module.db2.a_b.c"}},
		{"module.db.*", []string{"module.db.a_b.c", `module.db["a"].a_b.c`}, []string{"module.db2.a_b.c"}},
		{`module.db["a"].a_b.c`, []string{"module.db[*].a_b.c"}, []string{`module.db["b"].a_b.c`}},

		// What a module holds is not known, so it matches whatever something in it could match.
		{"aws_db_instance", []string{"module.m", "module.m[*]"}, nil},
		{"*.aws_db_instance.main", []string{"module.m"}, nil},
		{"aws_db_instance.main", nil, []string{"module.m"}},
		{"module.m.aws_db_instance.main", []string{"module.m", "module.m[0]"}, []string{"module.mm", "module.m.module.n"}},
		{"module.m[1].*", []string{"module.m[1]", "module.m[*]", "module.m[1].module.n"}, []string{"module.m[0]"}},
	} {
		pattern, err := ParsePattern(test.pattern)
		if err != nil {
			t.Errorf("%s: %v", test.pattern, err)
			continue
		}
		for want, addresses := range map[bool][]string{true: test.matches, false: test.misses} {
			for _, address := range addresses {
				if got := pattern.matches(address); got != want {
					t.Errorf("%s matches %s: got %t", test.pattern, address, got)
				}
			}
		}
	}
}

func TestAPatternThatCanMatchNothingIsRefused(t *testing.T) {
	for _, text := range []string{"", "a_b.c[prod]", "a_b.c[", `a_b.c["x]`, "aws_[dr]*", "aws_{db,rds}_*", "a_b,c_d", "a_b c_d", "^a_b$", "a\xff", strings.Repeat("a", 501)} {
		if _, err := ParsePattern(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}
