from arena.sdk import CHALLENGE, run

run(lambda turn: turn.raises[0] if turn.raises and len(turn.bids) < 2 else CHALLENGE)
