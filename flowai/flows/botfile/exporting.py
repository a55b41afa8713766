from typing import Any

from flowai.engine.bot import RouterSpec
from flowai.flows.botfile.section import SECTIONS
from flowai.flows.botfile.validation import FORMAT
from flowai.flows.models import Router


def export_router(router: Router) -> dict[str, Any]:
    fields = {spec.alias: getattr(router, name) for name, spec in RouterSpec.model_fields.items()}
    return {str(name): value for name, value in fields.items() if value is not None}


def export(router: Router) -> dict[str, Any]:
    """The router's bot file, without secret values."""
    sections = {key: section.export(router) for key, section in SECTIONS.items()}
    return {"format": FORMAT, "router": export_router(router), **{key: v for key, v in sections.items() if v}}
