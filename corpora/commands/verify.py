"""Checks a corpus from its bytes to its splits. The status is not zero if anything is wrong."""

from collections.abc import Iterable
from dataclasses import dataclass

from rich.text import Text

from corpora.display.safe_text import escape_text, new_console, style_text
from corpora.errors import CorpusError
from corpora.flags import Checked, flag
from corpora.store.checks.findings import Finding
from corpora.store.checks.leaks import explain_leaks
from corpora.store.checks.verification import judge_findings, run_checks
from corpora.store.manifest import read_manifest

_STYLES = {"ok": "green", "note": "yellow", "leak": "bold red", "fault": "bold red"}


@dataclass(frozen=True)
class Settings(Checked):
    allow_leaks: bool = flag("report leaks but pass, for a corpus that has them by design", False)
    strict: bool = flag("take any text that two splits share for a leak", False)


def run(corpus: str, settings: Settings) -> None:
    manifest, console = read_manifest(corpus), new_console()
    everything: list[Finding] = []
    for name, findings in run_checks(corpus, manifest, settings.strict):
        for line in _render_check(name, findings):
            console.print(line, soft_wrap=True)
        everything += findings or ()
    if any(each.level == "leak" for each in everything) and (why := explain_leaks(manifest)):
        console.print(f"\n{why}")
    passes, verdict = judge_findings(everything, settings.allow_leaks)
    if not passes:
        raise CorpusError(f"{corpus} {verdict}")
    console.print(style_text(f"{corpus} {verdict}."), soft_wrap=True)


def _render_check(name: str, findings: list[Finding] | None) -> Iterable[Text]:
    if findings is None:
        return [Text(f"{'not run':<8}{name}", "yellow")]
    levels = {finding.level for finding in findings}
    worst = next((level for level in ("fault", "leak") if level in levels), "ok")
    lines = [Text.assemble((f"{worst:<8}", _STYLES[worst]), name)]
    for each in findings:
        ids = ", ".join(escape_text(id, 80) for id in each.examples)
        such_as = Text(f", such as {ids}" if ids else "", "dim")
        label = Text.assemble(" " * 10, (f"{each.level}: ", _STYLES[each.level]))
        lines.append(Text.assemble(label, style_text(each.message), such_as))
    return lines
