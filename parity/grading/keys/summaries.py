"""The counts and statistics that a student may take from the data, each with words for it."""

import itertools
import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import pandas as pd

from parity.grading.keys.peeking import groupings

COUNT = "count"
_STATISTICS = {
    "mean": "mean", "median": "median", "std": "standard deviation", "var": "variance",
    "sem": "standard error of the mean", "sum": "sum", "min": "minimum", "max": "maximum",
}  # fmt: skip
_PERCENTS = (1, 2.5, 5, 10, 25, 75, 90, 95, 97.5, 99)
_MOST_COLUMNS, _MOST_GROUPINGS = 30, 10


class Figure(NamedTuple):
    number: float
    words: str
    kind: str = ""  # two of one kind are counts, or the same statistic of different rows


def summaries(tables: Iterable[pd.DataFrame]) -> Iterator[Figure]:
    """The longest tables must lead. A vector is a table with one column, which has no name."""
    longest: dict[str, int] = {}
    for table in (table for table in tables if not table.empty):
        numbers = table.select_dtypes("number").iloc[:, :_MOST_COLUMNS]
        yield from _counts(len(table), "the number of rows or entries")
        for column, values in numbers.items():
            is_whole = len(values) >= 0.8 * longest.setdefault(str(column), len(values))
            what = f"{column} in {'all' if is_whole else 'a selection of'} the rows"
            what = what if column else "other values than are meant"
            yield from _counts(int(values.count()), f"the number of known values of {what}")
            for name, words in _STATISTICS.items():
                yield Figure(values.agg(name), f"the {words} of {what}", f"{name} {column}")
            yield Figure(values.std(ddof=0), f"the standard deviation (divisor n) of {what}")
            quantiles = zip(_PERCENTS, values.quantile([p / 100 for p in _PERCENTS]), strict=True)
            yield from (Figure(q, f"the {p}% quantile of {what}") for p, q in quantiles)
        for by in groupings(table)[:_MOST_GROUPINGS] if table.shape[1] > 1 else ():
            yield from _of_groups(numbers.groupby(table[by]), by)


def in_words(level: object) -> str:
    return f"{level:g}" if isinstance(level, float) else str(level)


def _counts(n: int, words: str) -> Iterator[Figure]:
    yield Figure(n, words, COUNT)
    yield from (Figure(n - less, f"{words}, less {less},", COUNT) for less in (1, 2))


def _of_groups(groups: Any, by: str) -> Iterator[Figure]:
    yield from _counts(groups.ngroups, f"the number of groups of {by}")
    yield Figure(math.comb(groups.ngroups, 2), f"the number of pairs of groups of {by}", COUNT)
    for level, n in groups.size().items():
        yield from _counts(n, f"the number of rows where {by} is {in_words(level)}")
    found = {name: getattr(groups, name)() for name in _STATISTICS}
    for name, table in found.items():
        for (level, column), number in table.stack().items():
            words = f"the {_STATISTICS[name]} of {column} where {by} is {in_words(level)}"
            yield Figure(number, words, f"{name} {column}")
    variances, df = found["var"], groups.count() - 1
    across = {
        "unweighted mean of the groups' means": found["mean"].mean(),
        "mean of the groups' standard deviations": found["std"].mean(),
        "root of the unweighted mean of the groups' variances": variances.mean() ** 0.5,
        "pooled standard deviation": ((variances * df).sum() / df.sum()) ** 0.5,
    }
    for name in "mean", "median":
        for (one, first), (other, second) in itertools.permutations(found[name].iterrows(), 2):
            between = f"between {in_words(one)} and {in_words(other)}"
            across[f"plain difference {between} in the {name}"] = first - second
    for words, numbers in across.items():
        yield from (
            Figure(n, f"the {words} of {column}, by {by},") for column, n in numbers.items()
        )
