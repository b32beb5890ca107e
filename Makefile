# `make demo` and `make test` need only Go and make: each installs the system packages that it lacks.

COMMIT := $(shell git describe --always --exclude='*' --abbrev=7 --dirty=.dirty 2>/dev/null)

.PHONY: build demo test lint race faults fuzz bench

build:
	@.ci/packages build
	go build -ldflags "-X handeye/sessions.commit=$(COMMIT)" -o bin/handeye ./cmd/handeye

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

race:
	@.ci/packages build screen test
	go test -race -timeout 2h ./...

# The fault suite at full length. Another SEED tries other moments and bytes.
SEED ?= 1
faults: SHELL := bash
faults: .SHELLFLAGS := -o pipefail -c
faults:
	@.ci/packages build screen test
	go test ./cmd/handeye -count 1 -timeout 0 -run '^TestFault' -v -faults.long -faults.seed $(SEED) | awk ' \
		{ print; fflush() } \
		match($$0, /survived [0-9]+: .*/) { line = substr($$0, RSTART); lines = lines line "\n"; total += substr(line, 10) } \
		END { printf "\n%ssurvived %d in all\n", lines, total }'

# FUZZTIME is the time given to each fuzz target.
FUZZTIME ?= 2m
fuzz:
	@.ci/packages build
	FUZZTIME=$(FUZZTIME) .ci/fuzz

# Leave the machine idle. TRIALS=60 is a quicker look, and ONLY=elo runs the rows whose names match that pattern.
TRIALS ?= 300
bench: build
	@.ci/packages screen test bench
	TRIALS=$(TRIALS) ONLY='$(ONLY)' .ci/bench
