// Package hosts tests that every host of the module behaves alike: native, wazero, Node, a Chromium
// worker, workerd and the Go server. Run it through `make test-go`, which builds what it needs.
package hosts

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/hostrunner"
)

const modulePath = "../../dist/plangraph.wasm"

// cleanups stop the shared hosts, after the last test.
var (
	cleanups     []func()
	cleanupsLock sync.Mutex
)

func atExit(cleanup func()) {
	cleanupsLock.Lock()
	defer cleanupsLock.Unlock()
	cleanups = append(cleanups, cleanup)
}

func TestMain(m *testing.M) {
	m.Run()
	for _, cleanup := range cleanups {
		cleanup()
	}
}

// shared returns a getter that calls start once, for the first test that uses it, and gives every test that result.
func shared[T any](start func() (T, error)) func(*testing.T) T {
	once := sync.OnceValues(start)
	return func(t *testing.T) T {
		t.Helper()
		if testing.Short() {
			t.Skip("it starts the hosts")
		}
		for _, path := range []string{modulePath, "../../dist/site", "../../jsbridge/node_modules"} {
			if _, err := os.Stat(path); err != nil && os.Getenv("CI") == "" {
				t.Skipf("%v; run `make test-go`", err)
			}
		}
		value, err := once()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// process is a host that listens on loopback.
type process struct {
	url string
	pid int
	// token is the bearer token that requests carry.
	token string
	// closesIdle is set for workerd, which closes a connection that has been idle for five seconds.
	closesIdle bool
}

// launch starts a host, and waits for the line of JSON with its address.
func launch(cmd *exec.Cmd, stop func(stdin io.Closer)) (process, error) {
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return process{}, err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return process{}, err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return process{}, err
	}
	atExit(func() {
		stop(stdin)
		_ = cmd.Wait()
	})
	var said strings.Builder
	for lines := bufio.NewScanner(output); lines.Scan(); {
		var announcement struct{ URL string }
		if json.Unmarshal(lines.Bytes(), &announcement) == nil && announcement.URL != "" {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return process{url: strings.TrimSuffix(announcement.URL, "/"), pid: cmd.Process.Pid}, nil
		}
		fmt.Fprintln(&said, lines.Text())
	}
	return process{}, fmt.Errorf("%s ended without listening:\n%s", cmd, &said)
}

// access is the bearer token that a server requires, and the origin that it allows.
type access struct{ token, origin string }

var guarded = access{token: "open-sesame", origin: "https://docs.example.com"}

func script(name string, a access) func(*testing.T) process {
	return shared(func() (process, error) {
		cmd := exec.Command("node", "--import", "tsx", "testhosts/"+name+".ts")
		cmd.Dir = "../../jsbridge"
		cmd.Env = append(os.Environ(), "PLANGRAPH_TOKEN="+a.token, "PLANGRAPH_ORIGINS="+a.origin)
		started, err := launch(cmd, func(stdin io.Closer) { stdin.Close() })
		started.token, started.closesIdle = a.token, name == "workerd"
		return started, err
	})
}

var executable = sync.OnceValues(func() (string, error) {
	dir, err := os.MkdirTemp("", "plangraph-hosts")
	if err != nil {
		return "", err
	}
	atExit(func() { os.RemoveAll(dir) })
	path := filepath.Join(dir, "plangraph")
	if out, err := exec.Command("go", "build", "-o", path, "../../hostrunner/cmd/plangraph").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	return path, nil
})

func goServer(a access) func(*testing.T) process {
	return shared(func() (process, error) {
		path, err := executable()
		if err != nil {
			return process{}, err
		}
		cmd := exec.Command(path, "serve", "--listen", "127.0.0.1:0", "--wasm", modulePath, "--max-body-bytes", fmt.Sprint(maxBodyBytes))
		if a.origin != "" {
			cmd.Args = append(cmd.Args, "--origin", a.origin)
		}
		// With GOFLAGS=-race, a race ends the server, and so fails the test.
		cmd.Env = append(os.Environ(), "PLANGRAPH_TOKEN="+a.token, "PLANGRAPH_DIST=../../dist", "GORACE=halt_on_error=1")
		started, err := launch(cmd, func(io.Closer) { _ = cmd.Process.Signal(os.Interrupt) })
		started.token = a.token
		return started, err
	})
}

// maxBodyBytes is the Worker's limit. The Go server is given the same.
const maxBodyBytes = 4 << 20

var (
	servers        = map[string]func(*testing.T) process{"go": goServer(access{}), "workerd": script("workerd", access{})}
	guardedServers = map[string]func(*testing.T) process{"go": goServer(guarded), "workerd": script("workerd", guarded)}
)

func eachServer(t *testing.T, among map[string]func(*testing.T) process, test func(*testing.T, process)) {
	for name, start := range among {
		t.Run(name, func(t *testing.T) { test(t, start(t)) })
	}
}

var runner = shared(func() (*hostrunner.Runner, error) {
	module, err := os.ReadFile(modulePath)
	if err != nil {
		return nil, err
	}
	return hostrunner.Compile(context.Background(), module, hostrunner.Config{CacheDir: hostrunner.DefaultCacheDir()})
})

// host plans a request, and returns the result's JSON.
type host func(*testing.T, wire.Request) []byte

var hosts = map[string]host{
	"wazero": func(t *testing.T, request wire.Request) []byte {
		reply, err := runner(t).Do(t.Context(), wire.Call{Op: wire.CallPlan, Request: &request})
		if err != nil {
			t.Fatal(err)
		}
		return reply.Body
	},
	"node":      overHTTP(script("node", access{})),
	"chromium":  overHTTP(script("chromium", access{})),
	"workerd":   overHTTP(servers["workerd"]),
	"go-server": overHTTP(servers["go"]),
}

func native(_ *testing.T, request wire.Request) []byte {
	return nativeBody(wire.Call{Op: wire.CallPlan, Request: &request})
}

func nativeBody(call wire.Call) []byte {
	call.Protocol = wire.Protocol
	return new(engine.Session).Do(call).Body
}

func overHTTP(start func(*testing.T) process) host {
	return func(t *testing.T, request wire.Request) []byte {
		got, err := start(t).send(http.MethodPost, "/v1/plan", encode(request), nil)
		if err != nil {
			t.Fatal(err)
		}
		return got.body
	}
}

func encode(request wire.Request) []byte {
	body, err := json.Marshal(request)
	if err != nil {
		panic(err)
	}
	return body
}

// exchange is an HTTP request and its response.
type exchange struct {
	request *http.Request
	status  int
	header  http.Header
	body    []byte
}

var client = &http.Client{Timeout: 3 * time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: loadClients, IdleConnTimeout: time.Second}}

func (p process) send(method, target string, body []byte, header map[string]string) (exchange, error) {
	request, err := http.NewRequest(method, p.url+target, bytes.NewReader(body))
	if err != nil {
		return exchange{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	if p.closesIdle {
		// On a busy machine the server can close a connection just as a request is written to it. With this key,
		// which is not sent, net/http repeats a request whose reused connection closed before any answer came.
		request.Header["Idempotency-Key"] = nil
	}
	if p.token != "" {
		request.Header.Set("Authorization", "Bearer "+p.token)
	}
	for name, value := range header {
		request.Header.Set(name, value)
	}
	response, err := client.Do(request)
	if err != nil {
		return exchange{}, err
	}
	defer response.Body.Close()
	got, err := io.ReadAll(response.Body)
	return exchange{request: request, status: response.StatusCode, header: response.Header, body: got}, err
}

func configuration(text string) wire.Request {
	return wire.Request{Files: map[string]wire.Content{"main.tf": wire.Content(text)}}
}

// pair is a small plan, in which b waits for a.
var pair = configuration(`
resource "terraform_data" "a" {}
resource "terraform_data" "b" { input = terraform_data.a.id }`)
