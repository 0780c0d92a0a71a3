package claims_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/oracle/claims"
	"github.com/plangraph/plangraph/tests/scenario"
)

// TestKept holds the engine against the recorded plans of each case in testdata.
func TestKept(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			c, err := claims.Parse(data)
			if err != nil {
				t.Fatal(err)
			}
			verdict, err := claims.Judge(c)
			if err != nil {
				t.Fatal(err)
			}
			for _, fault := range verdict.Faults {
				t.Error(fault)
			}
		})
	}
}

// TestJudge gives the judge worlds that are made up, to show that it notices each kind of fault and hedge.
func TestJudge(t *testing.T) {
	type changes = map[string]wire.Action
	const a = "terraform_data.a"
	for _, test := range []struct {
		before, after string
		world         claims.World
		want          claims.Kind
	}{
		{`input = 1`, `input = 2`, claims.World{Changes: changes{a: wire.NoOp}}, claims.FalseCertain},
		{"count = var.x\ninput = 1", "count = var.x\ninput = 2", claims.World{Changes: changes{a + "[0]": wire.NoOp}}, claims.FalseCertain},
		{`input = var.x`, `input = var.x`, claims.World{Changes: changes{a: wire.Update}}, claims.NotShown},
		{`input = 1`, `input = var.absent`, claims.World{}, claims.FalseError},
		{`input = 1`, `input = 1`, claims.World{Errors: []string{"Resource instance cannot be destroyed"}}, claims.NotWarned},
		{`input = var.x`, `input = 1`, claims.World{Changes: changes{a: wire.Update}}, claims.AlwaysHappens},
		{`input = var.x`, `input = 1`, claims.World{Changes: changes{a: wire.NoOp}}, claims.NeverHappens},
	} {
		files := func(body string) scenario.Files {
			return scenario.Files{"main.tf": []byte("variable \"x\" { type = number }\nresource \"terraform_data\" \"a\" {\n" + body + "\n}\n")}
		}
		verdict, err := claims.Judge(&claims.Case{Before: files(test.before), Config: files(test.after), Worlds: []claims.World{test.world}})
		if err != nil {
			t.Fatal(err)
		}
		if got := append(verdict.Faults, verdict.Hedges...); len(got) != 1 || got[0].Kind != test.want {
			t.Errorf("%q to %q: got %v, want %s", test.before, test.after, got, test.want)
		}
	}
}
