"""Write a bot as one function. The names in `__all__` are public; docs/reference/sdk.md is their reference.

Example:
    from arena.sdk import CHALLENGE, Move, Turn, run

    def play(turn: Turn) -> Move:
        if not turn.raises or (turn.bid and turn.chance(turn.bid) < 0.4):
            return CHALLENGE
        return max(turn.raises, key=turn.chance)

    run(play)
"""

import json
import operator
import os
import random
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from types import CodeType
from typing import Any, Final, Literal, NamedTuple, TypeVar

from arena.game import Bid, Call, Ones, PlacedBid, Rules, chance_exact, chance_true, count_matches
from arena.game.bids import whole_number
from arena.game.frozen_record import FrozenRecord
from arena.game.rules import FACES, RULE_KEYS
from arena.game.state import DEFAULT_RULES, dice_after, position

__all__ = [
    "CHALLENGE",
    "SPOT_ON",
    "Bid",
    "GameOver",
    "Hello",
    "Move",
    "PlacedBid",
    "Reveal",
    "Rules",
    "Turn",
    "chance_exact",
    "chance_true",
    "count_matches",
    "param",
    "run",
]

CHALLENGE: Final = "challenge"
SPOT_ON: Final = "spot_on"
Move = Bid | tuple[int, int] | Literal["challenge", "spot_on"]

_Param = TypeVar("_Param")
_params: dict[str, Any] | None = None
_CALLS = {CHALLENGE: b'{"action":"challenge"}\n', SPOT_ON: b'{"action":"spot_on"}\n'}
_bid = cache(Bid)
_placed_bid = cache(PlacedBid)

# A turn as Arena writes it is cut into pieces, which recur, so each is parsed once. Any other line is parsed whole.
_TURN = re.compile(
    rb'{"type":"turn","game":(\d\d?),"round":(\d\d?),"seat":(\d),"dice":\[([1-6,]*)],"counts":(\[[^]]*]),'
    rb'"bids":\[([^]]*)],"raises":(\[[^]]*])(?:,"wild":(\w+),"palifico":(\w+))?(?:,"bank_ms":(\d+))?}\n'
)
_NUMBERS = {b"%d" % number: number for number in range(100)}
_FACES = bytes.maketrans(b"123456", bytes(range(1, 7)))
_read_counts = cache(json.loads)
_read_placed = cache(lambda keys: _placed([json.loads(b"{" + keys.rstrip(b", "))])[0])
_read_bid = cache(lambda keys: _as_bid(json.loads(b"{" + keys.rstrip(b", ]"))))
_read_raises = cache(lambda text: [*map(_read_bid, text.split(b"{")[1:])])


class Hello(NamedTuple):
    """The table, told once when the bot starts."""

    seat: int
    seats: int
    rules: Rules
    move_ms: int
    seed: int


class Reveal(FrozenRecord):
    """The end of a round. It unpacks to its first eight attributes."""

    _fields = ("game", "round", "hands", "bids", "call", "caller", "matches", "losers")

    game: int
    round: int
    hands: list[list[int]]
    bids: list[PlacedBid]
    call: Call
    caller: int
    matches: int | None  # the number of dice that counted, or None after a fault
    losers: list[int]
    ones: Ones = "never"
    palifico: bool = False
    stated_counts: list[int] | None = None  # Only under extended rules does the protocol state them.

    @property
    def counts(self) -> list[int]:
        """Each seat's dice afterwards."""
        return self.stated_counts or dice_after(self.hands, self.call, self.losers)


class GameOver(NamedTuple):
    game: int
    places: list[int]


