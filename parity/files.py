"""Writing files so that a reader never sees half of one."""

import os
import uuid
from pathlib import Path

from parity.errors import ParityError


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace ``path`` in one step. After a kill or a full disk the old file is intact."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as stream:
                stream.write(content.encode() if isinstance(content, str) else content)
                stream.flush()
                os.fsync(stream.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise ParityError(f"cannot write {path}: {error.strerror}") from error
