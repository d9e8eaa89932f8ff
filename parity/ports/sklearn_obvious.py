"""The first scikit-learn call that comes to mind for each method. None gives R's numbers."""

from typing import Any

import numpy as np
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.linear_model import ElasticNet, Lasso, LassoCV, LinearRegression, Ridge
from sklearn.model_selection import PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def lm(x: Any, y: Any, weights: Any) -> dict[str, Any]:
    fit = LinearRegression().fit(x, y, weights)
    return {"coef": [fit.intercept_, *fit.coef_], "r_squared": fit.score(x, y)}


def lasso(x: Any, y: Any, lambda_: float) -> dict[str, Any]:
    fit = Lasso(alpha=lambda_).fit(x, y)
    return {"coef": [fit.intercept_, *fit.coef_]}


def glmnet(x: Any, y: Any, lambda_: float, alpha: float) -> dict[str, Any]:
    fit = (ElasticNet(alpha=lambda_, l1_ratio=alpha) if alpha else Ridge(alpha=lambda_)).fit(x, y)
    return {"coef": [fit.intercept_, *fit.coef_]}


def cv_glmnet(x: Any, y: Any, lambda_: Any, foldid: Any) -> dict[str, Any]:
    fit = LassoCV(alphas=lambda_, cv=PredefinedSplit(foldid)).fit(
        StandardScaler().fit_transform(x), y
    )
    errors = fit.mse_path_
    cvsd = errors.std(axis=1) / np.sqrt(errors.shape[1])
    return {"cvm": errors.mean(axis=1), "cvsd": cvsd, "lambda_min": fit.alpha_}


def prcomp(x: Any, scale: bool) -> dict[str, Any]:
    z = StandardScaler(with_std=scale).fit_transform(x)
    fit = PCA().fit(z)
    sdev = np.sqrt(fit.explained_variance_)
    return {"sdev": sdev, "rotation": fit.components_.T, "scores": fit.transform(z)}


def princomp(x: Any, cor: bool) -> dict[str, Any]:
    found = prcomp(x, cor)
    return {"sdev": found["sdev"], "loadings": found["rotation"], "scores": found["scores"]}


def pcr(x: Any, y: Any, ncomp: int) -> dict[str, Any]:
    fit = make_pipeline(StandardScaler(), PCA(ncomp), LinearRegression()).fit(x, y)
    return {"coef": fit[1].components_.T @ fit[2].coef_, "fitted": fit.predict(x)}


def plsr(x: Any, y: Any, ncomp: int, scale: bool) -> dict[str, Any]:
    fit = PLSRegression(ncomp).fit(x, y)
    return {"coef": fit.coef_[0], "fitted": x @ fit.coef_[0] + fit.intercept_[0]}
