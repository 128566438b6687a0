"""A connection to a Dask scheduler on which no call waits for ever, and a failure is one sentence."""

import asyncio
import contextlib
import logging
import warnings
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from arena.errors import ArenaError, HostError
from arena.text import install_line
from arena.workers.run_log import log

_CONNECT_SECONDS = 5
_REPLY_SECONDS = 60


class DaskClient:
    def __init__(self, address: str) -> None:
        self.address = address
        self._client = _connect(address)

    def close(self) -> None:
        with contextlib.suppress(Exception):
            self._client.close(timeout=0.5)

    def submit(self, function: Callable[..., object], *arguments: object, key: str, workers: list[str]) -> Any:
        try:
            return self._client.submit(function, *arguments, key=key, workers=workers)
        except Exception as error:
            raise self._lost(error) from None

    def ask(self, worker: str, function: Callable[..., object], *arguments: object) -> Future[Any]:
        """Run a function on one worker, without waiting: a frozen one never answers. A failure is its result."""

        async def ask() -> Any:
            try:
                return (await self._client.run(function, *arguments, workers=[worker], on_error="return"))[worker]
            except Exception as error:
                return error

        return asyncio.run_coroutine_threadsafe(ask(), self._client.loop.asyncio_loop)

    def call(self, method: str, *arguments: object, seconds: float = _REPLY_SECONDS, **options: object) -> Any:
        """One of the client's methods, with a time limit: left alone, some wait for ever for a lost scheduler."""

        async def call() -> Any:
            return await getattr(self._client, method)(*arguments, **options)

        try:
            if self._client.status != "running":
                raise ConnectionError("the connection closed")
            return self._client.sync(call, callback_timeout=seconds)
        except (Exception, asyncio.CancelledError) as error:
            raise self._lost(error) from error

    def _lost(self, error: BaseException) -> HostError:
        log.warning("the scheduler failed: %r", error)
        return HostError(f"lost the Dask scheduler at {self.address}")


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise ArenaError(f"playing on a cluster needs Dask: {install_line('liars-dice-arena[cluster]')}") from None
    # Dask logs tracebacks for what is reported here in a sentence.
    for name in "distributed", "distributed.client", "tornado", "asyncio":
        logging.getLogger(name).setLevel(logging.CRITICAL)

    class Client(distributed.Client):
        def __del__(self) -> None:
            """Dask's own would wait for a scheduler that has gone, or never answered, and then print a traceback."""

    try:
        with warnings.catch_warnings(action="ignore"):
            return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except Exception as error:
        raise ArenaError(f"no Dask scheduler answers at {address}: {error}") from None
