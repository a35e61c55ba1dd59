"""Lines and progress bars on the terminal."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import track

from corpora.display.safe_text import new_console

T = TypeVar("T")


def print_line(text: str) -> None:
    """Prints a line as it is: paths may hold what rich would read as markup."""
    new_console().print(text, soft_wrap=True)


def show_progress(steps: Iterable[T], count: int, label: str) -> Iterator[T]:
    console = Console(stderr=True)
    hidden = count == 1 or not console.is_terminal
    yield from track(steps, label, count, console=console, transient=True, disable=hidden)


def gather_in_order(results: Iterable[tuple[int, T]], count: int, label: str) -> list[T]:
    """Sorts numbered results, with a progress bar while they come."""
    gathered = dict(show_progress(results, count, label))
    return [gathered[at] for at in range(count)]
