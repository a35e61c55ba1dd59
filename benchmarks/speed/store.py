"""What `wiki_align` downloads from a store, on the tests' emulator of Google's."""

from collections.abc import Iterator

import fsspec

from benchmarks.speed.bench import Bench, run_pipeline
from benchmarks.speed.inputs.wikipedia import dumps, single_stream

MEGABYTES = 250


def bytes_read(bench: Bench) -> Iterator[str]:
    from tests.cloud import serve_bucket  # importing it points the cloud libraries at loopback

    size = bench.scaled(MEGABYTES)
    layouts = {
        "many streams": bench.input(dumps, size, 0),
        "one stream": bench.input(single_stream, size),
    }
    for layout, folder in layouts.items():
        files = {"--normal": folder / "normal.xml.bz2", "--simple": folder / "spread.xml.bz2"}
        with serve_bucket() as bucket:
            for file in files.values():
                fsspec.filesystem("gs").pipe_file(f"{bucket.url}/{file.name}", file.read_bytes())
            flags = [f"{flag}={bucket.url}/{file.name}" for flag, file in files.items()]
            run_pipeline("wiki_align", flags, bench.new_output(), workers=1)
        stored = sum(file.stat().st_size for file in files.values())
        yield (
            f"{layout}: {bucket.downloaded / 1e6:.1f} MB in {len(bucket.downloads())} requests, "
            f"for {stored / 1e6:.1f} MB of input; {bucket.downloaded / stored:.2f}x"
        )
