LINT_VERSION := v2.15.0
LINT := bin/golangci-lint-$(LINT_VERSION)

# The tests compare Opfor with these programs, each given as PROGRAM:DEBIAN-PACKAGE. The race detector needs gcc.
TEST_NEEDS := gcc:build-essential tshark:tshark gdalinfo:gdal-bin cs2cs:proj-bin GeoConvert:geographiclib-tools ip:iproute2

.PHONY: run build test lint bench

run: build ## Run the embedded demo
	bin/opfor run $(ARGS)

build: ## Build bin/opfor
	CGO_ENABLED=0 go build -o bin/opfor ./cmd/opfor

test: ## Run every test, then all but the longest again under the race detector
	@.ci/need $(TEST_NEEDS)
	go test ./...
	go test -race -short ./...

lint: $(LINT)
	$(LINT) run

bench: build ## Run the workloads of docs/performance.md
	bin/opfor bench $(ARGS)

$(LINT):
	@echo "Installing golangci-lint $(LINT_VERSION) in bin/"
	GOBIN="$(CURDIR)/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
	mv bin/golangci-lint $@
