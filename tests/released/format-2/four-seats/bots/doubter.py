from arena.sdk import CHALLENGE, run

run(lambda turn: CHALLENGE if turn.bid else turn.raises[-1])
