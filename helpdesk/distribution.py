"""Which queue a new ticket goes to."""

from dataclasses import dataclass

from flowai.engine.conditions import Condition, all_hold
from flowai.engine.effects import OpenTicket
from flowai.engine.errors import FlowError
from flowai.engine.tokens import Tokens
from helpdesk.models import DistributionRule, Queue


@dataclass(frozen=True)
class Route:
    queue: Queue
    rule: DistributionRule | None = None


class Distributor:
    """One router's queues and rules, read once for a whole batch of tickets."""

    def __init__(self, router_id: str) -> None:
        active = Queue.objects.filter(router_id=router_id, is_active=True).select_related("router")
        queues = list(active.order_by("-is_default", "id")) or [make_default_queue(router_id)]
        self._default, self._by_key = queues[0], {queue.key: queue for queue in queues}
        self._for_frozen = next((queue for queue in queues if queue.takes_frozen), None)
        self._by_id = {queue.id: queue for queue in queues}
        self.rules = [
            (rule, [Condition.model_validate(condition) for condition in rule.conditions])
            for rule in DistributionRule.objects.filter(queue__in=queues)
        ]

    def route(self, opening: OpenTicket, tokens: Tokens | None) -> Route:
        """`tokens` are needed only if the router has rules."""
        if queue := self._for_frozen if opening.error_id else self._by_key.get(opening.queue_id or ""):
            return Route(queue)
        for rule, conditions in self.rules:
            if tokens and _all_hold(conditions, tokens):
                return Route(self._by_id[rule.queue_id], rule)
        return Route(self._default)


def make_default_queue(router_id: str) -> Queue:
    fields = {"is_default": True, "is_active": True}
    return Queue.objects.update_or_create(
        router_id=router_id, key="default", defaults=fields, create_defaults=fields | {"name": "default"}
    )[0]


def _all_hold(conditions: list[Condition], tokens: Tokens) -> bool:
    try:
        return all_hold(conditions, tokens, tokens.bot.router.locale)
    except FlowError:
        # A variable too large to compare must not cost the contact their ticket.
        return False
