GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint

# For example: make test PACKAGES=./config TESTFLAGS='-race -run Mistakes'
PACKAGES ?= ./...
TESTFLAGS ?=

# The real clients are installed and linted only if PACKAGES holds their tests.
CLIENTS := $(CURDIR)/.tools/clients
WITH_CLIENTS = $(filter portico/test/clients,$(shell go list -e $(PACKAGES)))

# For example: make bench ROWS='Lookup/simple|TPCH' BENCHFLAGS=-v
ROWS ?= .
BENCHFLAGS ?=
PEERS := $(CURDIR)/.tools/peers
WITH_PEERS = $(filter portico/test/bench,$(shell go list -e $(PACKAGES)))

.PHONY: bench lint-peers build test guards lint lint-clients

build:
	go build ./cmd/portico

# A client that cannot be installed fails its own test, and the other tests still run.
test:
	-$(if $(WITH_CLIENTS),scripts/clients)
	PG_BIN="$$(scripts/postgres)" && export PG_BIN && go test $(TESTFLAGS) $(PACKAGES)

# Switches off each security guard in turn, and requires a test to fail. For one of them: make guards GUARD='row filter'
guards:
	PG_BIN="$$(scripts/postgres)" && export PG_BIN && go run ./test/guards $(GUARD)

# Times Portico beside its peers. docs/performance.md describes the rows.
bench:
	scripts/peers
	scripts/clients jdbc
	go build -o .tools/portico ./cmd/portico
	PG_BIN="$$(scripts/postgres)" && export PG_BIN && go test ./test/bench -bench '$(ROWS)' -benchtime 1x -timeout 30m $(BENCHFLAGS)

lint: $(GOLANGCI_LINT)
	@unformatted="$$(gofmt -l $$(go list -f '{{.Dir}}/*.go' $(PACKAGES)))" && test -z "$$unformatted" \
		|| { echo "not formatted by gofmt: $$unformatted" >&2; exit 1; }
	go vet $(PACKAGES)
	$(GOLANGCI_LINT) run $(PACKAGES)
	$(if $(WITH_CLIENTS),@$(MAKE) --no-print-directory lint-clients)
	$(if $(WITH_PEERS),@$(MAKE) --no-print-directory lint-peers)

lint-clients:
	scripts/clients jdbc python node
	"$(CLIENTS)/python/bin/ruff" check --no-cache test/clients/python
	"$(CLIENTS)/python/bin/ruff" format --no-cache --check test/clients/python
	"$(CLIENTS)/jdbc/javac" -Xlint:all -Werror -encoding UTF-8 -d "$(CLIENTS)/jdbc/linted" test/clients/jdbc/*.java
	cd test/clients/node && NODE_PATH="$(CLIENTS)/node/node_modules" "$(CLIENTS)/node/node" "$(CLIENTS)/node/node_modules/.bin/eslint" .

lint-peers:
	scripts/peers python
	scripts/clients node
	"$(PEERS)/python/bin/ruff" check --no-cache test/bench/python
	"$(PEERS)/python/bin/ruff" format --no-cache --check test/bench/python
	cd test/bench/python && "$(PEERS)/python/bin/mypy" --cache-dir "$(PEERS)/python/mypy-cache" .
	cd test/bench/node && NODE_PATH="$(CLIENTS)/node/node_modules" "$(CLIENTS)/node/node" "$(CLIENTS)/node/node_modules/.bin/eslint" .

$(GOLANGCI_LINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)
