"""The bot file's sections `queues`, `distributionRules` and `cannedReplies`."""

from collections.abc import Iterator
from typing import Any

from flowai.engine.problems import Problem, duplicates, objects_in
from flowai.engine.wording import Phrase
from flowai.flows.botfile.parts import removed
from flowai.flows.botfile.section import Load, Section
from flowai.flows.models import Router
from helpdesk.distribution import make_default_queue
from helpdesk.models import CannedReply, DistributionRule, Queue
from helpdesk.specs import CannedReplySpec, QueueSpec, RuleSpec


def written_queue(queue: Queue) -> dict[str, Any]:
    """Without the settings that are off."""
    fields = {str(field.alias): getattr(queue, name) for name, field in QueueSpec.model_fields.items()}
    return {name: value for name, value in fields.items() if value} | {"id": queue.key}


def written_rule(rule: DistributionRule) -> dict[str, Any]:
    written = {"id": rule.key, "conditions": rule.conditions, "queueId": rule.queue.key}
    return written if rule.priority is None else written | {"priority": rule.priority}


class Queues(Section):
    """A router always has one default queue: the one marked so, else its first, else one named `default`."""

    key, shape = "queues", list[QueueSpec]

    def check(self, written: Any, document: dict[str, Any]) -> Iterator[Problem]:
        yield from duplicates(written)
        for flag, cause in (
            ("default", Phrase("Only one queue can be the default.")),
            ("takesFrozen", Phrase("Only one queue can take the frozen sessions.")),
        ):
            for index in [index for index, queue in objects_in(written) if queue.get(flag) is True][1:]:
                yield Problem((index, flag), cause)

    def save(self, load: Load, value: Any) -> Iterator[Problem]:
        active = Queue.objects.filter(router=load.router, is_active=True)
        if value is not None:
            left_out = active.exclude(key__in=[spec.id for spec in value] or ["default"])
            load.notes += (removed(self.key, queue.key) for queue in left_out)
            left_out.update(is_active=False, is_default=False, takes_frozen=False)
            default = max(value, key=lambda spec: spec.is_default, default=None)
            for spec in value:
                settled = {"name": spec.name or spec.id, "is_default": spec is default, "is_active": True}
                fields = spec.model_dump(exclude={"id"}) | settled
                Queue.objects.update_or_create(router=load.router, key=spec.id, defaults=fields)
        if not active.filter(is_default=True).exists():
            make_default_queue(load.router.id)
        yield from ()

    def export(self, router: Router) -> Any:
        return [written_queue(queue) for queue in self._active(router)]

    def snapshot(self, router: Router) -> Any:
        return [written_queue(queue) | {"staffed": queue.is_staffed} for queue in self._active(router)]

    def _active(self, router: Router) -> Any:
        return Queue.objects.filter(router=router, is_active=True).order_by("id")


class Rules(Section):
    key, shape = "distributionRules", list[RuleSpec]

    def save(self, load: Load, value: Any) -> Iterator[Problem]:
        if value is None:
            return
        _remove_left_out(self, DistributionRule, load, value)
        queues = {queue.key: queue for queue in Queue.objects.filter(router=load.router, is_active=True)}
        for index, spec in enumerate(value):
            if spec.queue_id not in queues:
                yield Problem((index, "queueId"), Phrase('This router has no queue "%(id)s".', id=spec.queue_id))
                continue
            fields = {
                "position": index + 1,
                "conditions": [condition.as_written() for condition in spec.conditions],
                "queue": queues[spec.queue_id],
                "priority": spec.priority,
            }
            DistributionRule.objects.update_or_create(router=load.router, key=spec.id, defaults=fields)

    def export(self, router: Router) -> Any:
        rules = DistributionRule.objects.filter(router=router, queue__is_active=True).select_related("queue")
        return [written_rule(rule) for rule in rules]

    def snapshot(self, router: Router) -> Any:
        return None


class CannedReplies(Section):
    key, shape = "cannedReplies", list[CannedReplySpec]

    def save(self, load: Load, value: Any) -> Iterator[Problem]:
        if value is not None:
            _remove_left_out(self, CannedReply, load, value)
            CannedReply.objects.bulk_create(
                [CannedReply(router=load.router, key=spec.id, text=spec.text) for spec in value],
                update_conflicts=True,
                unique_fields=["router", "key"],
                update_fields=["text"],
            )
        yield from ()

    def export(self, router: Router) -> Any:
        return [{"id": reply.key, "text": reply.text} for reply in CannedReply.objects.filter(router=router)]

    def snapshot(self, router: Router) -> Any:
        return None


def _remove_left_out(section: Section, model: Any, load: Load, specs: list[Any]) -> None:
    left_out = model.objects.filter(router=load.router).exclude(key__in=[spec.id for spec in specs])
    load.notes += (removed(section.key, row.key) for row in left_out)
    left_out.delete()
