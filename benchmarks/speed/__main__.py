"""Times the pipelines on large inputs made of the samples in DATA. docs/speed.md has the method."""

import argparse
import functools
import os
import tempfile
from pathlib import Path

from benchmarks.speed import crawl, growth, reddit, store, wikipedia
from benchmarks.speed.bench import Bench

ROWS = {
    "wikiextractor": wikipedia.whole_command,
    "scan": wikipedia.scan,
    "scan-single": wikipedia.scan_single_stream,
    "reddit": reddit.reader,
    "warc": crawl.warc_to_text,
    "store": store.bytes_read,
    "workers": wikipedia.two_workers,
    **{f"growth-{name}": functools.partial(growth.tenfold, name) for name in growth.CASES},
    "same-rows": growth.same_rows,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument(
        "--rows",
        nargs="+",
        choices=ROWS,
        default=ROWS,
        metavar="ROW",
        help=f"of {', '.join(ROWS)} (default: all)",
    )
    parser.add_argument("--size", type=float, default=1, help="multiplies all sizes (default: 1)")
    parser.add_argument("--inputs", type=Path, help="a folder that keeps inputs for the next run")
    arguments = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        bench = Bench(arguments.data, arguments.inputs or scratch, scratch, arguments.size)
        for row in arguments.rows:
            print(row, flush=True)
            for line in ROWS[row](bench):
                print(f"  {line}", flush=True)
