"""A pipeline's time beside that of an older commit, and on two workers beside one.

git worktree add ../older COMMIT
python -m benchmarks.side_by_side ../older wiki_align --normal NORMAL --simple SIMPLE
"""

import argparse
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.speed.bench import Cost, run
from corpora import read_manifest

HERE = Path(__file__).parents[1]


def build(
    checkout: Path, pipeline: str, flags: Sequence[str], workers: int
) -> tuple[Cost, dict[str, str]]:
    """What a build from scratch costs, and the checksum of each shard that it writes."""
    # Without PYTHONSAFEPATH, the code in the current folder would come before the checkout's.
    python = "env", f"PYTHONPATH={checkout.resolve()}", "PYTHONSAFEPATH=1", sys.executable
    with tempfile.TemporaryDirectory() as output:
        command = *python, "-m", f"pipelines.{pipeline}", *flags
        cost = run(*command, "--output", output, "--workers", workers, cores=workers)
        return cost, {shard.path: shard.sha256 for shard in read_manifest(output).shards}


def _describe(cost: Cost) -> str:
    return f"{cost.seconds:.1f} s, {cost.cpu_seconds:.1f} CPU s"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.side_by_side", description=__doc__)
    parser.add_argument("older", type=Path, help="a checkout of the older commit")
    parser.add_argument("pipeline", help="such as wiki_align")
    parser.add_argument("flags", nargs=argparse.REMAINDER, help="the pipeline's, for both commits")
    given = parser.parse_args()
    if not (given.older / "pipelines").is_dir():
        parser.error(f"{given.older} is no checkout of this project")

    before, _ = build(given.older, given.pipeline, given.flags, workers=2)
    print(f"older, two workers: {_describe(before)}", flush=True)
    now, shards = build(HERE, given.pipeline, given.flags, workers=2)
    share = now.seconds / before.seconds
    print(f"this, two workers: {_describe(now)}; {share:.2f} of the older's time", flush=True)
    alone, shards_alone = build(HERE, given.pipeline, given.flags, workers=1)
    speed = alone.seconds / now.seconds
    print(f"this, one worker: {_describe(alone)}; two are {speed:.2f}x as fast")
    if shards != shards_alone:
        sys.exit("The shards of one and of two workers differ.")
    print(f"All {len(shards)} shards have the same bytes on one and on two workers.")


if __name__ == "__main__":
    main()
