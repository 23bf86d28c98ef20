PYTHON ?= python3
VENV := .venv
export PATH := $(CURDIR)/$(VENV)/bin:$(PATH)

.PHONY: build demo test bench clean

# The runtime is built in place below, so that a C++ edit needs no reinstall.
$(VENV)/ready: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --editable '.[test]' --config-settings=wheel.cmake=false
	touch $@

build/build.ninja: | $(VENV)/ready
	$(VENV)/bin/cmake -S . -B build -G Ninja -DGLASSCORE_WERROR=ON

build: $(VENV)/ready build/build.ninja
	$(VENV)/bin/cmake --build build --parallel $(shell nproc)
	@mkdir -p src/glasscore/_device
	@ln -sfn ../../../build/lib src/glasscore/_device/lib
	@ln -sfn ../../../device/include src/glasscore/_device/include

demo: build
	$(VENV)/bin/glasscore run examples/add/add.asc

test: build
	$(VENV)/bin/pytest --quiet --numprocesses=auto --dist=loadfile

bench: build
	$(VENV)/bin/python -m bench

clean:
	rm -rf build $(VENV) src/glasscore/_device
