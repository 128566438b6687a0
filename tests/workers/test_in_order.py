from arena.sandbox.program import python_program
from arena.workers.in_order import play_in_order
from tests.referee.scripted import make_block
from tests.support import raw_bot


def test_blocks_come_in_the_order_given_though_the_first_finishes_last():
    blocks = [make_block(number=number, size=size, dice=1) for number, size in enumerate([60, 1, 1, 1])]
    programs = {"hash": python_program("bot.py", raw_bot("time.sleep(0.001)"))}
    assert [block for block, _ in play_in_order(blocks, programs, 3, sandboxed=True)] == blocks
