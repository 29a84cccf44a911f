GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint

# For example: make test PACKAGES=./config TESTFLAGS='-race -run Mistakes'
PACKAGES ?= ./...
TESTFLAGS ?=

# The real clients are installed and linted only if PACKAGES holds their tests.
CLIENTS := $(CURDIR)/.tools/clients
WITH_CLIENTS = $(filter portico/test/clients,$(shell go list -e $(PACKAGES)))

.PHONY: build test guards lint lint-clients

build:
	go build ./cmd/portico

# A client that cannot be installed fails its own test, and the other tests still run.
test:
	-$(if $(WITH_CLIENTS),scripts/clients)
	PG_BIN="$$(scripts/postgres)" && export PG_BIN && go test $(TESTFLAGS) $(PACKAGES)

# Switches off each security guard in turn, and requires a test to fail. For one of them: make guards GUARD='row filter'
guards:
	PG_BIN="$$(scripts/postgres)" && export PG_BIN && go run ./test/guards $(GUARD)

lint: $(GOLANGCI_LINT)
	@unformatted="$$(gofmt -l $$(go list -f '{{.Dir}}/*.go' $(PACKAGES)))" && test -z "$$unformatted" \
		|| { echo "not formatted by gofmt: $$unformatted" >&2; exit 1; }
	go vet $(PACKAGES)
	$(GOLANGCI_LINT) run $(PACKAGES)
	$(if $(WITH_CLIENTS),@$(MAKE) --no-print-directory lint-clients)

lint-clients:
	scripts/clients jdbc python node
	"$(CLIENTS)/python/bin/ruff" check --no-cache test/clients/python
	"$(CLIENTS)/python/bin/ruff" format --no-cache --check test/clients/python
	"$(CLIENTS)/jdbc/javac" -Xlint:all -Werror -encoding UTF-8 -d "$(CLIENTS)/jdbc/linted" test/clients/jdbc/*.java
	cd test/clients/node && NODE_PATH="$(CLIENTS)/node/node_modules" "$(CLIENTS)/node/node" "$(CLIENTS)/node/node_modules/.bin/eslint" .

$(GOLANGCI_LINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)
