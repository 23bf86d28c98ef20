PYTHON ?= python3
VENV := .venv
INSTALL := $(VENV)/bin/pip install --quiet --disable-pip-version-check --config-settings=wheel.cmake=false --editable
export PATH := $(CURDIR)/$(VENV)/bin:$(PATH)

.PHONY: build demo test bench lint tidy docs clean

# The runtime is built in place below, so that a C++ edit needs no reinstall.
$(VENV)/ready: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) '.[test]'
	touch $@

build/build.ninja: | $(VENV)/ready
	$(VENV)/bin/cmake -S . -B build -G Ninja -DGLASSCORE_WERROR=ON

build: $(VENV)/ready build/build.ninja
	$(VENV)/bin/cmake --build build --parallel $(shell nproc)
	@mkdir -p src/glasscore/_device
	@ln -sfn ../../../build/lib src/glasscore/_device/lib
	@ln -sfn ../../../device/include src/glasscore/_device/include
	@$(VENV)/bin/python -m compileall -q src

demo: build
	$(VENV)/bin/glasscore run examples/add/add.asc

test: build
	$(VENV)/bin/pytest --quiet --numprocesses=auto --dist=loadfile

bench: build
	$(VENV)/bin/python -m bench $(ROWS)

$(VENV)/lint-ready: $(VENV)/ready
	$(INSTALL) '.[lint]'
	touch $@

lint: $(VENV)/lint-ready
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports
	git ls-files -z '*.h' '*.cpp' | xargs -0 $(VENV)/bin/clang-format --dry-run --Werror

# With flags of its own, since clang does not know all of those that g++ gets.
tidy: $(VENV)/lint-ready
	git ls-files -z 'device/*.cpp' | xargs -0 -P $(shell nproc) -I {} \
		$(VENV)/bin/clang-tidy --quiet {} -- -std=c++17 -Idevice -Idevice/include

docs: build
	$(VENV)/bin/python tools/api_support.py > docs/api-support.md
	$(VENV)/bin/python tools/timing_accuracy.py > docs/timing-accuracy.md

clean:
	rm -rf build $(VENV) src/glasscore/_device
