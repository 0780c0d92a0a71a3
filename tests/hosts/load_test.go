package hosts

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"os/exec"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/plangraph/plangraph/tests/scenario"
)

var loadRequests = flag.Int("requests", 200, "how many requests TestLoad sends to each server")

const (
	loadClients = 16
	// loadRounds is how many batches the requests are sent in. The server's memory is read after each.
	loadRounds = 4
)

// loadRequest is a request, and the check of its answer.
type loadRequest struct {
	method, target string
	body           []byte
	right          func(exchange) bool
}

// loadMix returns the recorded cases, with every tenth request one that is refused.
func loadMix(t *testing.T) []loadRequest {
	cases, err := scenario.AllCases()
	if err != nil {
		t.Fatal(err)
	}
	names := slices.Sorted(maps.Keys(refusals))
	mix := make([]loadRequest, *loadRequests)
	for i := range mix {
		if i%10 == 9 {
			want := refusals[names[i/10%len(names)]]
			mix[i] = loadRequest{want.method, want.target, []byte(want.body), want.matches}
			continue
		}
		request := cases[i%len(cases)].Request
		want := native(t, request)
		mix[i] = loadRequest{http.MethodPost, "/v1/plan", encode(request), func(got exchange) bool {
			return got.status == http.StatusOK && bytes.Equal(got.body, want)
		}}
	}
	return mix
}

func TestLoad(t *testing.T) {
	mix := loadMix(t)
	var rows []string
	eachServer(t, servers, func(t *testing.T, server process) {
		server.call(t, http.MethodPost, "/v1/plan", encode(pair), nil) // Wait until the server has started.
		var latencies []time.Duration
		var memory []int
		start := time.Now()
		for round := range slices.Chunk(mix, max(1, len(mix)/loadRounds)) {
			latencies = append(latencies, sendAll(t, server, round)...)
			memory = append(memory, residentMiB(t, server.pid))
		}
		elapsed := time.Since(start)

		slices.Sort(latencies)
		percentile := func(p int) int64 { return latencies[(len(latencies)-1)*p/100].Milliseconds() }
		rows = append(rows, fmt.Sprintf("| %s | %.0f | %d ms | %d ms | %d ms | %s |\n", serverTitles[path.Base(t.Name())],
			float64(len(mix))/elapsed.Seconds(), percentile(50), percentile(95), percentile(99),
			strings.ReplaceAll(strings.Trim(fmt.Sprint(memory), "[]"), " ", ", ")))
		// The margin allows for garbage that is not yet collected. Leaking one instance for each request would far exceed it.
		if early, late := slices.Max(memory[:len(memory)/2]), slices.Min(memory[len(memory)/2:]); late > early*3/2 {
			t.Errorf("memory does not level off: %v MiB", memory)
		}
	})
	if testing.Verbose() && !t.Failed() {
		slices.Sort(rows)
		fmt.Print("\n| Server | Requests a second | Median | 95% | 99% | Resident MiB after each quarter |\n|---|--:|--:|--:|--:|---|\n", strings.Join(rows, ""), "\n")
	}
}

// serverTitles name the servers in the table of docs/reference/http-api.md.
var serverTitles = map[string]string{"go": "`plangraph serve`", "workerd": "workerd"}

// sendAll sends each request once. There are fewer clients than places in the server's queue, so no request may be
// refused as busy.
func sendAll(t *testing.T, server process, requests []loadRequest) []time.Duration {
	latencies := make([]time.Duration, len(requests))
	var next atomic.Int64
	var clients sync.WaitGroup
	for range loadClients {
		clients.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(requests)) && !t.Failed(); i = next.Add(1) - 1 {
				request, start := requests[i], time.Now()
				got, err := server.send(request.method, request.target, request.body, nil)
				latencies[i] = time.Since(start)
				if err != nil || !request.right(got) {
					t.Errorf("%s %s %.80q: got %d %.300s, %v", request.method, request.target, request.body, got.status, got.body, err)
				}
			}
		})
	}
	clients.Wait()
	return latencies
}

// residentMiB returns a server's resident memory. The server is the process pid, or its workerd child.
func residentMiB(t *testing.T, pid int) int {
	table, err := exec.Command("ps", "-A", "-o", "pid=,ppid=,rss=,comm=").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		var own, parent, kib int
		var name string
		_, _ = fmt.Sscan(line, &own, &parent, &kib, &name) // A line that does not parse matches nothing.
		if own == pid && strings.HasSuffix(name, "plangraph") || parent == pid && strings.HasSuffix(name, "workerd") {
			return kib >> 10
		}
	}
	t.Fatalf("process %d has no server:\n%s", pid, table)
	return 0
}
