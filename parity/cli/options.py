"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Json = Annotated[Path | None, typer.Option("--json", metavar="FILE", help="Also write JSON.")]
Junit = Annotated[
    Path | None, typer.Option("--junit", metavar="FILE", help="Also write JUnit XML.")
]
Jobs = Annotated[int, typer.Option(min=1, max=256, metavar="N", help="Use N processes.")]
Live = Annotated[bool, typer.Option("--live", help="Ask R now, not its frozen answers.")]
