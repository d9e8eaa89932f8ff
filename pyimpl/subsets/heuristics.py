"""Forward, backward and sequential-replacement search. Each returns to Python after every size."""

from pyimpl._types import Floats, Ints
from pyimpl.subsets.kernels.greedy import best_addition, drop_cheapest, replace_sequentially
from pyimpl.subsets.kernels.records import Records, new_records, offer_leading
from pyimpl.subsets.kernels.triangle import move_left
from pyimpl.subsets.reduction import Candidates, leading


def forward(candidates: Candidates, largest: int, nbest: int, nested: bool) -> Records:
    """Unless ``nested``, the first columns and each step's runners-up compete too."""
    if nested:
        records = new_records(largest, 1)
        factor, order = add_greedily(candidates, largest, new_records(0, 1))
        offer_leading(records, factor, order, 1, largest)
    else:
        records = _first_columns(candidates, largest, nbest)
        add_greedily(candidates, largest, records)
    return records


def add_greedily(candidates: Candidates, steps: int, records: Records) -> tuple[Floats, Ints]:
    """The factor and the order after forward selection, which offers every subset that it tries."""
    factor, order = candidates.factor.copy(), candidates.order.copy()
    for held in range(steps):
        best, _ = best_addition(factor, order, held, candidates.floors, records, True)
        move_left(factor, order, best, held, 0, len(order))
    return factor, order


def backward(candidates: Candidates, largest: int, nbest: int, nested: bool) -> Records:
    """Starts from the independent columns. Unless ``nested``, leading runs of them compete too."""
    records = new_records(largest, 1) if nested else _first_columns(candidates, largest, nbest)
    factor, order = leading(candidates.factor, 0, candidates.rank), candidates.order.copy()
    for size in range(candidates.rank, 0, -1):
        order = order[:size]
        offer_leading(records, factor, order, size, size)
        moved_from = drop_cheapest(factor, order, size)
        if not nested:
            offer_leading(records, factor, order, moved_from + 1, size - 1)
        factor[:, size - 1] = factor[:, size]  # the response takes the place of the one dropped
    return records


def seqrep(candidates: Candidates, largest: int, nbest: int) -> Records:
    records = _first_columns(candidates, largest, nbest)
    factor, order = candidates.factor.copy(), candidates.order.copy()
    for size in range(1, min(largest + 1, len(order))):
        replace_sequentially(factor, order, size, candidates.floors, records)
    return records


def _first_columns(candidates: Candidates, largest: int, nbest: int) -> Records:
    records = new_records(largest, nbest)
    offer_leading(records, candidates.factor, candidates.order, 1, largest)
    return records