class Turn:
    """All that a bot knows when it must move."""

    __slots__ = (
        *("_bids", "bank_ms", "bid", "counts", "dice", "game", "ones", "palifico"),
        *("raises", "random", "round", "rules", "seat"),
    )

    def __init__(self, message: dict[str, Any], rules: Rules, generator: random.Random) -> None:
        self.game: int = message["game"]
        self.round: int = message["round"]
        self.seat: int = message["seat"]
        self.dice: list[int] = message["dice"]
        self.counts: list[int] = message["counts"]
        self.raises: list[Bid] = [*map(_as_bid, message["raises"])]
        self.bid: Bid | None = _as_bid(message["bids"][-1]) if message["bids"] else None  # the standing one
        self.bank_ms: int | None = message.get("bank_ms")
        self.ones = rules.ones_in_a_round(message.get("wild", True))  # as the round stands
        self.palifico: bool = message.get("palifico", False)
        self.rules = rules
        self.random = generator
        self._bids: list[dict[str, int]] | bytes = message["bids"]

    @classmethod
    def example(
        cls,
        dice: Iterable[int] = (1, 2, 2, 5, 6),
        counts: Sequence[int] | None = None,
        bids: Iterable[Sequence[int]] = (),
        rules: Rules = DEFAULT_RULES,
        *,
        seat: int = 0,
        palifico: bool = False,
        bank_ms: int | None = None,
    ) -> "Turn":
        """A turn for a bot's own tests. Raises ValueError if no game could come to it.

        `counts` defaults to two hands of the same size. `bids` are the round's, as (quantity, face), oldest first.
        """
        hand = sorted(whole_number(die, "a die") for die in dice)
        if not hand or not all(die in FACES for die in hand):
            raise ValueError(f"dice must hold at least one die, and each runs from 1 to 6: not {hand}")
        game = position([len(hand)] * 2 if counts is None else counts, seat, bids, rules, palifico=palifico)
        if len(hand) != game.counts[game.turn]:
            raise ValueError(f"dice holds {len(hand)}, but counts gives your seat, {seat}, {game.counts[game.turn]}")
        where = {"game": 0, "round": 0, "seat": game.turn, "dice": hand, "counts": game.counts, "bank_ms": bank_ms}
        bidding = {"bids": [bid._asdict() for bid in game.bids], "raises": [bid._asdict() for bid in game.raises]}
        return cls({**where, **bidding, "wild": game.wild, "palifico": game.palifico}, rules, random.Random(0))

    @property
    def bids(self) -> list[PlacedBid]:
        """This round's bids, oldest first."""
        bids = self._bids
        return [*map(_read_placed, bids.split(b"{")[1:])] if isinstance(bids, bytes) else _placed(bids)

    @property
    def total(self) -> int:
        """The dice in play, yours included."""
        return sum(self.counts)

    @property
    def wild(self) -> bool:
        """Whether ones are wild, as the round stands."""
        return self.ones != "plain"

    def held(self, face: int) -> int:
        """How many of your dice count as `face`, wild ones included."""
        return count_matches((self.dice,), face, self.ones)

    def chance(self, bid: Bid | PlacedBid) -> float:
        """The chance that a bid is true, given your dice."""
        return chance_true(bid, self.dice, self.total, self.ones)

    def chance_exact(self, bid: Bid | PlacedBid) -> float:
        """The chance that a bid is exactly true, given your dice."""
        return chance_exact(bid, self.dice, self.total, self.ones)

    def __repr__(self) -> str:
        return f"Turn(game={self.game}, round={self.round}, dice={self.dice}, counts={self.counts}, bid={self.bid})"


def param(name: str, default: _Param) -> _Param:
    """One of the bot's settings, or `default` if it wasn't given. It works anywhere, also at the top of a module."""
    global _params
    if _params is None:
        given = getattr(sys, "arena_params", None)  # Arena leaves them there for a bot that it starts.
        _params = _params_ahead() if given is None else json.loads(given or "{}")
    value = _params.get(name, default)
    if isinstance(default, int | float) and isinstance(value, str):
        raise TypeError(f"the param {name} was given as the text {value!r}, but its default is {default!r}")
    return float(value) if isinstance(default, float) else value  # type: ignore[return-value]


def _params_ahead() -> dict[str, Any]:
    """For a bot that is run by hand, from a `hello` that is waiting. It stays unread, for `run`."""
    import select

    try:
        if transcript := os.environ.get("ARENA_TRANSCRIPT"):
            with open(transcript, "rb") as file:  # noqa: PTH123
                waiting = file.readline()
        else:  # A program that only imports the bot may never be sent anything.
            stdin: Any = sys.stdin.buffer
            waiting = stdin.peek() if not stdin.isatty() and select.select([stdin], [], [], 3)[0] else b""
        return dict(json.loads(waiting.lstrip().partition(b"\n")[0])["params"])
    except (OSError, ValueError, AttributeError, LookupError, TypeError):
        return {}


def run(
    play: Callable[[Turn], Move],
    *,
    on_hello: Callable[[Hello], object] | None = None,
    on_reveal: Callable[[Reveal], object] | None = None,
    on_game_over: Callable[[GameOver], object] | None = None,
) -> None:
    """Play until the input ends. Meanwhile `print` goes to stderr, which is the bot's log.

    Messages come from stdin, or from the file that ARENA_TRANSCRIPT names, which leaves stdin free for a debugger.
    """
    global _params
    decode = json.JSONDecoder().raw_decode
    # Parsing is most of a small bot's time, so events that no hook wants are declined, or skipped unread.
    hooks = {b'{"type":"reveal"': on_reveal, b'{"type":"game_over"': on_game_over}
    unwanted = tuple(start for start, hook in hooks.items() if hook is None)
    rules, generator = Rules(), random.Random(0)
    transcript = os.environ.get("ARENA_TRANSCRIPT")
    lines = open(transcript, "rb") if transcript else sys.stdin.buffer  # noqa: SIM115, PTH123
    if lines.isatty():
        print("This bot waits for Arena's messages. To try it, use `arena check` or `arena play`.", file=sys.stderr)
    answer, give_back_stdout = _take_stdout()
    try:
        for line in lines:
            if found := _TURN.match(line):
                answer(_encode(play(_turn(found, rules, generator)), play))
                continue
            if line.startswith(unwanted) or line.isspace():
                continue
            try:
                message = decode(line.decode().lstrip())[0]
                kind = message.get("type")
            except (ValueError, AttributeError):
                raise ValueError(f"this is not a line of Arena's protocol: {line[:80]!r}") from None
            if kind == "turn":
                answer(_encode(play(Turn(message, rules, generator)), play))
            elif kind == "reveal" and on_reveal:
                on_reveal(_reveal(message, rules))
            elif kind == "game_over" and on_game_over:
                on_game_over(GameOver(message["game"], message["places"]))
            elif kind == "hello":
                rules = Rules(**{key: value for key, value in message["rules"].items() if key in RULE_KEYS})
                _params = message.get("params", {})
                generator.seed(message["seed"])
                random.seed(f"module {message['seed']}")
                if on_hello:
                    on_hello(Hello(message["seat"], message["seats"], rules, message["move_ms"], message["seed"]))
                answer(b'{"ready":true}\n' if on_reveal or on_game_over else b'{"ready":true,"events":false}\n')
    finally:
        give_back_stdout()
        if transcript:
            lines.close()


