"""Searching combinations of switches, and choosing among those that fit by the other cases."""

import itertools
from collections.abc import Iterator, Sequence

from parity.diagnosis.evidence import R_WAY, Hypothesis, Observation
from parity.diagnosis.recipes import Switch

_MOST_COST = 5  # of what one search adds to what the earlier ones found
_MOST_RIVALS = 3  # more than these, and the observation is too weak to tell anything
_THOROUGH_FAILURES = 2  # after these, a search gets a small part of the effort
_SMALL_PART = 25
_TYPICAL_ENTRIES = 600  # of x; a larger problem gets less effort


class Search:
    """Hypotheses for the observations that differ. What fits one case is tried first on the next."""

    def __init__(self, observations: Sequence[Observation]) -> None:
        """They come in the order in which the quantities are computed, and probes first."""
        self.observations = observations
        self.pool: dict[Hypothesis, None] = {R_WAY: None}
        self.so_far = R_WAY
        self._failures = 0
        for seen in observations:
            if seen.differs and all(map(seen.is_descriptive, self._fitting(seen))):
                self._extend_pool(seen)

    def explanations(self, seen: Observation) -> list[Hypothesis]:
        """Those that close the gap and fit most other observations. Several, if they tie."""
        ranks: dict[Hypothesis, tuple[bool, int, int]] = {}
        for hypothesis in self.pool:
            if self._fits(hypothesis, seen):
                needed = seen.needed_of(hypothesis)
                rank = (
                    not seen.is_descriptive(needed),
                    self._support(hypothesis),
                    -seen.cost(needed),
                )
                ranks[needed] = max(rank, ranks.get(needed, rank))
        best = [found for found, rank in ranks.items() if rank == max(ranks.values())]
        return best if len(best) <= _MOST_RIVALS else []

    def _fitting(self, seen: Observation) -> list[Hypothesis]:
        return [seen.needed_of(found) for found in self.pool if self._fits(found, seen)]

    def _support(self, hypothesis: Hypothesis) -> int:
        return sum(seen.closed_by(hypothesis) for seen in self.observations)

    def _fits(self, hypothesis: Hypothesis, seen: Observation) -> bool:
        if not seen.closed_by(hypothesis):
            return False
        needed = seen.needed_of(hypothesis)
        if not seen.is_choice and not any(seen.switches[pair].chooses for pair in needed):
            return True
        # A choice comes out right by chance, so the rest of the evidence must bear it out.
        alike = [other for other in self.observations if other.quantity == seen.quantity]
        behind = [o for o in self.observations if o.case == seen.case and not o.is_choice]
        if (
            seen.value.size == 1
            and not behind
            and sum(o.differs for o in alike) <= seen.cost(needed)
        ):
            return not needed
        bearing = alike + (behind if seen.value.size == 1 else [])
        return not needed or all(other.closed_by(hypothesis) for other in bearing)

    def _extend_pool(self, seen: Observation) -> None:
        found = self._cheapest(seen)
        if not found:
            self._failures += 1
            return
        needed = [seen.needed_of(hypothesis) for hypothesis in found]
        merged = [_overriding(self.so_far, hypothesis) for hypothesis in needed]
        self.pool |= dict.fromkeys([*merged, *found, *needed])
        self.so_far = max([*merged, *needed, self.so_far], key=self._support)

    def _cheapest(self, seen: Observation) -> list[Hypothesis]:
        effort = seen.recipe.effort * min(1, _TYPICAL_ENTRIES / seen.bench.x.size)
        if self._failures >= _THOROUGH_FAILURES:
            effort /= _SMALL_PART
        switches = list(seen.switches.values())
        left, descriptive = int(effort) + 2 * len(switches), []
        for cost in range(1, _MOST_COST + 1):
            tried = dict.fromkeys(
                _overriding(base, added)
                for added in itertools.islice(_combinations(switches, cost), left)
                for base in (self.so_far, R_WAY)
            )
            found = [each for each in itertools.islice(tried, left) if self._fits(each, seen)]
            plain = [each for each in found if not seen.is_descriptive(seen.needed_of(each))]
            if plain or descriptive:  # a convention may cost one more than its symptom
                return plain or descriptive
            left, descriptive = max(0, left - len(tried)), found
        return descriptive


def _overriding(base: Hypothesis, added: Hypothesis) -> Hypothesis:
    return frozenset((dict(base) | dict(added)).items())


def _combinations(switches: Sequence[Switch], cost: int) -> Iterator[Hypothesis]:
    """Each set of switches, on different steps, that costs exactly so much."""
    if not cost:
        yield R_WAY
        return
    for at, first in enumerate(switches):
        if first.cost <= cost:
            rest = (
                [s for s in switches[at + 1 :] if s.step != first.step] if cost > first.cost else []
            )
            for others in _combinations(rest, cost - first.cost):
                yield others | {(first.step, first.way)}
