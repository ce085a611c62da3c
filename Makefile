export ORT_DISABLE_TELEMETRY := 1

EXE := $(shell go env GOEXE)
APP := bin/tensorscope$(EXE)
HEADLESS := bin/headless/tensorscope$(EXE)
SAMPLE := assets/samples/ripples.onnx
OLD_RUNTIME := .cache/onnxruntime-1.16.3
LINTER := .cache/golangci-lint-2.15.0/golangci-lint
PYTHON ?= .cache/python/bin/python
FUZZTIME ?= 10s

# The rigs whose absence fails a test instead of skipping it; see internal/testkit.
TENSORSCOPE_REQUIRE ?= tools
export TENSORSCOPE_REQUIRE

HAS_DISPLAY := $(DISPLAY)$(WAYLAND_DISPLAY)$(filter-out linux,$(shell go env GOOS))
BELOW_UI = $(shell CGO_ENABLED=0 go list -e ./... | grep -v '/ui$$' | grep -v /ui/)

.PHONY: run build headless runtime rigs test test-headless lint vet fuzz bench clean

ifneq ($(HAS_DISPLAY),)
run: runtime build
	$(APP) $(SAMPLE)
else
run: runtime
	@echo "There is no display, so the sample runs on the command line."
	$(HEADLESS) run $(SAMPLE)
endif

build: headless
	@scripts/setup window
	@echo "Building the window. The first time takes a few minutes."
	CGO_ENABLED=1 go build -o $(APP) .

headless:
	CGO_ENABLED=0 go build -o $(HEADLESS) .

runtime: headless
	@scripts/setup runtime
	$(HEADLESS) runtime install

rigs: runtime
	@scripts/setup test
	@[ -d $(OLD_RUNTIME) ] || scripts/fetch-old-runtime $(OLD_RUNTIME)

test: rigs
	@scripts/setup window display
	CGO_ENABLED=1 go test -timeout 30m $(TESTFLAGS) ./...

test-headless: rigs
	CGO_ENABLED=0 DISPLAY= WAYLAND_DISPLAY= go test $(TESTFLAGS) $(BELOW_UI)

$(LINTER):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

lint: $(LINTER)
	@scripts/setup window
	$(LINTER) run ./...

# Fyne needs Apple's SDK for macOS, so that check leaves out ui/, whose source is
# the same on every system.
vet:
	@scripts/setup window cross
	go vet ./...
	GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CC=x86_64-w64-mingw32-gcc go vet ./...
	GOOS=darwin GOARCH=arm64 CGO_ENABLED=0 go vet $(BELOW_UI)
	GOOS=darwin GOARCH=amd64 CGO_ENABLED=0 go vet $(BELOW_UI)

fuzz:
	@for package in $(BELOW_UI); do \
		for target in $$(CGO_ENABLED=0 go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			CGO_ENABLED=0 go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) $$package || exit; \
		done; \
	done

.cache/python/bin/python:
	@command -v micromamba >/dev/null || { echo "make bench needs micromamba, or PYTHON=a Python with onnxruntime and onnx"; exit 1; }
	micromamba create -y -q -p "$(CURDIR)/.cache/python" -c conda-forge python=3.11 'onnxruntime=1.26.0=*cpu*' onnx numpy

bench: runtime $(filter .cache/%,$(PYTHON))
	@scripts/setup window display
	$(PYTHON) bench/bench.py $(HEADLESS)

clean:
	rm -rf bin .cache
