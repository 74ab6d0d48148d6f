# The everyday commands. `make help` lists them.

PREFIX ?= /usr/local
CONFIGURATION ?= release
PYTHON ?= python3

# The llama.cpp engine is built wherever pkg-config finds the library. `make LLAMA=` leaves it out.
LLAMA ?= $(shell pkg-config --variable=libdir llama 2>/dev/null)
LLAMA_PREFIX ?= $(if $(LLAMA),$(abspath $(LLAMA)/..))
# A conda environment has a libcurl of its own, which Foundation cannot use, so the system's is searched first.
CURL_FIRST = $(if $(wildcard $(LLAMA)/libcurl.so.*),$(shell PKG_CONFIG_PATH= pkg-config --variable=libdir libcurl):)
FLAGS = $(if $(LLAMA),--traits Llama -Xlinker -rpath -Xlinker "$(CURL_FIRST)$(LLAMA)") $(SWIFT_FLAGS)

BIN = .build/$(CONFIGURATION)
TENON = $(CURDIR)/$(BIN)/tenon
PRODUCTS := tenon calculator files git sqlite web

.PHONY: build help dependencies demo test arm install dist lint format api docs examples verify benchmark clean

build: dependencies ## Builds the command and the bundled plugins
	@for product in $(PRODUCTS); do swift build -c $(CONFIGURATION) --product $$product $(FLAGS) || exit; done
	@$(MAKE) --no-print-directory -f plugins.mk plugins BIN=$(BIN)

help: ## Shows this list
	@sed -n 's/^\([a-z]*\):.*## \(.*\)/\1\t\2/p' Makefile | expand -t 14

dependencies:
	@scripts/dependencies.sh

demo: build ## Fetches the default model, and gives it a chore of two steps
	@mkdir -p .build/demo && echo "137 oak boards at 46 euros each" > .build/demo/order.txt
	cd .build/demo && "$(TENON)" run "What does the order in order.txt cost?" --plugin files --plugin calculator

# The end-to-end tests get what users get: a release build, installed outside the checkout.
# Tests run one at a time, since those that compute would hold up those that have a time limit.
test: ## Runs the tests
	@scripts/dependencies.sh test
	swift build --build-tests $(FLAGS)
	@$(MAKE) --no-print-directory -f plugins.mk plugins BIN=.build/debug
	@prefix=$$(mktemp -d) && trap 'rm -rf "$$prefix"' EXIT && \
		$(MAKE) --no-print-directory install CONFIGURATION=release DESTDIR= PREFIX="$$prefix" && \
		TENON_UNDER_TEST="$$prefix/bin/tenon" swift test --skip-build --no-parallel $(FLAGS) $(TEST_FLAGS)

arm: ## Checks the kernels for arm64 under qemu
	@scripts/arm.sh

install: build ## Installs under PREFIX
	@scripts/install.sh $(BIN) "$(DESTDIR)$(PREFIX)"

dist: LLAMA =
dist: build ## Packs an archive that runs without a Swift toolchain
	@scripts/dependencies.sh dist
	@scripts/dist.sh $(BIN)

lint: ## Checks the style of all code
	@scripts/lint.sh

format: ## Formats the Swift code
	git ls-files -z '*.swift' | xargs -0 swift format --in-place --parallel

api: ## Records the public API in api/, after `make test`
	$(PYTHON) scripts/api.py record

docs: ## Checks the public API against api/ and builds its reference, after `make test`
	$(PYTHON) scripts/api.py check
	$(PYTHON) scripts/api.py document

examples: build ## Runs Examples/ and the manual's examples as a user would
	$(PYTHON) scripts/examples.py "$(TENON)"

verify: build ## Runs the slow checks against peers, and the fuzzers
	@$(call each,verify)

benchmark: build ## Measures speed, memory and accuracy beside the peers
	@$(call each,benchmarks)

clean: ## Deletes what was built
	rm -rf .build

# Runs a folder's scripts, or those that ONLY names, and fails at the end if any did.
define each
failed=; for script in $(if $(ONLY),$(ONLY:%=$(1)/%.sh),$(1)/*.sh); do \
	echo "== $$script"; \
	TENON="$(TENON)" PYTHON="$(PYTHON)" LLAMA_PREFIX="$(LLAMA_PREFIX)" $$script || failed="$$failed $$script"; \
done; test -z "$$failed" || { echo "Failed:$$failed" >&2; exit 1; }
endef
