"""MediaWiki dumps written for a test."""

import bz2
from xml.sax.saxutils import escape

from corpora.io.bz2 import Checksum, find_missing_blocks
from corpora.sources.wikipedia.dump import read_pages

HEADER = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">\n'
FOOTER = "</mediawiki>\n"


def page(title, text=None, *, revision=1, ns=0):
    text = (
        f"'''{title}''' is a quiet village that lies on the old road to the coast."
        if text is None
        else text
    )
    namespace = "" if ns is None else f"<ns>{ns}</ns>"
    return (
        f"  <page>\n    <title>{escape(title)}</title>{namespace}<id>7</id>\n"
        f"    <revision><id>{revision}</id><contributor><id>999</id></contributor>\n"
        f'      <text xml:space="preserve">{escape(text)}</text></revision>\n  </page>\n'
    )


def dump(*pages):
    return (HEADER + "".join(pages) + FOOTER).encode(errors="surrogatepass")


def write_multistream(path, streams, *, index=True):
    """Writes a stream for each list of titles, as Wikimedia does. Returns their offsets."""
    data, offsets, lines = bz2.compress(HEADER.encode()), [], []
    for titles in streams:
        offsets.append(len(data))
        lines += [f"{len(data)}:7:{escape(title)}\n" for title in titles]
        data += bz2.compress("".join(map(page, titles)).encode())
    path.write_bytes(data + bz2.compress(FOOTER.encode()))
    if index:
        beside = path.with_name(path.name.replace(".xml", "-index.txt"))
        beside.write_bytes(bz2.compress("".join(lines).encode()))
    return offsets


def read_parts(parts, **options):
    """What the parts of a dump hold. Their checksums have to add up."""
    found = [each for part in parts for each in read_pages(part, **options)]
    assert not list(find_missing_blocks(each for each in found if isinstance(each, Checksum)))
    return [each for each in found if not isinstance(each, Checksum)]
