LINT_VERSION := v2.15.0
LINT := bin/golangci-lint-$(LINT_VERSION)

# The tests compare Opfor with these programs, each given as PROGRAM:DEBIAN-PACKAGE. The race detector needs gcc.
TEST_NEEDS := gcc:build-essential tshark:tshark gdalinfo:gdal-bin cs2cs:proj-bin GeoConvert:geographiclib-tools ip:iproute2

# On Linux the window needs headers to build, OpenGL to run, a font for Chinese, and a display of its own to be tested on.
ifeq ($(shell uname),Linux)
X11 := /usr/include/X11
GUI_BUILD_NEEDS := gcc:build-essential pkg-config:pkg-config /usr/include/GL/gl.h:libgl-dev $(X11)/Xcursor/Xcursor.h:libxcursor-dev \
	$(X11)/extensions/Xrandr.h:libxrandr-dev $(X11)/extensions/Xinerama.h:libxinerama-dev $(X11)/extensions/XInput2.h:libxi-dev \
	$(X11)/extensions/xf86vmode.h:libxxf86vm-dev
ifneq ($(wildcard /etc/debian_version),)
GUI_RUN_NEEDS := '/usr/lib/*/dri/swrast_dri.so:libgl1-mesa-dri' '/usr/share/fonts/*/wqy/wqy-microhei.ttc:fonts-wqy-microhei'
endif
GUI_TEST_NEEDS := Xvfb:xvfb xdotool:xdotool
SCREEN := $(DISPLAY)
else
SCREEN := $(if $(SSH_CONNECTION),,local)
endif

.PHONY: run build gui test lint bench

ifneq ($(SCREEN),)
run: gui ## Run the embedded demo: in the window where there is a display, and headless elsewhere
	@.ci/need $(GUI_RUN_NEEDS)
	bin/opfor-gui --run $(ARGS)
else
run: build
	bin/opfor run $(ARGS)
endif

# With no graphics card, Fyne's blinking cursor alone would keep an idle window busy.
gui: ## Build bin/opfor-gui; the first time takes a few minutes
	@.ci/need $(GUI_BUILD_NEEDS)
	CGO_ENABLED=1 go build -tags no_animations -o bin/opfor-gui ./cmd/opfor-gui

build: ## Build bin/opfor
	CGO_ENABLED=0 go build -o bin/opfor ./cmd/opfor

# Fyne is left out of the race pass, which would build all of it a second time.
test: ## Run every test, then all but the longest again under the race detector
	@.ci/need $(TEST_NEEDS) $(GUI_BUILD_NEEDS) $(GUI_RUN_NEEDS) $(GUI_TEST_NEEDS)
	go test ./...
	GORACE=atexit_sleep_ms=0 go test -race -short $$(go list ./... | grep -Ev '/opfor/(ui|cmd/opfor-gui)(/|$$)')

lint: $(LINT)
	@.ci/need $(GUI_BUILD_NEEDS)
	$(LINT) run

bench: build ## Run the workloads of docs/performance.md
	bin/opfor bench $(ARGS)

$(LINT):
	@echo "Installing golangci-lint $(LINT_VERSION) in bin/"
	GOBIN="$(CURDIR)/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
	mv bin/golangci-lint $@
