"""WebNLG: sets of DBpedia triples, and the texts that people wrote for them.

python examples/webnlg.py --input webnlg/data/v1.5/en --output out/webnlg
"""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

import pipelines


def read(data: bytes, path: str) -> Iterator[dict[str, object]]:
    if not path.endswith(".xml"):
        return
    split = path.split("/")[-3]  # as in en/train/2triples/Airport.xml
    for entry in ElementTree.fromstring(data).iter("entry"):
        triples = [each.text or "" for each in entry.iterfind("modifiedtripleset/mtriple")]
        facts: dict[str, list[tuple[str, str]]] = {}
        for triple in triples:
            subject, predicate, value = triple.split(" | ")
            facts.setdefault(subject, [("name", plain(subject))]).append((predicate, plain(value)))
        record = [pair for pairs in facts.values() for pair in pairs]
        group = "; ".join(sorted(triples))
        for lex in entry.iterfind("lex"):
            yield {"split": split, "group": group, "record": record, "text": lex.findtext("text")}


def plain(value: str) -> str:
    """Without underscores and quotes, and without the qualifier of a title like Andra_(singer)."""
    return re.sub(r"_\(.*\)$", "", value).replace("_", " ").replace('"', "")


WEBNLG = pipelines.from_reader(
    read,
    "records",
    title="WebNLG",
    credit="The triples and texts are those of WebNLG (Gardent et al. 2017), in the enriched "
    "release of Castro Ferreira et al. (2018), under CC BY-NC-SA 4.0.",
)

if __name__ == "__main__":
    WEBNLG.main()
