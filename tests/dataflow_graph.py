"""What a job's graph must be like for Dataflow's service, which no test can ask."""

from apache_beam.coders import coders
from apache_beam.portability import common_urns as urns
from apache_beam.portability.api import beam_runner_api_pb2 as model
from apache_beam.runners.pipeline_context import PipelineContext

PAR_DO, GROUP = urns.primitives.PAR_DO.urn, urns.primitives.GROUP_BY_KEY.urn
PRIMITIVES = {PAR_DO, GROUP, urns.primitives.FLATTEN.urn, urns.primitives.IMPULSE.urn}


def list_steps(graph):
    return [each for each in graph.components.transforms.values() if not each.subtransforms]


def assert_suits_dataflow(graph):
    """A plain batch job in one image: no state, timers, windows or steps that a runner may lack."""
    parts, context = graph.components, PipelineContext(graph.components)
    (image,) = parts.environments.values()
    assert image.urn == urns.environments.DOCKER.urn
    assert not graph.requirements and graph.ByteSize() < 10 << 20
    assert all(each.is_bounded == model.IsBounded.BOUNDED for each in parts.pcollections.values())
    names = [each.unique_name for each in parts.transforms.values()]
    assert len(set(names)) == len(names)
    for step in list_steps(graph):
        if step.spec.urn == PAR_DO:
            sides = model.ParDoPayload.FromString(step.spec.payload).side_inputs.values()
            assert {side.access_pattern.urn for side in sides} <= {urns.side_inputs.ITERABLE.urn}
        elif step.spec.urn == GROUP:
            # The service groups by the bytes of a key.
            (grouped,) = (parts.pcollections[each] for each in step.inputs.values())
            coder = context.coders[grouped.coder_id]
            assert isinstance(coder, coders.TupleCoder), step.unique_name
            assert coder.key_coder().is_deterministic(), step.unique_name
        assert step.spec.urn in PRIMITIVES, step.unique_name
