"""The process in which rpy2 runs. It may be another Python, so it needs rpy2 and nothing else.

It prepares R and never runs the caller's code itself. Each call runs in a forked copy, so that no
call sees what another left behind, and one that crashes or hangs costs only that copy.
A new copy is slow at first, as each page that it touches is copied, so a series of confined calls
may share one.

Usage: python worker.py SERVING.py R_OPTION...
"""

import contextlib
import gc
import importlib.metadata
import os
import runpy
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable
from multiprocessing.connection import Pipe
from pathlib import Path
from typing import Any


class Bridge:
    """An embedded R, and the translation between its lists and nodes with bytes for numbers."""

    def __init__(self, options: list[str], forbid_effects: Callable[[list[str]], bool]) -> None:
        from rpy2 import rinterface
        from rpy2.rinterface_lib import callbacks, embedded, openrlib

        callbacks.consolewrite_print = callbacks.consolewrite_warnerror = lambda text: None
        callbacks.consoleread = lambda prompt: ""
        embedded.set_initoptions(("rpy2", *options))
        rinterface.initr(interactive=False)
        self.r, self._library = rinterface, openrlib
        base = rinterface.baseenv
        private = base["new.env"](parent=base)
        for name in "nodes.R", "models.R", "tracing.R", "worker.R":
            source = Path(__file__).with_name(name).read_text(encoding="utf-8")
            base["eval"](rinterface.parse(source), private)
        self._functions, self._forbid_effects = private, forbid_effects
        self._temporary = Path(base["tempdir"]()[0])
        self._kept: set[Path] = set()
        self._lasting: dict[str, ForkedCopy] = {}  # of the latest series
        self._is_confined = False

    def installed(self) -> list[str]:
        return list(self._functions["installed"]())

    def preload(self, packages: list[str]) -> None:
        self._functions["preload"](self.r.StrSexpVector(packages))
        self._kept = set(self._temporary.iterdir())
        gc.freeze()  # a collection in a copy would have to copy every page that it visits

    def call(
        self, task: str, arguments: tuple[Any, ...], seconds: float, series: str
    ) -> dict[str, Any]:
        """The answer from a forked copy of this R, or how that copy ended."""
        self._temporary.mkdir(exist_ok=True)  # q() removes it
        for path in set(self._temporary.iterdir()) - self._kept:
            shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink()
        if series:
            reply = self._copy_for(series).ask((task, arguments), seconds)
        else:
            copy = ForkedCopy(lambda: getattr(self, task)(*arguments))  # it inherits large inputs
            try:
                reply = copy.ask((), seconds)
            finally:
                copy.end()
        if "answer" not in reply:
            with contextlib.suppress(OSError, ValueError):
                reply["reached"] = int((self._temporary / "reached").read_text())
        return reply

    def _copy_for(self, series: str) -> "ForkedCopy":
        if series not in self._lasting or not self._lasting[series].running:
            for copy in self._lasting.values():
                copy.end()
            self._lasting = {series: ForkedCopy(lambda task, given: getattr(self, task)(*given))}
        return self._lasting[series]

    def answer(
        self, inputs: dict[str, Any], folder: str, code: str, strings: list[str], started: float
    ) -> dict[str, Any]:
        texts, moment = self.r.StrSexpVector, self.r.FloatSexpVector([started])
        return self._apply("evaluate", inputs, folder, texts([code]), texts(strings), moment)

    def confined(
        self, inputs: dict[str, Any], folder: str, driver: str, arguments: Any
    ) -> dict[str, Any]:
        if not self._is_confined:
            self._forbid_effects([str(self._temporary.parent)])
            self._is_confined = True
        return self._apply(
            "drive", inputs, folder, self.r.StrSexpVector([driver]), self._to_r(arguments)
        )

    def _apply(
        self, function: str, inputs: dict[str, Any], folder: str, *more: Any
    ) -> dict[str, Any]:
        bound = self._named({name: self._to_r(node) for name, node in inputs.items()})
        reply = self._functions[function](bound, self.r.StrSexpVector([folder]), *more)
        return {key: self._from_r(node) for key, node in zip(reply.names, reply, strict=True)}

    def _named(self, items: dict[str, Any]) -> Any:
        named = self.r.ListSexpVector(list(items.values()))
        if items:
            named.names = self.r.StrSexpVector(list(items))
        return named

    def _to_r(self, node: dict[str, Any]) -> Any:
        fields = {key: self._plain_to_r(item) for key, item in node.items() if key != "data"}
        if node["type"] == "list":
            fields["data"] = self.r.ListSexpVector([self._to_r(child) for child in node["data"]])
        elif node["type"] in ("character", "opaque"):
            fields["data"] = self._plain_to_r(node["data"])
        elif node["type"] != "NULL":
            double = node["type"] == "double"
            vector = self.r.FloatSexpVector if double else self.r.IntSexpVector
            numbers = memoryview(node["data"]).cast("d" if double else "i")
            fields["data"] = vector.from_memoryview(numbers) if len(numbers) else vector([])
        return self._named(fields)

    def _plain_to_r(self, items: Any) -> Any:
        if isinstance(items, bytes):
            return self.r.ByteSexpVector.from_memoryview(memoryview(items))
        items = [items] if isinstance(items, str) else items
        if items and isinstance(items[0], int):
            return self.r.IntSexpVector(items)
        return self.r.StrSexpVector([self.r.NA_Character if s is None else s for s in items])

    def _from_r(self, fields: Any) -> dict[str, Any]:
        parts = dict(zip(fields.names, fields, strict=True))
        kind, data = parts.pop("type")[0], parts.pop("data", None)
        node = {"type": kind, **{key: self._plain_from_r(item) for key, item in parts.items()}}
        if kind == "list":
            node["data"] = [self._from_r(child) for child in data]
        elif kind in ("character", "opaque"):
            node["data"] = self._plain_from_r(data)
        elif kind != "NULL":
            node["data"] = data.memoryview().tobytes() if len(data) else b""
        return node

    def _plain_from_r(self, items: Any) -> Any:
        if items.typeof == self.r.RTYPES.NILSXP:
            return None
        if items.typeof == self.r.RTYPES.RAWSXP:
            start = self._library.rlib.RAW(items.__sexp__._cdata)  # rpy2 would copy byte by byte
            return self._library.ffi.buffer(start, len(items))[:]
        if items.typeof == self.r.RTYPES.VECSXP:
            return [self._plain_from_r(item) for item in items]
        return [None if item is self.r.NA_Character else item for item in items]


