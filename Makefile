# `make demo` and `make test` need only Go and make: each installs the system packages that it lacks.

COMMIT := $(shell git describe --always --exclude='*' --abbrev=7 --dirty=.dirty 2>/dev/null)

# Another SEED gives the property tests other cases, and the fault suite other moments and bytes.
SEED ?= 1

.PHONY: build demo test lint dist try-dist race faults fuzz bench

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
	RAPID_SEED=$(SEED) go test -count 1 -timeout 40m ./...

lint:
	@.ci/packages build
	go vet ./...
	golangci-lint run
	cd sessions/web && npm ci --silent && npx tsc

# Packages and archives for every system, in dist/. Needs Debian or Ubuntu on x86-64.
dist:
	@.ci/packages build dist
	.ci/dist/build $(COMMIT)

# Installs and runs what is in dist/, as users would. Needs root. TRY=-shipped.readme adds the README's commands on a clean Debian.
try-dist:
	@.ci/packages build screen try-dist
	go test ./cmd/handeye -tags shipped -count 1 -timeout 1h -run '^TestShipped' -v $(TRY)

race:
	@.ci/packages build screen test
	RAPID_SEED=$(SEED) go test -race -count 1 -timeout 2h ./...

# The fault suite at full length.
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

# Leave the machine idle. ONLY=commands runs one section; docs/performance.md lists them.
bench: build
	@.ci/packages screen test bench
	.ci/bench
