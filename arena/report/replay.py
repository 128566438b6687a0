"""Tells a game in words, round by round."""

from collections.abc import Iterator, Mapping, Sequence

from arena.errors import ArenaError
from arena.game import Bid, PlacedBid, Rules
from arena.intake.bots import name_key
from arena.intake.check.quoting import last_lines, set_off
from arena.referee.block import Conditions
from arena.referee.prints import GamePrints, MovePrints, Printed
from arena.referee.records import Fault, Round
from arena.report.formats import same_width
from arena.report.game_view import GameView, RoundView
from arena.report.turn_examples import examples_in
from arena.store.games import PlayedGame
from arena.text import listing, plural

_LINES_A_MOVE = 40


def render_replay(
    game: PlayedGame,
    rules: Rules,
    log_of: tuple[int, GamePrints] | None = None,
    *,
    only_round: int | None = None,
    examples_of: tuple[int, Conditions] | None = None,
) -> str:
    """Tell a whole game, or only the round with this number, which counts from 1.

    `log_of` is a seat and what its bot printed. `examples_of` is a seat whose turns are also written as Python, and the
    conditions that it played under.
    """
    numbers = _rounds_to_tell(game, only_round)
    seats = ", ".join(f"{name} (seat {seat})" for seat, name in enumerate(game.bots))
    lines = [
        f"Game {game.id}: {seats}. Deal {game.deal}, leg {game.leg}.",
        "Odds are those that the player could work out from its own dice.",
    ]
    if examples_of:
        lines.append(_about_the_examples(game, numbers, *examples_of))
    seat, prints = log_of or (0, GamePrints())
    if log_of:
        lines += _about_the_prints(game.bots[seat], prints)
    first_words = _quoted(prints.at_start)
    if first_words and 0 in numbers:
        lines += ["", f"Before this game, {game.bots[seat]} printed:", *first_words]
    view = GameView(rules, game.bots)
    told = [view.add(played) for played in game.rounds]
    for number in numbers:
        played = game.rounds[number]
        beside = {move.bids_before: _beside(move, played) for move in prints.moves if move.round == number}
        if examples_of:
            for bids_before, example in examples_in(played, *examples_of).items():
                beside.setdefault(bids_before, []).append(f"  {example}")
        of_the_round = _tell_round(told[number], game.bots, rules, beside)
        lines += ["", f"Round {number + 1}", *(f"  {line}" for line in of_the_round)]
    last_words = _quoted(prints.at_end)
    if last_words and len(game.rounds) - 1 in numbers:
        lines += ["", f"After its last move, {game.bots[seat]} printed:", *last_words]
    if only_round is None:
        lines += ["", _places(game)]
    return "\n".join(lines)


def _rounds_to_tell(game: PlayedGame, only_round: int | None) -> range:
    """Give the rounds' positions, from 0."""
    if only_round is None:
        return range(len(game.rounds))
    if not 1 <= only_round <= len(game.rounds):
        raise ArenaError(f"there is no round {only_round}; game {game.id} has {plural(len(game.rounds), 'round')}")
    return range(only_round - 1, only_round)


def _places(game: PlayedGame) -> str:
    if max(game.places) == 1:
        return "No bot could play: not rated."
    order = sorted(zip(game.places, game.bots, strict=True))
    return "Places: " + ", ".join(f"{place}. {name}" for place, name in order)


def _about_the_examples(game: PlayedGame, numbers: range, seat: int, conditions: Conditions) -> str:
    name = game.bots[seat]
    if not any(examples_in(game.rounds[number], seat, conditions) for number in numbers):
        return f"{name} had no turn here, so there is no example."
    return f"Under each move of {name} is its turn, for a test that starts: from arena.sdk import Rules, Turn"


def find_seat(game: PlayedGame, number_or_name: str) -> int:
    for labels in [str(seat) for seat in range(len(game.bots))], list(map(name_key, game.bots)):
        if name_key(number_or_name) in labels:
            return labels.index(name_key(number_or_name))
    seats = listing([f"{seat} ({name})" for seat, name in enumerate(game.bots)])
    raise ArenaError(f"there is no seat '{number_or_name}'; this game's seats are {seats}")


