"""Games between bots and a person at the terminal."""

import contextlib

from arena.cli.play.narrator import how_to_play
from arena.cli.play.person import PersonSeat
from arena.cli.play.terminal import Terminal
from arena.config.tournament import Tournament
from arena.errors import ArenaError
from arena.game.rules import MAX_SEATS, Rules
from arena.human.games import PERSON, PersonLeft, games, names_by_seat
from arena.intake.bots import Bot
from arena.intake.check.incidents import describe_incident
from arena.intake.preparation import prepare_play
from arena.sandbox.host import Host
from arena.text import listing, plural


def play_against(
    bots: list[Bot],
    terminal: Terminal,
    *,
    league: Tournament | None,
    rules: Rules | None,
    seed: str | None,
    show_hints: bool,
    sandboxed: bool,
) -> None:
    if len(bots) >= MAX_SEATS:
        raise ArenaError(f"a table has at most {MAX_SEATS} seats, so name at most {MAX_SEATS - 1} bots")
    conditions, programs = prepare_play(bots, league, sandboxed=sandboxed, seed=seed, rules=rules)
    names = names_by_seat(bots)
    person = PersonSeat(terminal, names, show_hints=show_hints)
    terminal.say(f"You play {listing(names[1:])}. New to the game? Try arena play --tutorial\n")
    terminal.say(how_to_play(conditions.rules))
    won: list[bool] = []
    with Host(sandboxed=sandboxed) as host, contextlib.suppress(PersonLeft):
        for game, incidents in games(person, bots, programs, conditions, host):
            for bot, incident in incidents:
                terminal.say(f"\nWhy {bot.name} faulted:\n{describe_incident(incident, bot.program)}\n")
            won.append(game.places[PERSON] == 1)
            if not _wants_another(terminal):
                break
    terminal.say(f"You won {sum(won)} of {plural(len(won), 'game')}." if won else "You left the table.")


def _wants_another(terminal: Terminal) -> bool:
    while (answer := terminal.ask("Another game? [Y/n]")) not in ("", "y", "yes", "n", "no"):
        pass
    return not answer.startswith("n")
