"""The worked examples of Esam Mahdi's lecture, Linear Model Selection and Regularization."""

import sys

import pandas as pd
from matplotlib.figure import Figure

import pyimpl

hitters = pyimpl.dataset("Hitters")
print(f"Missing salaries: {hitters['Salary'].isna().sum()}")

print("\nThe best subset by BIC")
best = pyimpl.regsubsets("Salary ~ .", hitters.dropna(), nvmax=19)
print(best.coef(best.summary().bic.idxmin()).round(2).to_string())

print("\nThree searches, three models of seven variables")
models = {
    method: pyimpl.regsubsets("Salary ~ .", hitters.dropna(), nvmax=19, method=method).coef(7)
    for method in ("exhaustive", "forward", "backward")
}
print(pd.DataFrame(models).round(3).to_string(na_rep="-"))

print("\nPrincipal components of a covariance matrix")
three = pyimpl.princomp(covmat=[[1, -2, 0], [-2, 5, 0], [0, 0, 2]])
print("Eigenvalues:", *(three.sdev**2).round(2))
print(three.loadings.round(3))

print("\nScaling changes them")
for cor in False, True:
    two = pyimpl.princomp(covmat=[[1, 4], [4, 100]], cor=cor)
    print(f"cor={cor}: the first explains {two.proportion_of_variance.iloc[0]:.3f}")

print("\nHits and Runs, of all 322 players")
print(pyimpl.prcomp(hitters[["Hits", "Runs"]]))
print(pyimpl.princomp(hitters[["Hits", "Runs"]]).summary())

numeric = hitters.dropna().select_dtypes("number").drop(columns="Salary")
pca = pyimpl.princomp(pyimpl.scale(numeric))
print(f"\nComponents for 85% of the variance: {pca.n_components(0.85)}")

# The plots. Run with --save to write them to lecture.png.
figure = Figure(figsize=(15, 10), layout="constrained")
panels = figure.subplots(2, 3).flat
for scale in "r2", "adjr2", "Cp", "bic":
    best.plot(scale, ax=next(panels))
pca.screeplot(type="lines", ax=next(panels))
pca.biplot(ax=next(panels))
if "--save" in sys.argv:
    figure.savefig("lecture.png")