def bid_words(bid: Bid | PlacedBid) -> str:
    return f"{bid.quantity} x {bid.face}"


def _about_the_prints(name: str, prints: GamePrints) -> Iterator[str]:
    if prints.had_forfeited:
        yield f"{name} had forfeited the leg, so it didn't run in this game. For the cause, see an earlier one."
        return
    after = f", after the {plural(prints.earlier_games, 'game')} that it had played since it started"
    yield f"{name} was run again{after * bool(prints.earlier_games)}. Under each move is what it printed first."
    differences = sum(move.differs for move in prints.moves)
    if differences or prints.earlier_differences:
        earlier = f", and {prints.earlier_differences:,} in the earlier games" * bool(prints.earlier_differences)
        yield (
            f"{plural(differences, 'move')} came out otherwise in this game{earlier}, so these prints may not be "
            "what it thought then. Does it go by the clock, or use randomness that isn't seeded from hello?"
        )
    if fault := prints.stopped_by:
        yield f"This time it faulted ({fault.kind}: {fault.detail}), so its later moves have no prints."
    elif prints.starts_now:
        yield "Its start came out otherwise: this time it was ready."
    elif not any(map(_quoted, [prints.at_start, prints.at_end, *(move.printed for move in prints.moves)])):
        yield "It printed nothing in this game. Its log is its stderr, where the Python SDK also sends `print`."


def _beside(move: MovePrints, played: Round) -> list[str]:
    answer = move.answer
    if isinstance(answer, Fault):
        did = f"faulted ({answer.kind}: {answer.detail})"
    elif isinstance(answer, Bid):
        did = f"bid {bid_words(answer)}"
    else:
        did = "challenged" if answer == "challenge" else "said spot on"
    if move.differs:
        return [*_quoted(move.printed), f"  This move came out otherwise: this time it {did}."]
    was_illegal = move.bids_before == len(played.bids) and played.faults and not isinstance(answer, Fault)
    return [*_quoted(move.printed), *([f"  It {did}."] if was_illegal else [])]


def _quoted(printed: Printed) -> list[str]:
    lines = last_lines(printed.text, _LINES_A_MOVE + 1)
    is_cut = printed.left_out or len(lines) > _LINES_A_MOVE
    return [*["  (It printed more, which is left out.)"] * bool(is_cut), *set_off(lines[-_LINES_A_MOVE:])]


def _tell_round(told: RoundView, names: Sequence[str], rules: Rules, beside: Mapping[int, list[str]]) -> Iterator[str]:
    """Lay out a round, with each rule where it first matters.

    `beside` holds lines to put under a move, by the number of bids before it.
    """
    padded = same_width(names)
    roll, *moves, reveal = told.steps
    said = set(roll.rules)
    yield from roll.rules
    for name, hand in zip(padded, told.hands, strict=True):
        if hand:
            yield f"{name}  holds {' '.join(map(str, hand))}"
    if rules.is_extended and told.opening:
        yield told.opening
    for position, move in enumerate(moves):
        assert move.seat is not None
        odds = move.odds[move.seat]
        if move.kind == "bid":
            yield f"{padded[move.seat]}  bids {bid_words(told.bids[position]):<7} {odds:>4} likely, and {move.truth}"
        else:
            calls = "challenges" if told.call_name == "Challenge" else f"says {told.call_name.lower()}"
            yield f"{padded[move.seat]}  {calls:<12} {odds:>4} to be right"
        yield from beside.get(position, [])
        yield from (rule for rule in move.rules if rule not in said)
        said.update(move.rules)
    yield from reveal.sentence.split("\n")
    if not told.call_name:  # A fault is no move, so what the bot printed before it comes here.
        yield from beside.get(len(told.bids), [])
    yield from (rule for rule in reveal.rules if rule not in said)
