"""What a worker does with a block, wherever it runs."""

from collections.abc import Mapping

from arena.referee.block import Block
from arena.referee.play import play_block
from arena.sandbox.host import Host
from arena.sandbox.program import Program
from arena.store.packing import PackedBlock, pack_block


def play_packed(block: Block, programs: Mapping[str, Program], host: Host) -> PackedBlock:
    return pack_block(block, *play_block(block, programs, host))
