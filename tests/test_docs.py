"""Every Python command of the manual, in the manual's order, on the samples and for two steps.

One that needs a network, a cluster or hours has its flags checked against its `--help` instead.
"""

import importlib.util
import re
import runpy
import shlex
import sys
from pathlib import Path

import pytest

from corpora.sources.samples import SAMPLES
from tests.hub import T5

pytestmark = pytest.mark.filterwarnings("ignore:.*found in sys.modules:RuntimeWarning")
PROJECT = Path(__file__).parents[1]
README = PROJECT / "README.md"
PAGES = [
    README,
    *(
        PROJECT / p
        for p in re.findall(r"\((docs/[\w-]+\.md)\)", README.read_text().partition("## Manual")[2])
    ),
]
INPUTS = {
    "wiki_align": {"--normal": "wikipedia/normal.xml", "--simple": "wikipedia/simple.xml"},
    "agenda": {"--input": "agenda", "--train": "agenda/*train*", "--test": "agenda/*test*"},
    "e2e": {"--input": "e2e"},
    "rotowire": {"--input": "rotowire", "--train": "rotowire/train*", "--dev": "rotowire/valid*"},
    "passages": {
        "--wikipedia": "passages/wikipedia.xml",
        "--crawl": "passages/*.warc*",
        "--documents": "passages/documents.jsonl",
    },
    "arguments": {
        "--submissions": "reddit/submissions.jsonl",
        "--comments": "reddit/comments.jsonl",
    },
    "texts": {"--input": "own/texts.csv"},
    "records": {"--input": "own/records.csv"},
}
SHORTER = {
    "pipelines.agenda": "--hold_out=2",
    "pipelines.": "--workers=1 --overwrite",
    "training.fit": "--preset=tiny --max_steps=2 --overwrite",
    "training.generate": "--max_length=4 --overwrite",
    "training.evaluate": "--trials=10 --overwrite",
    "training.compare": "--preset=tiny --split=dev --systems=retrieval --measures=chrF",
}
OUT_OF_REACH = re.compile(
    r"corpora fetch|--runner=|training\.judge|--classifier|--perplexity|benchmarks|viggo|webnlg"
    r"|--endpoint|--systems"
)


def commands(page):
    return re.findall(r"(?m)^    (python .*)", page.read_text().replace("\\\n", ""))


def on_samples(module, flags):
    inputs, flag = INPUTS.get(module.removeprefix("pipelines."), {}), ""
    for word in flags:
        flag = word if word.startswith("--") else flag
        is_raw = flag in inputs and word != flag and not word.startswith("exported/")
        if is_raw:
            yield str(SAMPLES / inputs[flag])
        elif flag == "--base_model" and word != flag:
            yield T5  # which set-up has fetched
        else:
            yield word
    if "out/wiki" in flags and module in ("training.generate", "training.evaluate"):
        yield "--split=dev"  # no title of the sample falls into test
    yield from " ".join(more for name, more in SHORTER.items() if module.startswith(name)).split()


def run(module, flags, monkeypatch):
    monkeypatch.setattr(sys, "argv", [module, *flags])
    with pytest.raises(SystemExit) as ended:
        runpy.run_module(module, run_name="__main__")
    assert ended.value.code == 0, [module, *flags]


def check_flags(command, monkeypatch, capsys):
    from apache_beam.runners.dask import dask_runner

    _, program, *words = shlex.split(command)
    flags = {word.partition("=")[0] for word in words if word.startswith("--")}
    if program != "-m":
        source = (PROJECT / program).read_text()
        assert "__main__" in source and (not flags or "from_reader" in source), command
        return
    module, *words = words
    if module.startswith("benchmarks.") and not flags:  # some take no --help, and would run
        assert importlib.util.find_spec(module), command
        return
    if "--runner" in flags:
        flags -= {f"--{name}" for name in dask_runner.PipelineOptions([]).get_all_options()}
        flags -= {"--dask_client_address"}
    capsys.readouterr()
    subcommand = words[:1] if module in ("corpora", "training.study") else []
    run(module, [*subcommand, "--help"], monkeypatch)
    usage = capsys.readouterr().out
    assert "usage" in usage, command
    assert not [flag for flag in flags if not re.search(rf"{flag}\b", usage)], command


@pytest.mark.parametrize(
    "command",
    ["-m corpora fetsh", "-m training.fitt", "-m benchmarks.none", "-m training.fit --steps 2"],
)
def test_a_wrong_command_is_noticed_with_or_without_flags(command, monkeypatch, capsys):
    with pytest.raises((AssertionError, ImportError)):
        check_flags(f"python {command}", monkeypatch, capsys)


@pytest.mark.cluster
def test_the_commands_run(tmp_path, monkeypatch, capsys):
    monkeypatch.syspath_prepend(PROJECT)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my").mkdir()
    (tmp_path / "my/glove.txt").write_text("the 0.1 0.2 0.3\nfares 0.3 0.2 0.1\n")
    (tmp_path / "my/venues.csv").write_text("name,food\nMoss,Thai\n")
    for command in dict.fromkeys(command for page in PAGES for command in commands(page)):
        _, mode, module, *flags = [*shlex.split(command), ""]
        if OUT_OF_REACH.search(command):
            check_flags(command, monkeypatch, capsys)
        elif mode == "-c":
            exec(module, {})
        else:
            run(module, on_samples(module, flags[:-1]), monkeypatch)


def test_the_readme_lists_every_page_and_every_link_leads_somewhere():
    assert set(PAGES) == {README, *PROJECT.glob("docs/*.md")}
    for page in PAGES:
        for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.is_file(), (page.name, file)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                slugs = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
                assert anchor in slugs, (page.name, file, anchor)
