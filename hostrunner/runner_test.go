package hostrunner_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/hostrunner"
	"github.com/plangraph/plangraph/hostrunner/internal/wasmbuild"
)

func compile(t testing.TB, config hostrunner.Config) *hostrunner.Runner {
	t.Helper()
	if testing.Short() {
		t.Skip("it builds the WebAssembly module")
	}
	module, err := wasmbuild.Module(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	config.CacheDir = hostrunner.DefaultCacheDir()
	runner, err := hostrunner.Compile(t.Context(), module, config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { runner.Close(context.Background()) })
	return runner
}

// planOf plans two resources of count instances each, the second reading the first.
func planOf(count int) wire.Call {
	return wire.Call{Op: wire.CallPlan, Request: &wire.Request{Files: map[string]wire.Content{"main.tf": fmt.Appendf(nil, `
		resource "terraform_data" "a" { count = %d }
		resource "terraform_data" "b" {
		  count = %[1]d
		  input = terraform_data.a[count.index].id
		}`, count)}}}
}

// checkPlan checks a reply to planOf(count).
func checkPlan(t testing.TB, count int) func(wire.Reply, error) {
	return func(reply wire.Reply, err error) {
		t.Helper()
		var result wire.Result
		if err != nil || json.Unmarshal(reply.Body, &result) != nil || len(result.Steps) != 2*count {
			t.Errorf("got %d steps, want %d (status %q, %q, error %v)", len(result.Steps), 2*count, reply.Status, reply.Message, err)
		}
	}
}

func TestConcurrentCallsGetTheirOwnAnswers(t *testing.T) {
	runner := compile(t, hostrunner.Config{})
	var clients sync.WaitGroup
	for client := range 8 {
		clients.Go(func() {
			for range 4 {
				checkPlan(t, client+1)(runner.Do(t.Context(), planOf(client+1)))
			}
		})
	}
	clients.Wait()
}

func TestOnlyASessionKeeps(t *testing.T) {
	runner, ctx := compile(t, hostrunner.Config{}), t.Context()
	keep, again := planOf(2), wire.Call{Op: wire.CallPlan}
	keep.Keep = true

	session := runner.NewSession()
	defer session.Close(ctx)
	checkPlan(t, 2)(session.Do(ctx, keep))
	checkPlan(t, 2)(session.Do(ctx, again))

	if _, err := runner.Do(ctx, keep); err == nil {
		t.Error("the runner accepted Keep")
	}
	if _, err := runner.DoJSON(ctx, again, []byte(`{"files": {"main.tf": ""}}, "keep": true`)); err == nil {
		t.Error("the runner accepted a request that adds Keep to its call")
	}
	checkPlan(t, 2)(runner.Do(ctx, planOf(2)))
	if reply, err := runner.Do(ctx, again); err != nil || reply.Status != wire.StatusBadRequest {
		t.Errorf("a call with no request got %q, %v; want bad_request", reply.Status, err)
	}
}

func TestMemoryCapFailsOneCall(t *testing.T) {
	runner := compile(t, hostrunner.Config{MaxMemoryMiB: 48})
	_, err := runner.Do(t.Context(), wire.Call{Op: wire.CallFormat, Text: strings.Repeat("#", 30<<20)})
	if !errors.Is(err, hostrunner.ErrLimit) || !strings.Contains(err.Error(), "48 MiB") {
		t.Errorf("error = %v, want the memory limit", err)
	}
	checkPlan(t, 1)(runner.Do(t.Context(), planOf(1)))
}

func TestDeadlineStopsOneCall(t *testing.T) {
	runner := compile(t, hostrunner.Config{Interruptible: true})
	checkPlan(t, 1)(runner.Do(t.Context(), planOf(1)))
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := runner.Do(ctx, planOf(50_000)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("error = %v, want the deadline", err)
	}
	checkPlan(t, 1)(runner.Do(t.Context(), planOf(1)))
}

func TestCompileNamesWhatIsWrong(t *testing.T) {
	for module, want := range map[string]string{"<html>": "cannot load", "\x00asm\x01\x00\x00\x00": "some other WebAssembly module"} {
		if _, err := hostrunner.Compile(t.Context(), []byte(module), hostrunner.Config{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Compile(%q) error = %v, want %q", module, err, want)
		}
	}
}

// BenchmarkInterruptible shows what Config.Interruptible costs, and how long a collection in the host waits without it.
func BenchmarkInterruptible(b *testing.B) {
	for _, interruptible := range []bool{false, true} {
		runner := compile(b, hostrunner.Config{Interruptible: interruptible})
		for _, count := range []int{10, 1000} {
			b.Run(fmt.Sprintf("%v/instances=%d", interruptible, 2*count), func(b *testing.B) {
				checkPlan(b, count)(runner.Do(b.Context(), planOf(count)))
				for b.Loop() {
					if _, err := runner.Do(b.Context(), planOf(count)); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(longestCollection(func() { checkPlan(b, count)(runner.Do(b.Context(), planOf(count))) }).Seconds()*1000, "host-gc-ms")
			})
		}
	}
}

func longestCollection(during func()) (longest time.Duration) {
	var done atomic.Bool
	go func() {
		during()
		done.Store(true)
	}()
	for !done.Load() {
		start := time.Now()
		runtime.GC()
		longest = max(longest, time.Since(start))
	}
	return longest
}
