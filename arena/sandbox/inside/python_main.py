"""Runs a Python program as `__main__` in a child of the launcher, much as `python bot.py` would."""

import _thread
import atexit
import contextlib
import io
import os
import sys
from types import CodeType, ModuleType
from typing import Any, NoReturn

from arena.sandbox.inside import python_imports

OUT_OF_MEMORY = 99  # the exit status after an uncaught MemoryError


def run(orders: dict[str, Any], bytecode_out: int | None) -> NoReturn:
    sys.argv = arguments = orders["arguments"]
    vars(sys)["arena_params"] = orders["params"]  # so that the SDK knows them before `hello` has been read
    python_imports.offer_packages(orders["modules"], orders["metadata"])
    if orders["import_from"]:
        sys.path.insert(0, orders["import_from"])
    if orders["preloaded"]:
        python_imports.as_if_just_imported(orders["import_from"])
    _thread.stack_size(2 << 20)  # Stacks count against the address limit.
    _open_streams()
    if orders["trace_signal"]:
        _log_calls_at(orders["trace_signal"])
    if bytecode_out:
        bytecode = python_imports.compile_and_send(orders["own_files"], bytecode_out)
    else:
        bytecode = python_imports.load_bytecode(orders["bytecode"])
    script = bytecode.pop(os.path.normpath(arguments[0]), None)
    if bytecode:
        python_imports.import_from_bytecode(bytecode, orders["folder"])
    status = _execute(arguments[0], script)
    with contextlib.suppress(BaseException):
        if threading := sys.modules.get("threading"):
            threading._shutdown()  # waits for the program's threads
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(status)


def _log_calls_at(signal_name: str) -> None:
    """Have a signal log the program's calls and end it, even in the middle of a library's own loop."""
    import faulthandler
    import signal

    faulthandler.register(signal.Signals[signal_name], file=2, all_threads=False, chain=True)


def _open_streams() -> None:
    # No byte buffer lies under the line buffer, so an answer leaves in one write, flushed or not.
    stdin = io.TextIOWrapper(io.BufferedReader(io.FileIO(0, "r", closefd=False)), "utf-8")
    stdout = io.TextIOWrapper(io.FileIO(1, "w", closefd=False), "utf-8", line_buffering=True)
    stderr = io.TextIOWrapper(io.FileIO(2, "w", closefd=False), "utf-8", "backslashreplace", line_buffering=True)
    for name, stream in ("stdin", stdin), ("stdout", stdout), ("stderr", stderr):
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)


def _execute(path: str, code: CodeType | None) -> int:
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = f"{os.getcwd()}/{path}"
    main.__dict__.update(exit=sys.exit, quit=sys.exit)  # `site`, which isn't loaded, would provide these
    try:
        if code is None:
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
