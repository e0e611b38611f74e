IMAGE ?= localhost/stillpod:dev
MANIFESTS ?= manifests
KIND_NODE_IMAGE ?=
GOLANGCI_LINT_VERSION := v2.15.0
PROMETHEUS_VERSION := v0.316.0

BIN := $(CURDIR)/bin
CONTROL_PLANE := bin/kube-apiserver bin/etcd
GOLANGCI_LINT := bin/golangci-lint-$(GOLANGCI_LINT_VERSION)
TOOLS := bin/helm bin/promtool

.PHONY: help build test test-unit test-e2e lint fuzz bench image manifests install-self-signed e2e-kind release clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / {printf "  %-20s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

build: ## Build bin/stillpod and bin/kubectl-stillpod
	CGO_ENABLED=0 go build -o bin/ ./cmd/...

test: test-unit test-e2e ## Run every test that needs no cluster

test-unit: ## Run the unit tests, with the race detector where cgo allows it
	go test ./manifests/...
	go test $(if $(filter 1,$(shell go env CGO_ENABLED)),-race) $$(go list ./... | grep -v /manifests)

test-e2e: $(CONTROL_PLANE) $(TOOLS) ## Test against Kubernetes' own validation and a real kube-apiserver
	cd e2e && go test -count=1 -p 1 -timeout 30m $$(go list ./... | grep -v /kind)

lint: $(GOLANGCI_LINT) ## Run go vet and golangci-lint on both modules
	go vet ./... && $(CURDIR)/$(GOLANGCI_LINT) run ./...
	cd e2e && go vet ./... && $(CURDIR)/$(GOLANGCI_LINT) run ./...

FUZZ_TIME ?= 5m
fuzz: ## Fuzz the fast decoder against the plain one, for FUZZ_TIME
	go test ./webhook/internal/review -run '^$$' -fuzz FuzzDecode -fuzztime $(FUZZ_TIME) -fuzzminimizetime 5x

bench: $(CONTROL_PLANE) ## Measure CPU, memory and latency against a floor and controller-runtime
	cd e2e && go run ./bench $(BENCH)

image: ## Build the container image, named IMAGE
	docker build -t $(IMAGE) .

manifests: ## Compile the CEL into the chart, and regenerate the admission objects from manifests/base/policy.yaml
	go run ./manifests/generate/catalog
	go run ./manifests/generate $(MANIFESTS)

install-self-signed: manifests ## Install, upgrade or renew in kubectl's current cluster, without cert-manager
	manifests/self-signed/install.sh '$(MANIFESTS)' '$(if $(filter file,$(origin IMAGE)),,$(IMAGE))'

e2e-kind: bin/helm ## Build the image and test it on a new kind cluster (KIND_NODE_IMAGE is optional)
	KIND_NODE_IMAGE='$(KIND_NODE_IMAGE)' e2e/kind/run.sh

release: bin/helm ## Build every release artifact into dist/, and publish nothing (needs goreleaser and syft)
	e2e/release/build.sh

clean: ## Remove what was built
	rm -rf bin dist

bin/kube-apiserver: e2e/go.mod
	cd e2e && go build -o $(BIN)/kube-apiserver k8s.io/kubernetes/cmd/kube-apiserver && touch $(BIN)/kube-apiserver

bin/etcd: e2e/go.mod
	cd e2e && go build -o $(BIN)/etcd go.etcd.io/etcd/server/v3 && touch $(BIN)/etcd

$(GOLANGCI_LINT):
	GOBIN=$(BIN) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)
	mv bin/golangci-lint $@

bin/helm: e2e/go.mod
	cd e2e && go build -o $(BIN)/helm helm.sh/helm/v4/cmd/helm && touch $(BIN)/helm

bin/promtool: bin/promtool-$(PROMETHEUS_VERSION)
	ln -sf $(<F) $@

# go install refuses Prometheus' module, so it is built as the dependency of an empty one.
bin/promtool-$(PROMETHEUS_VERSION):
	dir=$$(mktemp -d) && cd $$dir && go mod init promtool && go get github.com/prometheus/prometheus/cmd/promtool@$(PROMETHEUS_VERSION) && \
		go build -tags remove_all_sd -o $(CURDIR)/$@ github.com/prometheus/prometheus/cmd/promtool && rm -r $$dir
