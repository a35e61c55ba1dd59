"""Invented files in WebNLG's format, and the example that reads them."""

import shutil
from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "examples/webnlg.py"
TOWNS = {
    "train": ["Upper Marl", "Osk Ferry", "Little Brend", "Tarn Hollow"],
    "dev": ["Wick Cross"],
    "test": ["Elder Fen"],
}
_ENTRY = """<entry>
<originaltripleset><otriple>{key}_Mill | place | Elsewhere</otriple></originaltripleset>
<modifiedtripleset>
<mtriple>{key}_Mill | nearestTown | {key}</mtriple>
<mtriple>{key} | river | Senn_(river)</mtriple>
<mtriple>{key}_Mill | motto | &quot;Grind on&quot;</mtriple>
</modifiedtripleset>
<lex><text>{town} Mill, whose motto is Grind on, is near {town} on the Senn.</text></lex>
<lex><text>The Senn flows by {town}, where {town} Mill has the motto Grind on.</text></lex>
<lex><text/></lex>
</entry>"""


def write_triples(folder):
    for split, towns in TOWNS.items():
        entries = "".join(_ENTRY.format(town=town, key=town.replace(" ", "_")) for town in towns)
        (folder / split / "3triples").mkdir(parents=True)
        (folder / split / "3triples/Mill.xml").write_text(f"<entries>{entries}</entries>")
    (folder / "README.md").write_text("Mills.")
    return folder


def copy_example(folder):
    """The example, in a folder from which no other process can import it."""
    folder.mkdir()
    return Path(shutil.copy(EXAMPLE, folder / "mills.py"))
