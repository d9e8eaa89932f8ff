"""``parity compare``."""

from pathlib import Path
from typing import Annotated

import typer

from parity.cli.options import Html, Json, Junit
from parity.cli.output import finish
from parity.comparison.tolerances import USER_PORTS


def compare(
    reference: Annotated[Path, typer.Argument(help="R's results: CSV, TSV, .xlsx, .rds, .RData.")],
    candidate: Annotated[Path, typer.Argument(help="Yours, in any of the same formats.")],
    digits: Annotated[float, typer.Option(help="Digits that must agree.")] = USER_PORTS.digits,
    json: Json = None,
    junit: Junit = None,
    html: Html = None,
) -> None:
    """Compare two saved tables of results."""
    from parity.saved_results import compare_files

    finish(compare_files(reference, candidate, digits=digits), json=json, junit=junit, html=html)
