"""The order in which blocks are handed out, with a few more tries for one that the host spoilt."""

from collections import Counter, deque
from collections.abc import Iterable

from arena.errors import HostError
from arena.referee.block import Block
from arena.workers.run_log import log

MAX_ATTEMPTS = 4


class BlockQueue:
    def __init__(self, blocks: Iterable[Block]) -> None:
        self._fresh = iter(blocks)
        self._again: deque[Block] = deque()
        self._failures: Counter[Block] = Counter()

    def take(self) -> Block | None:
        return self._again.popleft() if self._again else next(self._fresh, None)

    def put_back(self, block: Block) -> None:
        self._again.append(block)

    def spoilt(self, block: Block, cause: str) -> None:
        self._failures[block] += 1
        log.warning("%s was spoilt by the host: %s", block, cause)
        if self._failures[block] >= MAX_ATTEMPTS:
            raise HostError(f"{block} was tried {MAX_ATTEMPTS} times, and no bot is to blame: {cause}")
        self.put_back(block)
