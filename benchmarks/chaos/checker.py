"""Compares what was said with what came back and what was stored. It knows nothing of how FlowAI works."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from benchmarks.harness import Reply

# A send counts as in flight if Meta took it this close to the moment that its sender died or stood still.
_IN_FLIGHT_SECONDS = 3


@dataclass
class Damage:
    counts: Counter[str] = field(default_factory=Counter)
    resent_in_flight: int = 0

    def compare(self, what: str, expected: Sequence[str], got: Sequence[str]) -> None:
        """No two of `expected` are equal."""
        places = {item: place for place, item in enumerate(expected)}
        firsts = [places[item] for item in dict.fromkeys(got) if item in places]
        self.counts[f"lost {what}"] += len(expected) - len(firsts)
        self.counts[f"repeated {what}"] += len(got) - len(firsts)
        self.counts[f"reordered {what}"] += sum(later < earlier for earlier, later in pairwise(firsts))

    def without_resends(self, replies: Sequence[Reply], interruptions: Sequence[float]) -> list[str]:
        """The texts of `replies`, less the repeats of a send that was in flight at one of the `interruptions`."""
        texts: list[str] = []
        for previous, reply in pairwise([None, *replies]):
            is_repeat = previous and previous.body["biz_opaque_callback_data"] == reply.body["biz_opaque_callback_data"]
            if previous and is_repeat and any(abs(previous.at - at) < _IN_FLIGHT_SECONDS for at in interruptions):
                self.resent_in_flight += 1
            else:
                texts.append(reply.text)
        return texts

    @property
    def total(self) -> int:
        return self.counts.total()
