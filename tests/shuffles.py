"""What the local runner holds in memory between the stages of a job."""

import contextlib

import pytest
from apache_beam.runners.portability.fn_api_runner.execution import GroupingBuffer, ListBuffer


@contextlib.contextmanager
def recording_shuffles():
    """Gives a bytearray that grows by all that a job hands to the runner."""
    held = bytearray()

    def recorded(append):
        return lambda buffer, data: (held.extend(data), append(buffer, data))[1]

    with pytest.MonkeyPatch.context() as patch:
        for kind in (GroupingBuffer, ListBuffer):
            patch.setattr(kind, "append", recorded(kind.append))
        yield held
