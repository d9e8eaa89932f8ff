"""Model-written ports. A docstring gives the method, then "correct", "bug" or the causes."""

from itertools import combinations

import numpy as np
import pandas as pd


def rss_of(x, y, columns):
    design = np.column_stack([np.ones(len(y)), np.asarray(x)[:, list(columns)]])
    return float(np.sum((np.asarray(y) - design @ np.linalg.lstsq(design, y)[0]) ** 2))


def search(x, y, nvmax, method):
    x, y = x.to_numpy(), y.to_numpy()
    p, found = x.shape[1], {0: ()}
    for size in range(p, 0, -1) if method == "backward" else range(1, nvmax + 1):
        if method == "forward":
            options = [(*found[size - 1], j) for j in range(p) if j not in found[size - 1]]
        else:
            options = combinations(found.get(size + 1, range(p)), size)
        found[size] = min(options, key=lambda columns: rss_of(x, y, columns))
    return [found[size] for size in range(1, nvmax + 1)]


def report(x, y, subsets):
    (n, p), tss = x.shape, rss_of(x, y, [])
    rss, k = np.array([rss_of(x, y, s) for s in subsets]), np.arange(len(subsets)) + 2
    return {
        "which": np.array([[j in s for j in range(p)] for s in subsets]),
        "rss": rss,
        "adjr2": 1 - (rss / (n - k)) / (tss / (n - 1)),
        "cp": rss / (rss_of(x, y, range(p)) / (n - p - 1)) + 2 * k - n,
        "bic": n * np.log(rss / tss) + k * np.log(n),
    }


def brute_force(x, y, nvmax, method):
    """regsubsets: correct"""
    return report(x, y, search(x, y, nvmax, method))


def labelled_from_largest(x, y, nvmax):
    """regsubsets: correct"""
    found, sizes = brute_force(x, y, nvmax, "exhaustive"), range(1, nvmax + 1)
    which = pd.DataFrame(found["which"].astype(int), sizes, x.columns)
    return {"which": which.iloc[::-1, ::-1], "rss": pd.Series(found["rss"], sizes)[::-1]}


def only_rss(x, y):
    """regsubsets: correct"""
    return {"rss": [rss_of(x, y, s) for s in search(x, y, min(8, x.shape[1]), "exhaustive")]}


def greedy(x, y, nvmax):
    """regsubsets: search_method"""
    return brute_force(x, y, nvmax, "forward")


def backward_is_forward(x, y, nvmax, method):
    """regsubsets: search_method"""
    return brute_force(x, y, nvmax, method.replace("backward", "forward"))


def every_size(x, y):
    """regsubsets: leaps_nvmax_8"""
    return brute_force(x, y, x.shape[1], "exhaustive")


def textbook_criteria(x, y, nvmax):
    """regsubsets: leaps_cp leaps_bic"""
    rss, (n, p), d = brute_force(x, y, nvmax, "exhaustive")["rss"], x.shape, np.arange(nvmax) + 1
    s2 = rss_of(x, y, range(p)) / (n - p - 1)
    return {"rss": rss, "cp": (rss + 2 * d * s2) / n, "bic": (rss + np.log(n) * d * s2) / n}


def greedy_with_usual_bic(x, y):
    """regsubsets: search_method leaps_bic leaps_nvmax_8"""
    found, (n, p) = brute_force(x, y, x.shape[1], "forward"), x.shape
    return found | {"bic": n * np.log(found["rss"] / n) + np.arange(1, p + 1) * np.log(n)}


def variance_of_largest(x, y, nvmax):
    """regsubsets: leaps_cp"""
    rss, n = brute_force(x, y, nvmax, "exhaustive")["rss"], len(y)
    return {"cp": rss / (rss[-1] / (n - nvmax - 1)) + 2 * np.arange(2, nvmax + 2) - n}


def with_empty_model(x, y, nvmax):
    """regsubsets: off_by_one"""
    return {"rss": [rss_of(x, y, s) for s in [(), *search(x, y, nvmax, "exhaustive")]]}


def predictors_by_sizes(x, y, nvmax):
    """regsubsets: transpose"""
    return {"which": brute_force(x, y, nvmax, "exhaustive")["which"].T}


def mean_squares(x, y, nvmax):
    """regsubsets: constant_factor"""
    return {"rss": brute_force(x, y, nvmax, "exhaustive")["rss"] / len(y)}


def cp_without_n(x, y, nvmax):
    """regsubsets: constant_offset"""
    return {"cp": brute_force(x, y, nvmax, "exhaustive")["cp"] + len(y)}


def ranks_by_correlation(x, y, nvmax):
    """regsubsets: bug"""
    order = np.argsort(-x.corrwith(y).abs().to_numpy())
    return report(x, y, [order[:size] for size in range(1, nvmax + 1)])


def never_tries_last_column(x, y, nvmax):
    """regsubsets: bug"""
    most = min(nvmax, x.shape[1] - 1)
    subsets = search(x.iloc[:, :-1], y, most, "exhaustive") + [range(nvmax)] * (nvmax - most)
    return report(x, y, subsets)
