"""Checks stored results against the seed and the rules."""

from collections.abc import Callable, Iterator

from arena.game.dice import Dealer
from arena.referee.block import BLOCK_DEALS, game_id
from arena.referee.records import Record
from arena.referee.rerun import rerun_leg
from arena.schedule.schedule import Schedule
from arena.store.bracket import read_bracket
from arena.store.reader import Store, StoredBlock
from arena.store.tallies import as_in_format, pack_tally


class Discrepancy(Exception):
    """The first thing found that isn't as it should be."""


def verify_results(store: Store, schedule: Schedule, on_progress: Callable[[int], object]) -> int:
    """Referee every stored game again, counted or not, on freshly derived dice. Returns how many there are."""
    games = 0
    store.database.require_intact()
    store.secret_seed()
    store.history()
    store.finals()
    store.register_id()
    store.pins()
    _verify_identities(store, schedule)
    for stored in store.all_blocks():
        verify_block(store, stored)
        games += stored.block.games
        on_progress(stored.block.games)
    _verify_playoffs(store)
    return games


def _verify_playoffs(store: Store) -> None:
    """A playoff's games are checked like any others. Here, each must also be one that its bracket calls for."""
    for playoff in store.playoffs():
        # Listed before the bracket is read, since a playoff that is under way adds more.
        played = [each for each in store.all_blocks() if each.block.conditions.seed == playoff.conditions.seed]
        in_bracket = {each.row for ties in read_bracket(store, playoff).rounds for tie in ties for each in tie.blocks}
        for stored in played:
            if stored.row not in in_bracket:
                raise Discrepancy(f"playoff {playoff.number} holds {stored.block}, which its other games don't lead to")


def _verify_identities(store: Store, schedule: Schedule) -> None:
    for name, versions in store.versions().items():
        for version in versions:
            if not store.is_erased(version.hash) and store.program(version.hash).content_hash() != version.hash:
                raise Discrepancy(f"the stored source of {name}, version {version.number}, doesn't match its hash")
    for match in schedule.matches:
        if (block := schedule.block(match, 0, 1)).match != match.id:
            raise Discrepancy(f"the schedule counts other games for {' v '.join(bot.name for bot in block.bots)}")


def verify_block(store: Store, stored: StoredBlock) -> None:
    block = stored.block
    if block.match != stored.match:
        raise Discrepancy(f"the seed, rules, limits or bots stored for {block} are not those that it was played with")
    records = store.records(stored)
    if not 1 <= block.size <= BLOCK_DEALS or len(records) != block.games:
        raise Discrepancy(f"{block} holds {len(records)} games instead of {block.games}")
    if first := min(_first_difference_in_each_leg(stored, records), default=None):
        deal, leg, difference = first
        names = " v ".join(block.bots[bot].name for bot in block.seatings[leg])
        raise Discrepancy(f"game {game_id(stored.match, deal, leg)} ({names}, deal {deal}, leg {leg}): {difference}")
    store.notes(stored)
    tally = pack_tally(block, records)
    if store.stored_tally(stored) != as_in_format(store.database.version, tally, block.seats):
        raise Discrepancy(f"the tally of {block}, which the standings are made from, doesn't match its games")


def _first_difference_in_each_leg(stored: StoredBlock, records: list[Record]) -> Iterator[tuple[int, int, str]]:
    dealer = Dealer(stored.block.key, stored.block.seats)
    for leg in range(stored.block.seats):
        for record, again, _ in rerun_leg(stored.block, leg, records, dealer):
            if record != again:
                yield again.deal, leg, _difference(record, again)
                break


def _difference(stored: Record, again: Record) -> str:
    for number, (ours, theirs) in enumerate(zip(stored.rounds, again.rounds, strict=False), 1):
        if ours.hands != theirs.hands:
            return f"round {number} has the hands {ours.hands}, and the seed gives {theirs.hands}"
        if theirs.faults and not ours.faults:
            return f"round {number} can't have gone as stored: {theirs.faults[0].detail}"
        for field in ours.__struct_fields__:
            if (was := getattr(ours, field)) != (should_be := getattr(theirs, field)):
                return f"round {number} has {field} {was}, and the rules give {should_be}"
    if len(stored.rounds) != len(again.rounds):
        return f"it has {len(stored.rounds)} rounds, and the rules give {len(again.rounds)}"
    if stored.places != again.places:
        return f"it has the places {stored.places}, and the rules give {again.places}"
    return f"it is stored as deal {stored.deal}, leg {stored.leg}"
