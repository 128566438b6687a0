"""Who plays: the tournament file's bots and the submitted ones, each with its key."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import replace

from arena.config.tournament import Tournament
from arena.errors import ArenaError, TooFewBots
from arena.intake.bots import Bot, load_bot, name_key
from arena.intake.listed import MAX_BOTS, listed_bots, real_path
from arena.register.folder import SubmittedFolder, describe_stranded
from arena.register.names import add_entry, key_for, keys_in_use
from arena.register.opening import has_register, open_register
from arena.register.records import Role
from arena.register.register import Register
from arena.register.versions import changing
from arena.store.house_bots import as_pinned, is_house_bot
from arena.text import plural

MAX_LINEUP_BYTES = 1 << 30


def load_lineup(tournament: Tournament, *, plays_here: bool = True) -> list[Bot]:
    """Snapshots of all the bots, sorted by key. Unless they play on a cluster, their runtimes must be installed."""
    lineup: dict[str, Bot] = {}
    size = 0

    def add(bot: Bot) -> None:
        nonlocal size
        if earlier := lineup.get(name_key(bot.name)):
            raise ArenaError(
                f"two bots are named '{bot.name}': {earlier.origin} and {bot.origin}; "
                "rename one, or list it as {name: NEW, path: PATH}"
            )
        if plays_here:
            bot.require_runtime()
        lineup[name_key(bot.name)] = bot
        size += sum(len(file.data) for file in bot.program.files)
        refuse_crowded(tournament, len(lineup), size)

    if has_register(tournament.paths):
        with open_register(tournament.paths) as register, roll_call(register, tournament, add) as listed:
            lineup |= {name_key(bot.name): bot for bot in listed}
    else:  # Then nothing has been renamed, and a league of listed bots needs none.
        for bot in listed_bots(tournament):
            add(bot)
        with (folder := SubmittedFolder(tournament.paths.submitted)).locked():
            for path in folder.paths():
                add(load_bot(path))
    if len(lineup) < tournament.seats:
        stranded = describe_stranded(tournament.paths)
        raise TooFewBots(
            f"{tournament.paths.file}: a table has {tournament.seats} seats, and the league has only "
            f"{plural(len(lineup), 'bot')}; add more, such as house:threshold{stranded and '. '}{stranded}"
        )
    _refuse_holding_rivals(list(lineup.values()))
    return sorted(as_pinned(lineup.values(), tournament), key=lambda bot: bot.identity.key)


@contextlib.contextmanager
def roll_call(
    register: Register, tournament: Tournament, each_bot: Callable[[Bot], None] | None = None, *, create: bool = False
) -> Iterator[list[Bot]]:
    """A change to a register that knows every bot in the league as it is now. It gives the listed ones."""
    listed = []
    for bot in listed_bots(tournament):
        listed.append((bot, _role_of(bot)))
        if each_bot:
            each_bot(bot)
    with changing(register, create=create, each_bot=each_bot):
        yield _note_listed(register, listed)


def _note_listed(register: Register, listed: list[tuple[Bot, Role]]) -> list[Bot]:
    entries = {name_key(each.name): each for each in register.entries()}
    names = {name_key(bot.name) for bot, _ in listed}
    for folded, entry in entries.items():
        if entry.role in ("listed", "house") and folded not in names:
            register.update("entries", entry.id, role="entered")
            if not (entry.people or entry.versions):
                register.query("DELETE FROM entries WHERE id = ?", entry.id)
    keys, keyed = keys_in_use(register), []
    for bot, role in listed:
        known = entries.get(name_key(bot.name)) or register.entry_named(bot.name)
        key = key_for(known, bot.name, keys)
        key = bot.name if name_key(key) == name_key(bot.name) else key  # The file says how it is spelt.
        if not known or (known.name, known.key, known.role) != (bot.name, key, role):
            row = known.id if known else add_entry(register, bot.name)
            register.update("entries", row, name=bot.name, key=key, role=role)
        keys.add(name_key(key))
        keyed.append(replace(bot, key=key))
    return keyed


def _role_of(bot: Bot) -> Role:
    return "house" if is_house_bot(bot) else "listed"


def refuse_crowded(tournament: Tournament, bots: int, size: int) -> None:
    if bots > MAX_BOTS or size > MAX_LINEUP_BYTES:
        raise ArenaError(
            f"{tournament.paths.file}: a league holds at most {MAX_BOTS:,} bots, of 1 GB in all; "
            "withdraw some, or split it into two leagues"
        )


def _refuse_holding_rivals(bots: list[Bot]) -> None:
    places = {real_path(bot.path): bot for bot in bots if bot.path}
    for place, rival in places.items():
        if holder := next((places[folder] for folder in place.parents if folder in places), None):
            raise ArenaError(
                f"as a bot, the folder {holder.origin} could read its rival {rival.origin}; move one of them"
            )
