"""The counts as Beam metrics too, for a runner that shows those while a job runs."""

from collections.abc import Iterator
from typing import Any

from apache_beam.metrics import Metrics

from corpora.rows.drops import Dropped
from pipelines.engine.counts import Count
from pipelines.engine.wiring import flat_map

NAMESPACE = "corpusloom"


def report_counts() -> Any:
    """Passes every value on. Counts go round each shuffle, so they come here without waiting."""
    return flat_map(_report)


def _report(value: Any) -> Iterator[Any]:
    count = Count(value.stage, value.reason) if isinstance(value, Dropped) else value
    if isinstance(count, Count):
        fates = [count.fate]
        if count.fate not in ("read", "kept"):
            fates = ["dropped", f"dropped.{count.fate}"]
        for fate in fates:
            Metrics.counter(NAMESPACE, f"{count.stage}.{fate}").inc(count.items)
    yield value
