"""Runs the human evaluation of either paper: makes a page for raters, and tallies their files."""

from collections.abc import Sequence
from typing import TypeVar

from corpora.errors import require_extra
from corpora.flags import Parser, from_flags, run_command
from training.studies.settings import Making, Tallying

T = TypeVar("T", Making, Tallying)


def main(argv: Sequence[str] | None = None) -> None:
    parser = Parser(prog="python -m training.study", description=__doc__)
    parser.add_argument("command", choices=("make", "tally"), help="each has a --help of its own")
    parser.add_argument("rest", nargs="...", metavar="...", help="its files and flags")
    parsed = parser.parse_strictly(argv)
    (_make if parsed.command == "make" else _tally)(parsed.rest)


def _parse(parser: Parser, settings: type[T], argv: Sequence[str]) -> tuple[list[str], T]:
    """The files, which may stand between the flags, and the settings."""
    parser.add_settings(settings, "settings")
    parsed, unknown = parser.parse_known_intermixed_args(argv)
    parser.refuse(unknown)
    return parsed.files, from_flags(settings, parsed)


def _make(argv: Sequence[str]) -> None:
    parser = Parser(
        prog="python -m training.study make",
        usage="%(prog)s --corpus DIR FILE [MORE] --output STUDY [options]",
        description="Writes STUDY/study.html for the raters, and STUDY/key.json for you alone.",
    )
    parser.add_argument("files", nargs="*", metavar="FILE", help="outputs, as evaluate takes them")
    files, settings = _parse(parser, Making, argv)
    from training.studies.making import make_study  # `--help` need not wait for this

    make_study(files, settings)


def _tally(argv: Sequence[str]) -> None:
    parser = Parser(
        prog="python -m training.study tally",
        usage="%(prog)s --study STUDY FILE [MORE] [options]",
        description="Prints the paper's table from the files that the raters saved.",
    )
    parser.add_argument("files", nargs="*", metavar="FILE", help="files, folders or globs")
    files, settings = _parse(parser, Tallying, argv)
    require_extra("evaluate", "nltk", "scipy")
    from training.studies.table import print_tally
    from training.studies.tally import tally_study

    print_tally(tally_study(files, settings))


if __name__ == "__main__":
    run_command(main)
