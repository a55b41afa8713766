from collections.abc import Iterator
from typing import Any

from flowai.engine.problems import Problem, duplicates, objects_in
from flowai.engine.spec import Id, Name, Spec
from flowai.engine.wording import Phrase
from flowai.flows.botfile.parts import removed
from flowai.flows.botfile.section import Load, Section
from flowai.flows.models import Router
from helpdesk.models import Queue


class QueueSpec(Spec):
    id: Id
    name: Name | None = None
    default: bool = False


class Queues(Section):
    """A router always has one default queue: the one marked so, else its first, else one named `default`."""

    key, shape = "queues", list[QueueSpec]

    def check(self, written: Any, document: dict[str, Any]) -> Iterator[Problem]:
        yield from duplicates(written)
        for index in [index for index, queue in objects_in(written) if queue.get("default") is True][1:]:
            yield Problem((index, "default"), Phrase("Only one queue can be the default."))

    def save(self, load: Load, value: Any) -> Iterator[Problem]:
        queues = Queue.objects.filter(router=load.router)
        if value is None and queues.exists():
            return
        specs = value or [QueueSpec(id="default")]
        default = next((spec for spec in specs if spec.default), specs[0])
        for spec in specs:
            fields = {"name": spec.name or spec.id, "is_default": spec is default, "is_active": True}
            Queue.objects.update_or_create(router=load.router, key=spec.id, defaults=fields)
        left_out = queues.filter(is_active=True).exclude(key__in=[spec.id for spec in specs])
        load.notes += (removed(self.key, queue.key) for queue in left_out)
        left_out.update(is_active=False, is_default=False)
        yield from ()

    def export(self, router: Router) -> Any:
        queues = Queue.objects.filter(router=router, is_active=True).order_by("id")
        return [{"id": queue.key, "name": queue.name, "default": queue.is_default} for queue in queues]
