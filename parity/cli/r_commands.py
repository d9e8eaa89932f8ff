"""``parity r``: setting up and describing R."""

from typing import Annotated

import typer

from parity.cli.output import console

app = typer.Typer(help="Set up and describe R.", no_args_is_help=True)

_DESCRIBE = """
needed <- c("glmnet", "leaps", "pls", "caret", "ISLR2", "MASS")
found <- installed.packages()[, "Version"]
wanted <- union(needed, names(found)[tolower(names(found)) %in% extra])
list(home = R.home(), packages = as.list(setNames(found[wanted], wanted)))
"""


@app.command()
def install(
    packages: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PACKAGE]...", help="More from conda-forge, such as r-survival."),
    ] = None,
) -> None:
    """Install the pinned R and rpy2, without root. PARITY_HOME chooses the folder."""
    from parity.rside import choice, environments

    console(stderr=True).print(f"Setting up R in {environments.home()}", soft_wrap=True)
    console().print(f"R is ready in {choice.install(packages or ()).prefix}", soft_wrap=True)


@app.command()
def info() -> None:
    """Start R, and say which it is and what it has."""
    import numpy as np

    from parity.rside import environments
    from parity.rside.choice import chosen_r
    from parity.rside.session import Question, shared_session

    kind, pinned = chosen_r().kind, environments.installed("r")
    specs = pinned.specs if pinned and kind == "pinned" else ()
    extra = np.array([spec.partition("=")[0].removeprefix("r-") for spec in specs], dtype=str)
    session = shared_session()
    answer = session.ask(Question(_DESCRIBE, {"extra": extra[extra != "base"]}))
    facts = answer.provenance | {
        "R": f"{answer.provenance['R']} ({kind})",
        "home": answer.value["home"],
        "rpy2": session.worker and session.worker.rpy2_version,
    }
    del facts["packages"]
    for name, version in (facts | answer.value["packages"]).items():
        shown = version if isinstance(version, str) else "not installed"
        console().print(f"{name:<10} {shown}", soft_wrap=True)
