"""A rival that has read the champion. It runs a copy, so it knows its code, data and state, but not its random draws.

It plays at two seats with up to five dice, where a round costs one die. It makes the best reply to whichever of the
search, the book and the network plays the round. Its params make other rivals of it:

- `adapt: false` is for playing house:balanced.
- `throws: true` makes it the *sandbagger*, which loses a round on purpose whenever that pays.
- `feign: N` makes it the *feigner*, which plays like house:threshold until search has exploited that for N rounds.
- `reads_book: false` makes it the *netreader*, which takes every round of the base strategy to be the network's.
"""

from book_reply import reply_to_the_book
from mirror import Mirror
from network_reply import NetworkReply
from sandbagging import Plan, losing_move
from search_reply import SearchReply

from arena.sdk import CHALLENGE, Hello, Move, Reveal, Turn, param, run


class MindReader:
    def __init__(self, *, adapt: bool = True, throws: bool = False, feign: int = 0, reads_book: bool = True) -> None:
        self._champion_adapts = adapt
        self._throws = throws
        self._rounds_to_feign = feign
        self._reads_book = reads_book

    def on_hello(self, hello: Hello) -> None:
        self._mirror = Mirror(hello, adapts=self._champion_adapts)
        self._search_reply = SearchReply(self._mirror)
        self._plan = Plan(self._mirror, hello) if self._throws else None

    def on_reveal(self, reveal: Reveal) -> None:
        if self._mirror.is_searching([len(hand) for hand in reveal.hands]):
            self._rounds_to_feign -= 1
        self._mirror.on_reveal(reveal)

    def play(self, turn: Turn) -> Move:
        if self._rounds_to_feign > 0:
            return _as_threshold(turn)
        move: Move
        if self._plan and self._plan.throws(turn):
            move = losing_move(turn)
        else:
            move = self._exact_reply(turn) or NetworkReply(self._mirror, turn).move()
        return move

    def _exact_reply(self, turn: Turn) -> Move | None:
        """Reply to search or to the book, or give None if neither explains the champion's bids."""
        move: Move | None = None
        if self._mirror.is_searching(turn.counts):
            move = self._search_reply.move(turn)
        elif self._reads_book and self._mirror.policy.book.covers(turn.rules, turn.counts):
            move = reply_to_the_book(self._mirror, turn)
        return move


def _as_threshold(turn: Turn) -> Move:
    if not turn.raises or (turn.bid and turn.chance(turn.bid) < 0.4):
        return CHALLENGE
    return max(turn.raises, key=turn.chance)


if __name__ == "__main__":
    reader = MindReader(
        adapt=param("adapt", True),
        throws=param("throws", False),
        feign=param("feign", 0),
        reads_book=param("reads_book", True),
    )
    run(reader.play, on_hello=reader.on_hello, on_reveal=reader.on_reveal)