class ForkedCopy:
    """A copy of this process, which answers requests with ``work`` until it is ended."""

    def __init__(self, work: Callable[..., Any]) -> None:
        self._pipe, its_end = Pipe()
        self._output = tempfile.TemporaryFile()  # noqa: SIM115
        self.running, self._pid = True, os.fork()
        if self._pid == 0:
            try:
                self._pipe.close()  # so that it notices if this process ends
                os.setpgid(0, 0)  # so that the programs that R starts end with it
                os.dup2(self._output.fileno(), 1)
                os.dup2(self._output.fileno(), 2)
                while True:
                    its_end.send({"answer": work(*its_end.recv())})
            except BaseException as error:
                os.write(2, f"{type(error).__name__}: {error}".encode())
            finally:
                os._exit(1)
        its_end.close()

    def ask(self, request: tuple[Any, ...], seconds: float) -> dict[str, Any]:
        """``answer``; or else its exit ``status`` (None if it was late) and last ``output``."""
        try:
            self._pipe.send(request)
            if self._pipe.poll(min(seconds, 2e6)):
                return dict(self._pipe.recv())
        except (EOFError, OSError):
            self._output.seek(max(0, self._output.seek(0, os.SEEK_END) - 500))
            output = self._output.read().decode(errors="replace")
            return {"status": self.end(by_force=False), "output": output}
        self.end()
        return {"status": None, "output": ""}

    def end(self, *, by_force: bool = True) -> int | None:
        if not self.running:
            return None
        self.running = False
        with self._pipe, self._output:
            if by_force:
                os.kill(self._pid, signal.SIGKILL)
            status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._pid, signal.SIGKILL)
        return status


def serve(serving: str, options: list[str]) -> None:
    requests, reply = runpy.run_path(serving)["connect"]()
    landlock = runpy.run_path(str(Path(serving).with_name("landlock.py")))
    next(requests)  # a greeting
    try:
        bridge = Bridge(options, landlock["forbid_effects"])
    except Exception as error:  # a mismatch of R and rpy2 raises almost anything
        reply({"failure": f"{type(error).__name__}: {error}"})
        return
    reply({"rpy2": importlib.metadata.version("rpy2")})
    for action, *arguments in requests:
        reply(getattr(bridge, action)(*arguments))


if __name__ == "__main__":
    serve(sys.argv[1], sys.argv[2:])
