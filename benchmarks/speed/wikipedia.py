"""`wiki_align` beside wikiextractor, beside bare decompression, and beside itself on one worker."""

import bz2
import functools
import sys
import time
from collections.abc import Generator, Iterator
from pathlib import Path

from benchmarks.speed.bench import Bench, Cost, run, run_pipeline, timed
from benchmarks.speed.inputs.wikipedia import dumps, single_stream
from corpora import read_manifest
from corpora.io.files import source_of
from corpora.sources.wikipedia.dump import DumpPart, cut_dumps
from labeling.wikipedia import Lead
from pipelines import wiki_align

MEGABYTES = 1000
CORES = 2


def whole_command(bench: Bench) -> Iterator[str]:
    folder = bench.input(dumps, bench.scaled(MEGABYTES), 0)
    ours, pairs = _align(bench, folder, CORES)
    yield f"wiki_align: {ours.seconds:.1f} s for {pairs:,} pairs, {ours.cpu_seconds:.1f} CPU s"
    peer = sys.executable, "-m", "wikiextractor.WikiExtractor", "--processes", CORES
    theirs = sum(
        run(*peer, "--output", bench.new_output(), folder / dump, cores=CORES).seconds
        for dump in ("normal.xml.bz2", "spread.xml.bz2")
    )
    yield f"wikiextractor: {theirs:.1f} s; we are {theirs / ours.seconds:.2f}x as fast"


def scan(bench: Bench) -> Iterator[str]:
    """The step "Normal leads" without Beam: it reads the index, finds partners and cleans them."""
    folder = bench.input(dumps, bench.scaled(MEGABYTES), 0)
    bare = yield from _bare(folder / "normal.xml.bz2")
    for normal, simple in [("normal", "spread"), ("indexed", "spread"), ("indexed", "clustered")]:
        seconds, leads = _scan(folder / f"{normal}.xml.bz2", folder / f"{simple}.xml.bz2", CORES)
        yield (
            f"{'with the' if normal == 'indexed' else 'no'} index, partners {simple}: "
            f"{seconds:.1f} s for {leads:,} leads; {bare / seconds:.0%} of bare speed"
        )


def scan_single_stream(bench: Bench) -> Iterator[str]:
    folder = bench.input(single_stream, bench.scaled(MEGABYTES))
    normal, simple = folder / "normal.xml.bz2", folder / "spread.xml.bz2"
    bare = yield from _bare(normal)
    (one, _), (two, leads) = (_scan(normal, simple, cores) for cores in (1, CORES))
    yield f"one stream: {two:.1f} s for {leads:,} leads; {bare / two:.0%} of bare speed"
    yield f"on one core: {one:.1f} s; two are {one / two:.2f}x as fast"


def two_workers(bench: Bench) -> Iterator[str]:
    """On a dump that is one stream."""
    folder = bench.input(single_stream, bench.scaled(2 * MEGABYTES))
    one, two = (_align(bench, folder, workers)[0].seconds for workers in (1, 2))
    yield f"wiki_align: {one:.1f} s on one worker, {two:.1f} s on two; {one / two:.2f}x"


def _align(bench: Bench, folder: Path, workers: int) -> tuple[Cost, int]:
    flags = "--normal", folder / "normal.xml.bz2", "--simple", folder / "spread.xml.bz2"
    output = bench.new_output()
    cost = run_pipeline("wiki_align", flags, output, workers)
    return cost, read_manifest(str(output)).counts["normal pages"].kept


def _scan(normal: Path, simple: Path, cores: int) -> tuple[float, int]:
    """The seconds, and the number of leads."""
    titles, _ = timed(_titles, _parts(simple), CORES)
    start, parts = time.perf_counter(), _parts(normal)
    wanted = wiki_align.look_up(set().union(*titles), [parts[0].source])
    leads, _ = timed(functools.partial(_count_leads, wanted=wanted), parts, cores)
    return time.perf_counter() - start, sum(leads)


def _bare(dump: Path) -> Generator[str, None, float]:
    """The standard library cannot enter a stream, so each core reads its share from the start."""
    sizes, seconds = timed(_decompress_share, [dump] * CORES, CORES)
    yield f"bare bz2: {seconds:.1f} s, {sum(sizes) / 1e6 / seconds:.1f} MB/s of XML"
    return seconds


def _parts(dump: Path) -> list[DumpPart]:
    return cut_dumps([source_of(str(dump))])


def _decompress_share(dump: Path) -> int:
    share, total = dump.stat().st_size // CORES, 0
    with dump.open("rb") as file, bz2.open(file) as content:
        while file.tell() < share:
            total += len(content.read1(1 << 20))
    return total


def _titles(part: DumpPart) -> set[str]:
    leads = (lead for lead in wiki_align.read_simple(part) if isinstance(lead, Lead))
    return {title for lead in leads for title in wiki_align.article_title(lead)}


def _count_leads(part: DumpPart, wanted: wiki_align.Wanted) -> int:
    return sum(isinstance(item, Lead) for item in wiki_align.read_normal(part, wanted))
