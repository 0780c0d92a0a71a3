# Needs Go and Node. `make help` lists the targets.

# Tools that the tests install are kept between clones.
export TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/plangraph/tools
export PATH := $(TOOLS)/bin:$(PATH)
export CHECKPOINT_DISABLE := 1

LISTEN ?= 127.0.0.1:8080
SEEDS ?= 300
FUZZTIME ?= 5m
LAST_RELEASE ?= bb769bd

WASM := dist/plangraph.wasm
MAX_GZIP_BYTES := 4300000
GO_MODULES := . tests/provider
NPM_PACKAGES := jsbridge/node_modules/.package-lock.json site/node_modules/.package-lock.json
BIOME := jsbridge/node_modules/.bin/biome
# -count=1, because Go's test cache does not see the module, the site or the bridge change.
GO_TEST := PLANGRAPH_NATIVE= PLANGRAPH_WASM="$(CURDIR)/$(WASM)" go test -count=1

.NOTPARALLEL:
.PHONY: help run worker wasm site dist check test test-go test-js size lint format generate packs record-release oracle bench load fuzz clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-15s %s\n", $$1, $$2 }' Makefile

run: site ## Build everything, and serve the playground and the API
	go build -o dist/plangraph ./hostrunner/cmd/plangraph
	dist/plangraph serve --listen $(LISTEN)

worker: site jsbridge/node_modules/.package-lock.json ## Serve both from the Cloudflare Worker, in a local workerd
	npm --prefix jsbridge run worker

wasm: ## Write dist/plangraph.wasm
	go run ./hostrunner/internal/cmd/buildwasm $(WASM)

site: wasm site/node_modules/.package-lock.json ## Write dist/site/
	npm --prefix site run build

dist: site $(NPM_PACKAGES) ## Write the packages to dist/packages/
	go run ./hostrunner/internal/cmd/dist

check: ## Vet the Go code and run its quick tests, with Go alone, in about a minute
	go vet ./...
	PLANGRAPH_NATIVE=1 go test -short ./...

test: lint size test-go test-js ## Install what is needed, and run every linter and test

test-go: site $(NPM_PACKAGES) ## Run the Go tests, which also drive Node, Chromium, workerd and OpenTofu
	@.ci/install opentofu
	@.ci/install terragrunt
	@.ci/install integrations
	@.ci/install chromium
	$(GO_TEST) -timeout 30m $$(go list ./... | grep -v '/tests/oracle$$')
	$(GO_TEST) -timeout 30m ./tests/oracle -required
	cd tests/provider && $(GO_TEST) ./...
	$(GO_TEST) -race ./hostrunner ./hostrunner/httpapi ./hostrunner/plantest ./hostrunner/internal/fetch

test-js: site $(NPM_PACKAGES) ## Run the tests of the bridge and the site
	npm --prefix jsbridge test
	@.ci/install chromium
	@.ci/install firefox
	@.ci/install webkit
	npm --prefix site test

size: wasm ## Check the module against its size budget
	@bytes=$$(gzip -9 < $(WASM) | wc -c); \
	echo "$(WASM): $$bytes bytes with gzip, of at most $(MAX_GZIP_BYTES)"; \
	test $$bytes -le $(MAX_GZIP_BYTES)

lint: $(NPM_PACKAGES) ## Run golangci-lint, Biome and tsc
	@.ci/install golangci-lint
	for module in $(GO_MODULES); do (cd $$module && golangci-lint run --allow-parallel-runners) || exit; done
	@# The linter "unused" does not know that a host calls the module's exports.
	GOOS=wasip1 GOARCH=wasm golangci-lint run --allow-parallel-runners --disable unused ./wasm
	$(BIOME) ci --error-on-warnings
	npm --prefix jsbridge run typecheck
	npm --prefix site run typecheck

format: $(NPM_PACKAGES) ## Format all code
	go fmt ./...
	$(BIOME) check --write

generate: ## Write jsbridge/src/wire.ts again, after a change to engine/wire
	go run ./jsbridge/wiregen engine/wire > jsbridge/src/wire.ts

packs: ## Write engine/packs/data again, from clones in DIR/OWNER/NAME (CLONES=DIR PROGRAMS=DIR, and perhaps PACKS=hashicorp/aws@6.58.0)
	go run ./engine/internal/cmd/genpack -clones $(or $(CLONES),$(error set CLONES to a folder of clones)) -programs "$(PROGRAMS)" $(PACKS)

record-release: site/node_modules/.package-lock.json ## Record a release's public surface, for the tests to keep (RELEASE=COMMIT)
	@.ci/install chromium
	go test -count=1 ./tests/release -run TestRecord -record=$(or $(RELEASE),$(error set RELEASE to a commit or a tag))

oracle: ## Compare with real OpenTofu and Terragrunt, and Terraform 1.15 if it is on PATH (SEEDS=300)
	@.ci/install opentofu
	@.ci/install terragrunt
	go test -count=1 -timeout 0 -v ./tests/oracle -required -seeds=$(SEEDS)

bench: site $(NPM_PACKAGES) ## Measure speed and memory beside the real tools and the last release, then in the browser
	@.ci/install opentofu
	go run ./tests/bench -release $(LAST_RELEASE)
	@.ci/install chromium
	npm --prefix site run bench -- --release $(LAST_RELEASE)

load: site $(NPM_PACKAGES) ## Print the tables of docs/reference/http-api.md: each server under load, and the Worker's largest plans
	$(GO_TEST) -timeout 30m -v ./tests/hosts -run TestLoad -requests=2000
	$(GO_TEST) -timeout 30m -v ./tests/hosts -run TestWorkerCapacity -capacity

fuzz: ## Run each fuzz target (FUZZTIME=5m)
	@for file in $$(git grep -l '^func Fuzz' -- '*_test.go'); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z0-9_]*\).*/\1/p' $$file); do \
			go test ./$$(dirname $$file) -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) || exit; \
		done; \
	done

clean: ## Remove build output
	rm -rf dist

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --no-audit --no-fund
