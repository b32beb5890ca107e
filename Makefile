# `make demo` and `make test` need only Go and make: each installs the system packages that it lacks.

VERSION := $(shell git describe --always --dirty 2>/dev/null)

.PHONY: build demo test lint bench

build:
	@.ci/packages build
	go build -ldflags "-X handeye/sessions.version=$(VERSION)" -o bin/handeye ./cmd/handeye

# With no screen, a simulated person plays on a virtual one.
demo: build
ifeq ($(DISPLAY),)
	@.ci/packages screen
	xvfb-run --auto-servernum --server-args="-screen 0 1024x768x24" bin/handeye demo --simulate
else
	bin/handeye demo
endif

test:
	@.ci/packages build screen test
	go test ./...

lint:
	@.ci/packages build
	go vet ./...
	golangci-lint run
	cd sessions/web && npm ci --silent && npx tsc

# Leave the machine idle. TRIALS=60 is a quicker look, and ONLY=elo runs the rows whose names match that pattern.
TRIALS ?= 300
bench: build
	@.ci/packages screen test bench
	TRIALS=$(TRIALS) ONLY='$(ONLY)' .ci/bench
