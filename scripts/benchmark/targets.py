"""The rows that have targets of their own, and how many times as fast each should be."""

from dataclasses import dataclass

from scripts.benchmark.peers import jobs

MOST_MEMORY = 2  # times the input
TWO_THREADS = 1.6  # times the speed of one


@dataclass(frozen=True)
class Target:
    r: float
    peer: float | None = None
    job: jobs.Job | None = None  # what the peers do


ANY_CALL = Target(2)
HEADLINES = {
    "glmnet, lasso, Hitters": Target(2, 2, jobs.path()),
    "glmnet, lasso, 10000 x 200": Target(5, 2, jobs.path()),
    "glmnet, lasso, 5000 x 1000": Target(5, 2, jobs.path()),
    "glmnet, lasso, 200 x 10000": Target(4, 3, jobs.path()),
    "cv_glmnet, Hitters": Target(5, 5, jobs.cv()),
    "cv_glmnet, 200 x 10000": Target(5, 5, jobs.cv()),
    "cv_glmnet, 10000 x 200": Target(15, 5, jobs.cv()),
    "glmnet, binomial, 5000 x 200": Target(2, 2, jobs.path("binomial")),
    "cv_glmnet, binomial, 5000 x 200": Target(2, 2, jobs.cv("binomial")),
    "glmnet, poisson, 5000 x 200": Target(2, 2, jobs.path("poisson")),
    "cv_glmnet, poisson, 5000 x 200": Target(2, 2, jobs.cv("poisson")),
    "glm, binomial, 100000 x 30": Target(3, 3, jobs.glm("binomial")),
    "glm, poisson, 100000 x 30": Target(3, 3, jobs.glm("poisson")),
    "glmnet, multinomial, 3000 x 120": Target(2, 2, jobs.further("multinomial")),
    "glmnet, grouped multinomial, 3000 x 120": Target(
        2, 2, jobs.further("multinomial", grouped=True)
    ),
    "glmnet, mgaussian, 3000 x 120": Target(2, 2, jobs.further("mgaussian")),
    "glmnet, cox, 3000 x 120": Target(2, 2, jobs.further("cox")),
    "glmnet, sparse, 5000 x 2000": Target(2, 2, jobs.sparse("gaussian")),
    "glmnet, sparse binomial, 8000 x 800": Target(2, 2, jobs.sparse("binomial")),
    "glmnet, relaxed, 3000 x 120": Target(10),
    "glmnet, relaxed binomial, 2000 x 50": Target(10),
    "glmnet, ridge, 100 x 20000": Target(2),
    "glmnet, dfmax 5, 5000 x 400": Target(2),
    "regsubsets, Hitters, by formula": Target(2),
    "regsubsets, exhaustive, 1000 x 35, signal": Target(200),
    "regsubsets, exhaustive, 1000 x 35, noise": Target(200),
    "step, 2000 x 50": Target(100),
    "step, 2000 x 50, 10 of them factors": Target(100),
    "pcr, 10-fold, 5000 x 100": Target(20, 2, jobs.components("pcr")),
    "plsr, 10-fold, 5000 x 100": Target(5, 2, jobs.components("plsr")),
    "pcr, leave-one-out, Hitters": Target(20, 10, jobs.components("pcr")),
    "pcr, 5 components, 1500 x 1000": Target(2),
    "prcomp, 20000 x 200": Target(5, 1, jobs.PRCOMP),
    "train, glmnet, cv, Hitters": Target(20),
}
