# Each target sets up .venv from the pinned versions, unless BIN names another environment's
# programs:  make test BIN=$CONDA_PREFIX/bin
PYTHON ?= python3
BIN ?= .venv/bin
READY := $(if $(filter .venv/bin,$(BIN)),.venv/ready)
PY := "$(BIN)/python" -m

.PHONY: reproduce article walkthrough test lab own-notebooks browser-test benchmarks lock

reproduce: $(READY)  # both papers; or: make reproduce ARGS=claims
	$(PY) vsgcore reproduce $(ARGS)

article: $(READY)  # docs/article.pdf, from the results in figures/
	"$(BIN)/python" docs/article/build.py

walkthrough: $(READY)  # the worked project's tables and pictures; needs Chromium or Chrome on PATH
	$(PY) pip install -q -c requirements.lock -e ".[browser]"
	"$(BIN)/python" docs/walkthrough/build.py

test: $(READY)
	$(PY) ruff check
	$(PY) ruff format --check
	$(PY) mypy
	$(PY) pytest -q -n 2
	$(PY) pytest -q --nbval --nbval-current-env notebooks

lab: $(READY)
	$(PY) jupyterlab --LabApp.default_url=/lab/tree/notebooks/00_start_here.ipynb \
		--ContentsManager.pre_save_hook=vsgcore.jupyter.saving.before_saving $(ARGS)

own-notebooks: $(READY)  # make the notebooks for users' data afresh from their templates
	rm -rf runs/own
	$(PY) vsgcore analyze --out runs/own && cp runs/own/analysis.ipynb notebooks/11_your_table.ipynb
	$(PY) vsgcore forecast --out runs/own && cp runs/own/forecast.ipynb notebooks/12_your_series.ipynb
	$(PY) vsgcore suggest --out runs/own && cp runs/own/suggestions.ipynb notebooks/14_your_trials.ipynb

browser-test: $(READY)  # needs Chromium or Chrome on PATH
	$(PY) pip install -q -c requirements.lock -e ".[browser]"
	$(PY) pytest -q -s -m browser

benchmarks: $(READY) runs/peers/ready
	$(PY) pip install -q -c requirements.lock -e ".[peers]"
	PEER_PYTHON=runs/peers/bin/python $(PY) benchmarks $(ARGS)

runs/peers/ready:  # peers that would hold our own libraries back
	$(PYTHON) -m venv runs/peers
	runs/peers/bin/python -m pip install -q "numpy<2.3" statsforecast==2.1.1 botorch baybe \
		smogn ImbalancedLearningRegression
	touch $@

lock:  # needs uv
	uv pip compile -q pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate -o requirements.lock

.venv/ready: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install -q -c requirements.lock -e ".[test,dask,tables]"
	touch $@
