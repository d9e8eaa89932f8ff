# Model-written, with scikit-learn's pipelines.
import numpy as np
import pandas as pd
from sklearn import cross_decomposition, decomposition, linear_model, model_selection
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pyimpl import dataset

seed = 9
college = dataset("College")
x = pd.get_dummies(college.drop(columns="Apps"), drop_first=True).to_numpy(float)
y = college["Apps"].to_numpy(float)
train_rows, test_rows = model_selection.train_test_split(np.arange(len(y)), random_state=seed)


def fitted(*steps):
    return make_pipeline(StandardScaler(), *steps).fit(x[train_rows], y[train_rows])


def error(model):
    return np.mean((y[test_rows] - model.predict(x[test_rows]).ravel()) ** 2)


ols_mse = error(linear_model.LinearRegression().fit(x[train_rows], y[train_rows]))

ridge = fitted(linear_model.RidgeCV(alphas=np.logspace(-2, 4, 50)))
ridge_lambda = ridge[-1].alpha_
ridge_mse = error(ridge)

lasso = fitted(linear_model.LassoCV(cv=5))
lasso_lambda = lasso[-1].alpha_
lasso_mse = error(lasso)
lasso_nonzero = np.count_nonzero(lasso[-1].coef_)

pcr_ncomp = 9
pcr_mse = error(fitted(decomposition.PCA(pcr_ncomp), linear_model.LinearRegression()))

grid = {"n_components": [3, 4, 5, 6]}
pls = model_selection.GridSearchCV(cross_decomposition.PLSRegression(), grid, cv=3)
pls.fit(x[train_rows], y[train_rows])
pls_ncomp = pls.best_params_["n_components"]
pls_mse = error(pls)
