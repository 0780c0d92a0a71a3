package hosts

import (
	"bytes"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sort"
	"strings"
	"testing"
)

var measureCapacity = flag.Bool("capacity", false, "find the largest plans that the Worker takes")

func TestWorkerTakesTenThousandInstancesAgainAndAgain(t *testing.T) {
	request := configuration(`
resource "terraform_data" "a" { count = 5000 }
resource "terraform_data" "b" {
  count = 5000
  input = terraform_data.a[count.index].id
}`)
	want := native(t, request)
	for call := range 3 {
		if got := hosts["workerd"](t, request); !bytes.Equal(got, want) || exhaustedLimit(got) != "" {
			t.Fatalf("call %d got %.300s", call, got)
		}
	}
}

func TestWorkerRefusesWhatDoesNotFitItsMemory(t *testing.T) {
	// Each instance is within every limit of the engine, and holds its own copy of a long text.
	request := configuration(`resource "terraform_data" "a" {
  count = 200
  input = upper(format("%0900000d", count.index))
}`)
	server := servers["workerd"](t)
	if got := server.call(t, http.MethodPost, "/v1/plan", encode(request), nil); got.status != http.StatusUnprocessableEntity {
		t.Errorf("got %d %.300s", got.status, got.body)
	}
	if got := hosts["workerd"](t, pair); !bytes.Equal(got, native(t, pair)) {
		t.Errorf("the next call got %.300s", got)
	}
}

// TestWorkerCapacity prints a table of docs/reference/http-api.md, for inputs of the benchmark.
func TestWorkerCapacity(t *testing.T) {
	if !*measureCapacity {
		t.Skip("run `make load`")
	}
	sizes := []int{1000, 2000, 3000, 4000, 6000, 8000, 10_000, 15_000, 20_000}
	dir, server := t.TempDir(), servers["workerd"](t)
	for _, size := range sizes {
		write := exec.Command("go", "run", "../bench", "-write", filepath.Join(dir, fmt.Sprint(size)), "-size", fmt.Sprint(size))
		if out, err := write.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	table := "| Input | Instances taken | What stops the next size |\n|---|--:|---|\n"
	for _, input := range []string{"pairs", "modules", "unchanged", "hazards", "chain", "plan-json"} {
		cause := ""
		refusedAt := sort.Search(len(sizes), func(i int) bool {
			body, err := os.ReadFile(filepath.Join(dir, fmt.Sprint(sizes[i]), input, "request.json"))
			if err != nil {
				t.Fatal(err)
			}
			got, err := server.send(http.MethodPost, "/v1/plan", body, nil)
			if err != nil || got.status == http.StatusInternalServerError {
				t.Fatalf("%s with %d instances: %d %.300s, %v", input, sizes[i], got.status, got.body, err)
			}
			if got.status != http.StatusOK {
				cause = limitNamedIn(got)
			}
			return got.status != http.StatusOK
		})
		table += fmt.Sprintf("| `%s` | %d | %s |\n", input, append([]int{0}, sizes...)[refusedAt], cause)
	}
	fmt.Print("\n", table, "\n")
}

func limitNamedIn(refused exchange) string {
	switch id := exhaustedLimit(refused.body); {
	case id != "":
		return "`" + strings.ReplaceAll(strings.TrimPrefix(id, "limit-"), "-", "_") + "`"
	case refused.status == http.StatusRequestEntityTooLarge:
		return "The size of the body"
	case bytes.Contains(refused.body, []byte("memory")):
		return "Memory"
	default:
		return "The size of the answer"
	}
}
