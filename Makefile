# `make test` needs only Go. The other targets install what they lack under .tools/.
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)

.PHONY: build test lint integration bench dist

build:
	go build -o bin/aerostat ./cmd/aerostat

# The purego tag swaps the assembly and the unchecked loads for their plain twins.
test:
	go test ./...
	go test -tags purego ./shared/data/value $(addprefix ./shared/source/,scan decode delimited jsonl parquet) \
		$(addprefix ./shared/exec/,group aggregate expr shuffle columnar) ./shared/sink/export

lint:
	scripts/lint

integration:
	localstack/integration

bench:
	bench/run $(BENCH)

dist:
	scripts/dist $(VERSION)
