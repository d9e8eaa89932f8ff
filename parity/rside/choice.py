"""Which R to run: the pinned one, another that we installed, or the user's own."""

import os
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from parity.basics.errors import ParityError, RUnavailable
from parity.rside import environments

PINNED, SYSTEM = "pinned", "system"
_NAMED = "named-r"
PINNED_SPECS = (
    "r-base==4.5.3",
    "r-glmnet==5.0",
    "r-leaps==3.2",
    "r-pls==2.9_0",
    "r-caret==7.0_1",
    "r-islr2==1.3_2",
    # These come with any R, so scripts take them for granted. caret brings most of the others.
    *("r-mass", "r-boot", "r-cluster", "r-foreign", "r-mgcv"),
    "rpy2==3.6.8",
)
# Whatever the caller's settings: an ordinary UTF-8 sort order, English messages, and times in UTC.
UTF8_LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
_LOCALE = {"LC_ALL": UTF8_LOCALE, "LANGUAGE": "en", "TZ": "UTC"}


@dataclass(frozen=True)
class RChoice:
    """How to start one R."""

    kind: str  # "pinned", "system", or the name that the user gave it
    executable: Path  # R itself; Rscript is beside it
    python: tuple[str, ...]  # the command of a Python that has rpy2
    options: tuple[str, ...]
    environ: dict[str, str]


def folder_of(name: str) -> str:
    """Where the R called ``name`` lies, within rparity's home."""
    if name == PINNED:
        return "r"
    if name == SYSTEM or not re.fullmatch(r"\w[\w.-]{0,63}", name, re.ASCII):
        raise ParityError(
            f"{name!r} cannot name an installed R: use letters, digits, dots and dashes"
        )
    return f"{_NAMED}/{name}"


def installed_names() -> list[str]:
    named = sorted(path.name for path in (environments.home() / _NAMED).glob("*"))
    return [name for name in (PINNED, *named) if environments.installed(folder_of(name))]


def chosen_r() -> RChoice:
    """The R that ``PARITY_R`` selects."""
    name = os.environ.get("PARITY_R") or PINNED
    if name == SYSTEM:
        return _system_r()
    environment = environments.installed(folder_of(name))
    pins = {spec for spec in PINNED_SPECS if "==" in spec}
    if name == PINNED and not (environment and pins <= set(environment.specs)):
        raise RUnavailable(
            f"R is not installed in {environments.home()}. Run `parity r install`, "
            "or set PARITY_R=system to use your own R."
        )
    if environment is None:
        version = name if re.fullmatch(r"\d(\.\d+){1,2}", name) else "VERSION"
        raise RUnavailable(
            f"PARITY_R={name}, but no R has that name. Choose from "
            f"{', '.join([*installed_names(), SYSTEM])}, "
            f"or run `parity r install --env {name} r-base={version}`."
        )
    return r_in(environment.prefix, name)


def r_in(prefix: Path, name: str) -> RChoice:
    """An R that we installed."""
    programs = prefix / "bin"
    # The user's default libraries were built for another R. R_LIBS is set on purpose.
    environ = {
        key: value
        for key, value in os.environ.items()
        if key == "R_LIBS" or not key.startswith(("R_", "RPY2_"))
    }
    environ |= _LOCALE | {
        "PATH": f"{programs}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
        "R_HOME": str(prefix / "lib" / "R"),
        "R_LIBS_USER": "NULL",
    }
    python = (str(programs / "python"), "-I")
    return RChoice(name, programs / "R", python, ("--quiet", "--vanilla"), environ)


def _system_r() -> RChoice:
    home = os.environ.get("R_HOME")
    found = shutil.which("R", path=str(Path(home) / "bin") if home else None)
    if found is None:
        where = f"in R_HOME ({home})" if home else "on PATH"
        raise RUnavailable(
            f"PARITY_R=system, but there is no R {where}. Install R, or unset PARITY_R and run "
            "`parity r install`."
        )
    options = ("--quiet", "--no-save", "--no-restore")
    return RChoice(SYSTEM, Path(found), (sys.executable, "-P"), options, os.environ | _LOCALE)


def with_install_advice(error: str) -> str:
    """R's error, and if a package is missing, how to add it to the R that is selected."""
    if not (found := re.search(r"there is no package called \W([A-Za-z][\w.]*)\W", error)):
        return error
    name, package = os.environ.get("PARITY_R") or PINNED, found[1]
    if name == SYSTEM:
        return f'{error}. In R, run `install.packages("{package}")`.'
    return f"{error}. Run `parity r install {f'--env {name} ' * (name != PINNED)}{package}`."


def advice(choice: RChoice, failure: str) -> str:
    """What to do about an R that did not start."""
    if choice.kind != SYSTEM:
        return (
            f"R did not start: {failure}\nRun `parity r remove {choice.kind}` and install it again."
        )
    if "No module named 'rpy2" in failure:
        return 'PARITY_R=system needs rpy2 in this Python: install rparity with its "rpy2" extra.'
    return (
        f"The R at {choice.executable} and the installed rpy2 do not fit together: {failure}\n"
        "For R before 4.5, run `pip install rpy2==3.5.17`; for a later R, `pip install -U rpy2`. "
        "Or unset PARITY_R and run `parity r install` for the pinned pair."
    )
