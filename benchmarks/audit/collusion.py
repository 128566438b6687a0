"""Plays whole classes, honest ones and ones with pacts, on the arena's own tables, seatings and dice."""

import random
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

from arena.audit.collusion import Partners, find_collusion
from arena.audit.favours import Favours
from arena.cores import available_cores
from arena.game import Bid, Game, Rules
from arena.game.dice import Dealer
from arena.game.seating import version_for
from arena.referee.block import Block, Conditions, Identity, Limits, block_sizes
from arena.referee.records import Round
from arena.schedule.sampling import sample_tables
from arena.store.games import PlayedGame
from benchmarks.audit.students import PACTS, Pact, Student

_RULES = Rules(dice=3)


class Class(NamedTuple):
    seed: int = 0
    pacts: tuple[Pact, ...] = ()
    bots: int = 30
    seats: int = 3
    matches_per_bot: int = 8
    deals: int = 134  # 400 games a match


# With the number of honest classes, and of those with pacts.
_TRIALS = [
    (Class(bots=5, matches_per_bot=6), 40, 20),
    (Class(), 40, 8),
    (Class(seats=4, matches_per_bot=4, deals=100), 10, 4),
]


def main() -> None:
    with ProcessPoolExecutor(available_cores()) as pool:
        for kind, honest, planted in _TRIALS:
            classes = [
                kind._replace(seed=1000 + n, pacts=_pacts(kind, n) * (n < planted)) for n in range(planted + honest)
            ]
            results = list(pool.map(audit_class, classes))
            found = Counter((pact, pair in flagged) for pacts, flagged in results for pair, pact in pacts.items())
            alarms = sum(bool(flagged) for _, flagged in results[planted:])
            print(f"{kind.bots} bots at {kind.seats} seats: {alarms} of {honest} honest classes flagged")
            for pact in PACTS:
                print(f"  {pact}: {found[pact, True]} of {found[pact, True] + found[pact, False]} found")
            print(f"  innocent pairs flagged beside them: {sum(len(f - p.keys()) for p, f in results[:planted])}")


def _pacts(kind: Class, number: int) -> tuple[Pact, ...]:
    return PACTS if kind.bots >= 30 else (PACTS[number % len(PACTS)],)


def audit_class(setting: Class) -> tuple[dict[Partners, Pact], set[Partners]]:
    pacts, favours = play_class(setting)
    return pacts, set(find_collusion(favours))


def play_class(setting: Class) -> tuple[dict[Partners, Pact], Favours]:
    luck = random.Random(setting.seed)
    styles = {f"{number:02}": luck.getrandbits(32) for number in range(setting.bots)}
    tables = sample_tables(setting.bots, setting.seats, setting.matches_per_bot, [], setting.seed)
    pacts = dict(zip(_pairs_that_meet(tables, luck), setting.pacts, strict=False))
    conditions = Conditions(str(setting.seed), _RULES, Limits(), True, version_for(setting.seats))
    favours = Favours(_RULES)
    for table in tables:
        for number, size in block_sizes(setting.deals):
            block = Block(conditions, tuple(Identity(f"{bot:02}", "") for bot in table), number, size)
            dealer = Dealer(block.key, block.seats)
            for leg, order in enumerate(block.seatings):
                names = [block.bots[bot].name for bot in order]
                students = [Student(styles[name], luck.getrandbits(32)) for name in names]
                _make_pacts(pacts, names, students)
                for deal in block.deals:
                    game = PlayedGame("", names, deal, leg, list(_play(students, dealer, deal)), [])
                    favours.add(game, (block.match, number, leg))
    return pacts, favours


def _pairs_that_meet(tables: list[tuple[int, ...]], luck: random.Random) -> Iterator[Partners]:
    taken: set[int] = set()
    for table in luck.sample(tables, len(tables)):
        if taken.isdisjoint(pair := sorted(luck.sample(table, 2))):
            taken.update(pair)
            yield f"{pair[0]:02}", f"{pair[1]:02}"


def _make_pacts(pacts: dict[Partners, Pact], names: list[str], students: list[Student]) -> None:
    for pair, pact in pacts.items():
        if set(pair) <= set(names):
            first, second = map(names.index, pair)
            students[first].pact, students[first].friend = pact, second
            if pact not in ("spare one way", "feed"):
                students[second].pact, students[second].friend = pact, first


def _play(students: list[Student], dealer: Dealer, deal: int) -> Iterator[Round]:
    game = Game([_RULES.dice] * len(students), _RULES, deal % len(students))
    while not game.over:
        hands, bids = dealer.hands(deal, game.round, game.counts), game.bids
        while isinstance(move := students[game.turn].move(game, hands[game.turn]), Bid):
            game.bid(*move)
        played = Round(hands, bids, *(game.challenge(hands) if move == "challenge" else game.spot_on(hands)))
        for student in students:
            student.learn(played, game)
        yield played
    for student in students:
        student.games += 1