def _take_stdout() -> tuple[Callable[[bytes], object], Callable[[], None]]:
    """Keep stdout for answers, and send all else to stderr. Returns a function that answers, and one that undoes it."""
    stdout, is_replaced = sys.stdout, sys.stdout is not sys.__stdout__
    stdout.flush()
    sys.stdout = sys.stderr
    if is_replaced:  # a notebook or a test
        return lambda line: stdout.write(line.decode()), lambda: setattr(sys, "stdout", stdout)
    # Moving the descriptor also catches a logging handler that was made earlier.
    answers = os.dup(1)
    os.dup2(2, 1)

    def give_back() -> None:
        stdout.flush()
        os.dup2(answers, 1)
        os.close(answers)
        sys.stdout = stdout

    return partial(os.write, answers), give_back


def _turn(found: re.Match[bytes], rules: Rules, generator: random.Random) -> Turn:
    """Its lists are new ones, since a bot may change them."""
    game, number, seat, dice, counts, bids, raises, wild, palifico, bank_ms = found.groups()
    turn = Turn.__new__(Turn)
    turn.game, turn.round, turn.seat = _NUMBERS[game], _NUMBERS[number], _NUMBERS[seat]
    turn.dice, turn.counts = [*dice.translate(_FACES, b",")], _read_counts(counts).copy()
    turn._bids, turn.bid = bids, _read_bid(bids.rpartition(b"{")[2]) if bids else None
    turn.raises, turn.bank_ms = _read_raises(raises).copy(), int(bank_ms) if bank_ms else None
    turn.rules, turn.random = rules, generator
    turn.ones, turn.palifico = rules.ones_in_a_round(wild != b"false") if wild else rules.ones, palifico == b"true"
    return turn


def _as_bid(bid: dict[str, int]) -> Bid:
    return _bid(bid["quantity"], bid["face"])


def _placed(bids: list[dict[str, int]]) -> list[PlacedBid]:
    return [_placed_bid(bid["seat"], bid["quantity"], bid["face"]) for bid in bids]


def _reveal(message: dict[str, Any], rules: Rules) -> Reveal:
    return Reveal(
        game=message["game"],
        round=message["round"],
        hands=message["hands"],
        bids=_placed(message["bids"]),
        call=message["call"],
        caller=message["caller"],
        matches=message["count"],
        losers=message["losers"],
        ones=rules.ones_in_a_round(message.get("wild", True)),
        palifico=message.get("palifico", False),
        stated_counts=message.get("counts"),
    )


def _encode(move: Move, play: object = None) -> bytes:
    """Write a move as an answer. If it is no move, the error points into `play`, which returned it."""
    if isinstance(move, tuple):
        try:
            quantity, face = move  # index() takes NumPy's integers and refuses floats.
            return b'{"action":"bid","quantity":%d,"face":%d}\n' % (operator.index(quantity), operator.index(face))
        except (TypeError, ValueError):
            pass
    elif isinstance(move, str) and move in _CALLS:
        return _CALLS[move]
    forgotten = ". Is a return missing?" if move is None else ""
    error = TypeError(f"a bot must return Bid(quantity, face), CHALLENGE or SPOT_ON, not {move!r}{forgotten}")
    code = getattr(getattr(play, "__wrapped__", play), "__code__", None)
    if code:
        line = _line_that_returned(code, move)
        error.add_note(f'That came from File "{code.co_filename}", line {line}, in {code.co_name}')
    raise error


def _line_that_returned(code: CodeType, value: object) -> int:
    """Find the line at which a function returned `value`. If it may have been one of several, give its first line."""
    import dis
    from itertools import pairwise

    lines = set()
    for before, step in pairwise(dis.get_instructions(code)):
        if step.opname not in ("RETURN_VALUE", "RETURN_CONST") or not step.positions:
            continue
        source = step if step.opname == "RETURN_CONST" else before
        is_constant = source.opname.endswith("_CONST")
        if is_constant and source.argval is value:
            lines.add(step.positions.lineno)
    return (lines.pop() if len(lines) == 1 else None) or code.co_firstlineno
