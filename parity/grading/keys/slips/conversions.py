"""Slips in an answer's last step, which need no replay: a root, a percentage, the other margin."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from parity.grading.keys.grids import AnswerGrid

Converted: TypeAlias = tuple[str, AnswerGrid]  # a cause, and what it makes of the right value

_GROSS = {"root_taken", "root_left_out", "percent_for_share", "complement", "sign_reversed"}
_GROSS |= {"doubled", "halved", "total_for_mean", "over_root_of_n", "root_of_n_left_out"}


def converted(
    right: AnswerGrid,
    counts: Iterable[int],
    roots: Iterable[int],
    tables: Iterable[AnswerGrid],
    is_position: bool,
) -> list[Converted]:
    """What each cause makes of the right value.

    ``counts`` are numbers of rows, and ``roots`` other numbers whose root the student may take.
    """
    if not right.is_numeric or not right.cells.size:
        return []
    with np.errstate(all="ignore"):
        found = [
            (cause, replace(right, cells=np.asarray(cells, dtype=float)))
            for cause, cells in (*_of_rates(right, tables), *_of_numbers(right, counts))
            if np.isfinite(cells).sum() == right.numbers.size
        ]
    found += (("over_root_of_n", replace(right, cells=right.cells / n**0.5)) for n in roots)
    if is_position and right.is_whole:
        shifts = {"counted_from_zero": -1, "counted_from_one": 1}
        found += ((cause, replace(right, cells=right.cells + by)) for cause, by in shifts.items())
    if right.cells.ndim == 1 and right.cells.size > 2:
        found += [
            ("last_entry_lacking", AnswerGrid(right.cells[:-1])),
            ("first_entry_lacking", AnswerGrid(right.cells[1:])),
        ]
    if right.cells.ndim == 2:
        labels = right.labels if len(set(right.cells.shape)) == 1 else right.labels[::-1]
        found.insert(0, ("table_turned", AnswerGrid(right.cells.T, labels)))
    return found


def shifted(right: AnswerGrid, given: AnswerGrid) -> list[Converted]:
    """The one entry that the right value lacks is taken on trust."""
    own, cells = given.cells, right.cells
    if not (given.is_numeric and right.is_numeric and own.shape == cells.shape == (cells.size,)):
        return []
    found = {"one_step_early": [own[0], *cells[:-1]], "one_step_late": [*cells[1:], own[-1]]}
    is_telling = cells.size > 2 and not right.is_whole
    return [(cause, AnswerGrid(np.array(it))) for cause, it in found.items() if is_telling]


def of_draws(right: AnswerGrid, found: list[Converted]) -> list[Converted]:
    """An answer from random draws has so few digits that only gross slips show in it."""
    gross = [(cause, value) for cause, value in found if cause in _GROSS]
    if not right.is_numeric or not 0 < right.cells.size <= 2:
        return gross
    alike = np.full(2, right.cells.mean()) if right.cells.size == 2 else np.zeros(1)
    return [("resamples_alike", AnswerGrid(alike)), *gross]


def _of_numbers(right: AnswerGrid, counts: Iterable[int]) -> Iterator[tuple[str, np.ndarray]]:
    cells, counts = right.cells, sorted(set(counts))
    if right.is_whole:
        yield from [("share_for_count", cells / cells.sum())] * (cells.size > 1)
        yield from (("share_for_count", cells / n) for n in counts)
    else:
        yield from (("root_taken", np.sqrt(cells)), ("root_left_out", cells**2))
        yield from (("percent_for_share", 100 * cells), ("share_for_percent", cells / 100))
        yield from [("complement", 1 - cells)] * bool(((cells >= 0) & (cells <= 1)).all())
        yield from (("sign_reversed", -cells), ("reciprocal", 1 / cells))
        yield from [("sign_reversed", -cells[::-1]), ("reciprocal", 1 / cells[::-1])] * (
            cells.shape == (2,)  # an interval
        )
        yield from (("doubled", 2 * cells), ("halved", cells / 2))
        yield from [("signs_dropped", abs(cells))] * bool((cells > 0).any())
        yield from (("logarithm", np.log(cells)), ("exponential", np.exp(cells)))
        yield from _of_interval(cells) if cells.shape == (2,) else ()
        yield from (("odds", cells / (1 - cells)), ("share_for_odds", cells / (1 + cells)))
        yield from (("plus_one", 1 + cells), ("minus_one", cells - 1))
        yield "log_odds", np.log(cells / (1 - cells))
        for n in counts:
            yield from (("total_for_mean", cells * n), ("mean_for_total", cells / n))
            yield "over_root_of_n", cells / np.sqrt(n)
            yield "root_of_n_left_out", cells * np.sqrt(n)
            if cells.shape == (2,) and cells[0] < cells[1]:  # an interval
                yield "over_root_of_n", cells.mean() + (cells - cells.mean()) / np.sqrt(n)
    if cells.ndim == 1 < cells.size:
        yield "running_total", np.cumsum(cells)
        yield "running_total_left_out", np.diff(cells, prepend=0)
        yield "running_mean", np.cumsum(cells) / np.arange(1, cells.size + 1)
        yield "order_reversed", cells[::-1]
        yield from (("measured_from_one_entry", cells - cells[at]) for at in (0, -1))
        yield "contrasts_for_levels", np.append(cells[0], cells[1:] - cells[0])
        yield "levels_for_contrasts", np.append(cells[0], cells[1:] + cells[0])


def _of_interval(ends: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    centre, margin = np.sqrt(ends.prod()), np.log(ends / ends[::-1]) / 2  # of a ratio
    yield "margin_after_exp", centre + margin
    yield "symmetric_for_ratio", centre * (1 + margin)
    yield "margin_after_exp", centre + np.sign(margin) * np.exp(np.abs(margin))


def _of_rates(right: AnswerGrid, tables: Iterable[AnswerGrid]) -> Iterator[tuple[str, np.ndarray]]:
    """A rate of a two-by-two table, such as the sensitivity, has look-alikes. So has a ratio."""
    counts = {t.cells.tobytes(): t.cells for t in tables if t.is_whole and t.cells.shape == (2, 2)}
    for own in counts.values() if right.cells.shape == (1,) and 0.5 < right.cells[0] < 1 else ():
        for axis in 0, 1:
            yield "mean_of_two_rates", np.mean(np.diag(own) / own.sum(axis), keepdims=True)
    for table in (each for own in counts.values() for each in _turnings(own)):
        risks, shares = table[:, 0] / table.sum(axis=1), table[:, 0] / table[:, 0].sum()
        (a, b), (c, d) = table
        if right.cells.ndim == 1 and _are_equal(right.cells, risks[: (n := right.cells.size)]):
            yield "other_margin", shares[:n]
            yield from [("rate_of_other_class", np.array([d / (c + d)]))] * (n == 1)
            yield "share_of_all_rows", table[:n, 0] / table.sum()
        elif _are_equal(right.cells, risks[:1] / risks[1]):
            yield "odds_ratio_for_risk_ratio", np.array([a * d / (b * c)])
            yield "risk_of_other_outcome", (1 - risks[:1]) / (1 - risks[1])
            yield "other_margin", shares[:1] / (b / (b + d))
            yield "other_margin", shares[:1] / shares[1]
            yield "difference_for_ratio", risks[:1] - risks[1]
        elif _are_equal(right.cells, risks[:1] - risks[1]):
            yield "other_margin", shares[:1] - shares[1]
            yield "other_margin", shares[:1] - b / (b + d)
        elif _are_equal(right.cells, (z := _z_statistics(table))["pooled_error"]) or _are_equal(
            right.cells, z["unpooled_error"]
        ):
            yield from z.items()
        elif _are_equal(right.cells, np.array([a * d / (b * c)])):
            yield "risk_ratio_for_odds_ratio", risks[:1] / risks[1]
            yield "fishers_odds_ratio", np.array([_conditional_odds_ratio(table)])


def _z_statistics(table: np.ndarray) -> dict[str, np.ndarray]:
    """Of the difference between two proportions."""
    sizes = table.sum(axis=1)
    risks, share, both = table[:, 0] / sizes, table[:, 0].sum() / sizes.sum(), np.sum(1 / sizes)
    gap, pooled = risks[:1] - risks[1], np.sqrt(share * (1 - share) * both)
    return {
        "pooled_error": gap / pooled,
        "unpooled_error": gap / np.sqrt(np.sum(risks * (1 - risks) / sizes)),
        "z_corrected": (gap - np.sign(gap) * both / 2) / pooled,
    }


def _conditional_odds_ratio(table: np.ndarray) -> float:
    from scipy.stats.contingency import odds_ratio  # slow to import, and seldom needed

    return float(odds_ratio(table.astype(int)).statistic)


def _turnings(table: np.ndarray) -> list[np.ndarray]:
    return [
        each[::down, ::across]
        for each in (table, table.T)
        for down in (1, -1)
        for across in (1, -1)
    ]


def _are_equal(cells: np.ndarray, others: np.ndarray) -> bool:
    return cells.shape == others.shape and np.allclose(cells, others, rtol=1e-12, atol=0)
