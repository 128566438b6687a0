"""Who plays: the tournament file's bots and the submitted ones, each with its key."""

from collections.abc import Iterator
from dataclasses import replace

from arena.config.tournament import Tournament
from arena.errors import ArenaError, TooFewBots
from arena.intake.bots import Bot, name_key
from arena.intake.listed import MAX_BOTS, listed_bots, real_path
from arena.league.opened import OpenLeague
from arena.register.change import Change
from arena.register.ledger.facts import BotsListed, ListedBot
from arena.register.ledger.ledger import Ledger
from arena.register.names import file_name_for, free_key
from arena.store.house_bots import as_pinned, is_house_bot
from arena.store.reader import Store, Version, has_results
from arena.text import plural

MAX_LINEUP_BYTES = 1 << 30


def load_lineup(league: OpenLeague, *, plays_here: bool = True) -> list[Bot]:
    """Snapshot all the bots, sorted by key. Unless they play on a cluster, their runtimes must be installed."""
    tournament = league.tournament
    lineup = _Lineup(tournament, plays_here)
    for bot in listed_bots(tournament):
        lineup.add(bot)
    listed = list(lineup.bots.values())
    _refuse_holding_rivals(listed)
    if league.paths.submitted.exists() or league.paths.results.exists():  # Otherwise nothing can have been handed in.
        for problem in league.look_in_the_folder():
            raise problem
        with league.changing("run") as change:
            listed = note_listed(change, listed)
        for bot in _submitted_bots(league):
            lineup.add(bot)
    if len(lineup.bots) < tournament.seats:
        notes = league.notes_on_the_folder()
        shortage = (
            f"{tournament.paths.file}: a table has {tournament.seats} seats, and the league has only "
            f"{plural(len(lineup.bots), 'bot')}; add more, such as house:threshold"
        )
        message = ". ".join([shortage, *(note.message for note in notes)])
        raise TooFewBots(message, *(remedy for note in notes for remedy in note.remedies))
    bots = lineup.bots | {name_key(bot.name): bot for bot in as_they_have_played(league, listed)}
    return sorted(bots.values(), key=lambda bot: bot.identity.key)


def note_listed(change: Change, listed: list[Bot]) -> list[Bot]:
    """Record which bots the tournament file lists, so that marking needs none of their files. Gives each its key."""
    keyed = with_keys(change.ledger, listed)
    if set(as_listed(keyed)) != set(change.ledger.listed_bots):
        change.add(BotsListed(bots=as_listed(keyed)))
    return keyed


def with_keys(ledger: Ledger, listed: list[Bot]) -> list[Bot]:
    return [replace(bot, key=_key_of_listed(ledger, bot.name)) for bot in listed]


def as_listed(keyed: list[Bot]) -> tuple[ListedBot, ...]:
    return tuple(ListedBot(bot.name, bot.identity.key, is_house_bot(bot)) for bot in keyed)


def as_they_have_played(league: OpenLeague, listed: list[Bot]) -> list[Bot]:
    """Let a listed bot be its stored version where only Arena's release, or its run bits, would make it another."""
    if not has_results(league.paths.results):
        return listed
    with Store(league.paths.results, league.labels()) as store:
        played = store.versions()
        pinned = as_pinned(listed, league.tournament.rules, store)
        return [_with_stored_run_bits(bot, played.get(name_key(bot.name), []), store) for bot in pinned]


def refuse_crowded(tournament: Tournament, bots: int, size: int) -> None:
    if bots > MAX_BOTS or size > MAX_LINEUP_BYTES:
        raise ArenaError(
            f"{tournament.paths.file}: a league holds at most {MAX_BOTS:,} bots, of 1 GB in all; "
            "withdraw some, or split it into two leagues"
        )


class _Lineup:
    """It refuses each bot as it comes, so that too many are never all read."""

    def __init__(self, tournament: Tournament, plays_here: bool) -> None:
        self._tournament = tournament
        self._plays_here = plays_here
        self._size = 0
        self.bots: dict[str, Bot] = {}  # by `name_key`

    def add(self, bot: Bot) -> None:
        namesake = self.bots.get(name_key(bot.name))
        if namesake:
            raise ArenaError(
                f"two bots are named '{bot.name}': {namesake.origin} and {bot.origin}; "
                "rename one, or list it as {name: NEW, path: PATH}"
            )
        if self._plays_here:
            bot.require_runtime()
        self.bots[name_key(bot.name)] = bot
        self._size += bot.program.size
        refuse_crowded(self._tournament, len(self.bots), self._size)


def _submitted_bots(league: OpenLeague) -> Iterator[Bot]:
    ledger = league.ledger()
    for entry in ledger.entries():
        playing = ledger.work(entry, league.terms).playing
        program = league.program_of(playing)
        if program:
            shown_at = league.paths.submitted / file_name_for(program, entry.name)
            yield Bot(entry.name, program, str(shown_at), shown_at, entry.key)


def _key_of_listed(ledger: Ledger, name: str) -> str:
    """A listed bot takes over the key of an entry of its name, and keeps clear of every other entry's."""
    for bot in ledger.listed_bots:
        if name_key(bot.name) == name_key(name):
            return name if name_key(bot.key) == name_key(name) else bot.key  # The file says how it is spelt.
    others = [entry for entry in ledger.all_entries.values() if name_key(entry.name) != name_key(name)]
    return free_key(name, {name_key(entry.key) for entry in others if entry.key})


def _with_stored_run_bits(bot: Bot, played: list[Version], store: Store) -> Bot:
    """A copy from a stick sets every run bit, and a bot's hash depends on them."""
    hashes = [version.hash for version in played]
    if bot.path is None or bot.identity.hash in hashes:
        return bot
    contents = [(file.path, file.data) for file in bot.program.files]
    for content_hash in reversed(hashes):
        stored = store.program(content_hash) if store.has_source(content_hash) else None
        is_alike = stored and (stored.is_folder, stored.params) == (bot.program.is_folder, bot.program.params)
        if stored and is_alike and [(file.path, file.data) for file in stored.files] == contents:
            return replace(bot, program=stored)
    return bot


def _refuse_holding_rivals(bots: list[Bot]) -> None:
    places = {real_path(bot.path): bot for bot in bots if bot.path}
    for place, rival in places.items():
        holder = next((places[folder] for folder in place.parents if folder in places), None)
        if holder:
            raise ArenaError(
                f"as a bot, the folder {holder.origin} could read its rival {rival.origin}; move one of them"
            )
