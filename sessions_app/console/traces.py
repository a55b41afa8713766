"""A run's trace, as people read it: block by block."""

from typing import Any

import msgspec
from pydantic.alias_generators import to_camel

from flowai.engine.trace import Acted, Called, Dismissed, Left, Step, Visited
from sessions_app.console.bots import flow_version, place_names

_SHOWN_RESPONSE_CHARS = 4_000

decode_steps = msgspec.json.Decoder(list[Step]).decode


def action_at(version_id: Any, block_id: str, phase: str, index: int | None) -> Any:
    flow = flow_version(version_id)
    if index is None or not (flow and (block := flow.blocks.get(block_id))):
        return None
    actions = {"inputActions": block.input_actions, "outputActions": block.output_actions}.get(phase, [])
    return actions[index] if index < len(actions) else None


def by_block(steps: list[Step]) -> list[dict[str, Any]]:
    blocks: list[dict[str, Any]] = []
    for step in steps:
        if isinstance(step, Visited):
            visit = step
            names = place_names(step.flow_version_id, step.flow_id, step.block_id)
            blocks.append({"flowId": step.flow_id, "blockId": step.block_id, "steps": []} | names)
        elif blocks:
            blocks[-1]["steps"].append(_described(step, visit))
    return blocks


def _described(step: Step, visit: Visited) -> dict[str, Any]:
    fields = {to_camel(name): value for name, value in msgspec.structs.asdict(step).items()}
    match step:
        case Acted() if action := action_at(visit.flow_version_id, visit.block_id, step.phase, step.index):
            fields["name"] = action.title or action.id
        case Left():
            fields["blockName"] = place_names(visit.flow_version_id, visit.flow_id, step.block_id)["blockName"]
        case Called():
            fields["response"] = step.response[:_SHOWN_RESPONSE_CHARS]
        case Dismissed():
            # The rest is kept for replays, and may hold a secret.
            fields = {"reason": step.reason}
    return {"step": step.__struct_config__.tag} | fields
