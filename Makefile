# make demo [SOURCE=clip.mp4|bag|0]    make test    make setup
PYTHON ?= python$(file < .python-version)
VENV := $(CURDIR)/.venv
IN_VENV := . "$(VENV)/bin/activate" &&
PIP := "$(VENV)/bin/python" -m pip install --quiet --disable-pip-version-check
SHARE := .venv/share/gesture_spotting
INDEX := .venv/share/ament_index/resource_index/packages
MESSAGES := "$(VENV)/build/gesture_spotting_msgs"

ifdef ROS_DISTRO
VENV_OPTIONS := --system-site-packages
# The distribution's compiled modules need the NumPy that they were built for.
REQUIREMENTS = $(shell $(PYTHON) -c "import numpy as n; print('numpy==' + (n.__version__ if n.__version__ >= '1.26' else '1.26.4'))")
else ifneq ($(shell uname -m),x86_64)
$(error The ROS wheels exist only for x86-64: source a ROS 2 distribution first)
else
REQUIREMENTS := -c requirements/constraints.txt -r requirements/ros-wheels.txt
CMAKE_OPTIONS := -DCMAKE_PROJECT_INCLUDE="$(CURDIR)/gesture_spotting_msgs/ros_wheels.cmake"
endif

.PHONY: demo test lint setup

demo: setup
	@$(IN_VENV) gesture-spotting demo --ros $(if $(SOURCE),"$$SOURCE")

test: lint
	$(IN_VENV) python -m pytest

# NumPy's annotations change with each release, so types are checked against the pinned one only.
lint: setup
	$(IN_VENV) ruff check && ruff format --check && lint-imports
	@$(IN_VENV) if grep -q "^numpy==$$(python -c 'import numpy; print(numpy.__version__)') " requirements/constraints.txt; \
		then echo mypy; python -m mypy; else echo "mypy skipped: this is not the NumPy of requirements/constraints.txt"; fi

setup: .venv/.messages
	@$(IN_VENV) gesture-spotting fetch-weights

.venv/bin/activate:
	$(PYTHON) -m venv $(VENV_OPTIONS) "$(VENV)"

# The environment doubles as an ament prefix, so that ROS finds the messages, nodes and launch files in it.
.venv/.packages: setup.py package.xml $(wildcard requirements/* launch/*.py) | .venv/bin/activate
	@echo "Installing into .venv"
	@$(PIP) -c requirements/tools.txt $(REQUIREMENTS) -e ".[test]"
	@mkdir -p $(INDEX) $(SHARE)/launch
	@cp resource/gesture_spotting $(INDEX)
	@ln -sf "$(CURDIR)/package.xml" "$(CURDIR)/config" $(SHARE)
	@ln -sf "$(CURDIR)"/launch/*.py $(SHARE)/launch
	@ln -sfn ../bin .venv/lib/gesture_spotting
	@grep -q AMENT_PREFIX_PATH .venv/bin/activate || printf '%s\n' \
		'export AMENT_PREFIX_PATH="$$VIRTUAL_ENV$${AMENT_PREFIX_PATH:+:$$AMENT_PREFIX_PATH}"' \
		'export LD_LIBRARY_PATH="$$VIRTUAL_ENV/lib$${LD_LIBRARY_PATH:+:$$LD_LIBRARY_PATH}"' >> .venv/bin/activate
	@touch $@

.venv/.messages: .venv/.packages $(shell find gesture_spotting_msgs -type f)
	@echo "Building gesture_spotting_msgs"
	@$(IN_VENV) { \
		cmake -S gesture_spotting_msgs -B $(MESSAGES) -DBUILD_TESTING=OFF $(CMAKE_OPTIONS) \
			-DCMAKE_INSTALL_PREFIX="$(VENV)" -DCMAKE_PREFIX_PATH="$(VENV)" -DPython3_EXECUTABLE="$(VENV)/bin/python" \
			-DPYTHON_INSTALL_DIR="$$(cd .venv && echo lib/python3*/site-packages)" \
		&& cmake --build $(MESSAGES) --parallel 2 && cmake --install $(MESSAGES); \
	} > .venv/messages.log 2>&1 || { cat .venv/messages.log; exit 1; }
	@touch $@
