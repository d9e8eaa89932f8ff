"""Lab 6.5 of An Introduction to Statistical Learning (second edition), with R's own seeds."""

import sys

import numpy as np
from matplotlib.figure import Figure

import pyimpl

hitters = pyimpl.dataset("Hitters").dropna()
x = pyimpl.model_matrix("Salary ~ .", hitters).iloc[:, 1:]
y = hitters["Salary"]

# Best subsets: choose a size by a criterion, a validation set and ten folds.
subsets = pyimpl.regsubsets("Salary ~ .", hitters, nvmax=19)
for criterion in "adjr2", "cp", "bic":
    print(f"Size by {criterion}: {subsets.choose(criterion).size}")
mask = pyimpl.RNG(1).sample([True, False], len(y), replace=True)
print(f"Size by validation set: {pyimpl.holdout_regsubsets(x, y, nvmax=19, train=mask).size}")
print(f"Size by ten folds: {pyimpl.cv_regsubsets(x, y, nvmax=19, rng=1).size}")

# Half of the players are for training. R: set.seed(1); sample(1:nrow(x), nrow(x) / 2)
train = pyimpl.RNG(1).sample(range(len(y)), len(y) / 2)
x_train, y_train = x.iloc[train], y.iloc[train]
x_test, y_test = x.drop(x_train.index), y.drop(y_train.index)


def held_out_mse(predicted):
    return ((predicted - y_test) ** 2).mean()


# Ridge and the lasso: cross-validation chooses lambda.
grid = 10 ** np.linspace(10, -2, 100)
ridge = pyimpl.glmnet(x_train, y_train, alpha=0, lambda_=grid, thresh=1e-12)
ridge_cv = pyimpl.cv_glmnet(x_train, y_train, alpha=0, rng=1)
mse = held_out_mse(ridge.predict(x_test, s=ridge_cv.lambda_min))
print(f"Ridge: lambda {ridge_cv.lambda_min:.7g}, test MSE {mse:.1f}")

lasso = pyimpl.glmnet(x_train, y_train, alpha=1, lambda_=grid)
lasso_cv = pyimpl.cv_glmnet(x_train, y_train, alpha=1, rng=1)
mse = held_out_mse(lasso.predict(x_test, s=lasso_cv.lambda_min))
print(f"Lasso: lambda {lasso_cv.lambda_min:.7g}, test MSE {mse:.1f}")
slopes = pyimpl.glmnet(x, y, lambda_=grid).coef(s=lasso_cv.lambda_min).iloc[1:]
print(f"The lasso keeps {np.count_nonzero(slopes)}: {' '.join(slopes.index[slopes != 0])}")

# Principal components regression and partial least squares: it chooses M.
for name, regression in ("PCR", pyimpl.pcr), ("PLS", pyimpl.plsr):
    fit = regression(x_train, y_train, scale=True, validation="CV", rng=1)
    ncomp = fit.rmsep("CV").idxmin()
    print(f"{name}: M = {ncomp}, test MSE {held_out_mse(fit.predict(x_test, ncomp)):.1f}")

# The lab's plots. Run with --save to write them to lab.png.
figure = Figure(figsize=(16, 15), layout="constrained")
panels = figure.subplots(4, 4).flat
for criterion in "rss", "adjr2", "Cp", "bic":
    subsets.plot_criterion(criterion, ax=next(panels))
for scale in "r2", "adjr2", "Cp", "bic":
    subsets.plot(scale, ax=next(panels))
for result in pyimpl.cv_regsubsets(x, y, nvmax=19, rng=1), ridge_cv, lasso, lasso_cv:
    result.plot(ax=next(panels))
fits = (pyimpl.pcr, None, 2), (pyimpl.pcr, train, 1), (pyimpl.plsr, train, 1)
for regression, rows, seed in fits:
    fit = regression(x, y, subset=rows, scale=True, validation="CV", rng=seed)
    fit.validationplot("MSEP", ax=next(panels))
next(panels).remove()
if "--save" in sys.argv:
    figure.savefig("lab.png")
