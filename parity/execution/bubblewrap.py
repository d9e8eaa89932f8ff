"""The bubblewrap command: an empty computer, into which programs and libraries are lent."""

import functools
import os
from collections.abc import Iterable
from pathlib import Path

import parity
from parity.execution.interpreters import parts_of
from parity.execution.limits import DISK_BYTES, MEGABYTE

STAGE = Path("/run/rparity")
SCRATCH = Path("/tmp")

_SYSTEM = (
    *parts_of(Path("/usr")),
    *parts_of(Path("/usr/local")),
    *map(Path, ("/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache")),
)
_COPIES_OF_PARITY = ("parity", "python*/*-packages/parity")


def command(program: str, stage: Path, folders: Iterable[Path], *, as_root: bool) -> list[str]:
    """The words before the program to run. ``as_root`` lets that program change its user."""
    words: list[object] = [program, "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    words += [f"--unshare-{space}" for space in ("ipc", "pid", "net", "uts", "cgroup-try")]
    if as_root:
        words += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
    else:
        words += ["--unshare-user", "--disable-userns"]
    words += ["--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev"]
    for folder, size in (SCRATCH, DISK_BYTES), ("/dev/shm", 16 * MEGABYTE):
        words += ["--perms", "1777", "--size", size, "--tmpfs", folder]
    lent = _outermost([*_SYSTEM, *folders])
    for parent in sorted({parent for path in (*lent, STAGE) for parent in path.parents}):
        words += ["--dir", parent]  # readable by any user, unlike the folders that it makes unasked
    for path in lent:
        words += ["--ro-bind", path, path]
    for folder in _solutions(tuple(lent)):
        words += ["--tmpfs", folder, "--remount-ro", folder]
    words += ["--ro-bind", stage, STAGE, "--bind", stage / "reports", STAGE / "reports"]
    words += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", SCRATCH, "--"]
    return list(map(str, words))


def _outermost(paths: Iterable[Path]) -> list[Path]:
    found = {Path(os.path.normpath(path)) for path in paths if path.exists()}
    return sorted(path for path in found if found.isdisjoint(path.parents))


@functools.cache
def _solutions(lent: tuple[Path, ...]) -> set[Path]:
    """Each place at which this ``parity``, or another install of it, would be visible."""
    ours = Path(parity.__file__).parent
    copies = {ours, *(copy for path in lent for at in _COPIES_OF_PARITY for copy in path.glob(at))}
    real = {copy.resolve() for copy in copies if copy.is_dir()}
    return {
        path / copy.relative_to(path.resolve())
        for path in lent
        for copy in real
        if copy.is_relative_to(path.resolve())
    }
