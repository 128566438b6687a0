"""Runs a Python program as `__main__` in a child of the launcher, much as `python bot.py` would."""

import _thread
import atexit
import contextlib
import io
import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType
from typing import NoReturn

OUT_OF_MEMORY = 99  # the exit status after an uncaught MemoryError


class _NumpyFinder:
    """Finds NumPy, whose neighbours in site-packages are neither on the path nor readable."""

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name != "numpy":
            return None
        origin = f"{self._folder}/__init__.py"
        spec = ModuleSpec(name, SourceFileLoader(name, origin), origin=origin)
        spec.submodule_search_locations = [self._folder]
        spec.has_location = True
        return spec


def run(arguments: list[str], import_from: str | None, numpy_folder: str | None) -> NoReturn:
    sys.argv = arguments
    sys.dont_write_bytecode = True
    if import_from:
        sys.path.insert(0, import_from)
    if numpy_folder:
        sys.meta_path.append(_NumpyFinder(numpy_folder))
    _thread.stack_size(2 << 20)  # Stacks count against the address limit.
    _open_streams()
    status = _execute(arguments[0])
    with contextlib.suppress(BaseException):
        if threading := sys.modules.get("threading"):
            threading._shutdown()  # waits for the program's threads
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(status)


def _open_streams() -> None:
    # No byte buffer lies under the line buffer, so an answer leaves in one write, flushed or not.
    stdin = io.TextIOWrapper(io.BufferedReader(io.FileIO(0, "r", closefd=False)), "utf-8")
    stdout = io.TextIOWrapper(io.FileIO(1, "w", closefd=False), "utf-8", line_buffering=True)
    stderr = io.TextIOWrapper(io.FileIO(2, "w", closefd=False), "utf-8", "backslashreplace", line_buffering=True)
    for name, stream in ("stdin", stdin), ("stdout", stdout), ("stderr", stderr):
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)


def _execute(path: str) -> int:
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = f"{os.getcwd()}/{path}"  # noqa: PTH109
    main.__dict__.update(exit=sys.exit, quit=sys.exit)  # `site`, which isn't loaded, would provide these
    try:
        with io.FileIO(path) as source:
            code = compile(source.read(), path, "exec", dont_inherit=True)
        exec(code, main.__dict__)
    except SystemExit as stop:
        if stop.code is None or isinstance(stop.code, int):
            return (stop.code or 0) & 0xFF
        print(stop.code, file=sys.stderr)
        return 1
    except BaseException as error:
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next  # hides this frame
        with contextlib.suppress(BaseException):
            sys.excepthook(type(error), error, error.__traceback__)
        os._exit(OUT_OF_MEMORY if isinstance(error, MemoryError) else 1)
    return 0
