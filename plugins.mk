# Builds the bundled plugins that SwiftPM does not, and installs them all.
#
#   make -f plugins.mk plugins BIN=$(swift build --show-bin-path)
#   make -f plugins.mk install-plugins BIN=... PREFIX=...

CARGO := $(shell command -v cargo)
PLUGIN_LIBRARY = $(DESTDIR)$(PREFIX)/lib/tenon
PLUGIN_STAGE := .build/bundled
SWIFT_PLUGINS := libcalculator.so libfiles.so libgit.so libsqlite.so libweb.so
MANIFESTS := libm.json
OTHER_PLUGINS := libclock.so $(if $(CARGO),libtext.so) $(MANIFESTS)

.PHONY: plugins install-plugins

plugins: $(addprefix $(PLUGIN_STAGE)/,$(OTHER_PLUGINS))
	@test -d "$(BIN)" || { echo "Set BIN to the folder that holds the built tenon command." >&2; exit 1; }
	@rm -f "$(BIN)/git.json" # It would hide libgit.so.
	@install -C -m 644 $^ "$(BIN)"
	@$(if $(CARGO),,echo "The text plugin is left out, since there is no cargo to build it." >&2)

install-plugins: plugins
	rm -rf "$(PLUGIN_LIBRARY)/sdk" "$(PLUGIN_LIBRARY)/git.json"
	install -d "$(PLUGIN_LIBRARY)"
	install -m 644 $(foreach file,$(SWIFT_PLUGINS) $(OTHER_PLUGINS),"$(BIN)/$(file)") "$(PLUGIN_LIBRARY)"
	tar -c --exclude=.build --exclude=target sdk | tar -x --no-same-owner -C "$(PLUGIN_LIBRARY)"

$(PLUGIN_STAGE)/libclock.so: Plugins/clock/clock.c $(wildcard sdk/c/include/*.h)
	@mkdir -p $(@D)
	$(CC) -std=c11 -O2 -Wall -Wextra -Werror -shared -fPIC -fvisibility=hidden -Isdk/c/include $< -o $@

$(PLUGIN_STAGE)/libtext.so: $(wildcard Plugins/text/Cargo.* Plugins/text/src/*.rs sdk/rust/Cargo.* sdk/rust/src/*.rs)
	cargo build --quiet --release --offline --manifest-path Plugins/text/Cargo.toml --target-dir .build/cargo
	install -D .build/cargo/release/libtext.so $@

vpath %.json Plugins/libm
$(PLUGIN_STAGE)/%.json: %.json
	install -D $< $@
