GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint

# For example: make test PACKAGES=./config TESTFLAGS='-race -run Mistakes'
PACKAGES ?= ./...
TESTFLAGS ?=

.PHONY: build test lint

build:
	go build ./cmd/portico

test:
	PG_BIN="$$(scripts/postgres)" && export PG_BIN && go test $(TESTFLAGS) $(PACKAGES)

lint: $(GOLANGCI_LINT)
	@unformatted="$$(gofmt -l $$(go list -f '{{.Dir}}/*.go' $(PACKAGES)))" && test -z "$$unformatted" \
		|| { echo "not formatted by gofmt: $$unformatted" >&2; exit 1; }
	go vet $(PACKAGES)
	$(GOLANGCI_LINT) run $(PACKAGES)

$(GOLANGCI_LINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)
