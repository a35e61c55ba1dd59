PYTHON ?= python3
BIN := .venv/bin
SAMPLES := corpora/_samples
OUT := out/demo

.PHONY: demo test test-quick test-cluster lint install

install: .venv/.installed

$(BIN)/python:
	$(PYTHON) -m venv .venv
	@# A local CPU build of torch, where pip knows of one, saves gigabytes of CUDA libraries.
	@$(BIN)/pip install --quiet --no-index --no-deps torch==2.13.0 2>/dev/null || true

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/python -m labeling.resources
	$(BIN)/python -m tests.hub
	touch $@ .venv/.demo

.venv/.demo: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[train]'
	@touch $@

demo: .venv/.demo
	@rm -rf $(OUT)
	$(BIN)/python -m pipelines.wiki_align --output $(OUT)/wikipedia \
		--normal $(SAMPLES)/wikipedia/normal.xml --simple $(SAMPLES)/wikipedia/simple.xml
	$(BIN)/python -m corpora show $(OUT)/wikipedia --rows 1
	$(BIN)/python -m pipelines.e2e --input $(SAMPLES)/e2e --output $(OUT)/e2e
	$(BIN)/python -m training.fit --corpus $(OUT)/e2e --output $(OUT)/run \
		--model pretrained --preset tiny --max_steps 60 --decay_steps 60
	$(BIN)/python -m training.generate --run $(OUT)/run --rerank \
		--record 'name[The Copper Kettle], eatType[pub], food[Thai], near[Quillby Mill]'

test: install
	$(BIN)/python -m pytest -m 'not cluster' --numprocesses 2 --dist loadfile

test-quick: install
	$(BIN)/python -m pytest -m 'not (cluster or slow or real)' --numprocesses 2 --dist loadfile

test-cluster: install
	$(BIN)/python -m tests.cluster.seaweed
	$(BIN)/python -m pytest -m cluster

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
