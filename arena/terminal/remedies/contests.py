"""The words for the remedies of the results, of play and of contests."""

from arena.contests.remedies import (
    AddWorkToFinal,
    ChooseOneSeed,
    FinishTheFinal,
    GoOnAsItBegan,
    GradeThatFinal,
    LimitTheTime,
    PlayAnotherFinal,
    PlayFirstFinal,
    StartAnotherPlayoff,
)
from arena.engine.remedies import GoOn
from arena.store.remedies import ListGames, RunFirst
from arena.terminal.commands import command_on
from arena.terminal.remedies.words import as_command, league_command
from arena.text import for_a_shell


@as_command.register
def _run_first(remedy: RunFirst) -> str:
    return f"You need to run it first: {command_on(remedy.paths, 'run')}"


@as_command.register
def _list_games(remedy: ListGames) -> str:
    return "`arena stats` and `arena export` list the ids of games."


@as_command.register
def _go_on(remedy: GoOn) -> str:
    return "Run the same command to go on."


@as_command.register
def _choose_one_seed(remedy: ChooseOneSeed) -> str:
    return "--reseed can't go with --seed or a seed: key, so remove one of them."


@as_command.register
def _go_on_as_it_began(remedy: GoOnAsItBegan) -> str:
    if remedy.sandboxed:
        return "It began without --no-sandbox, so leave that out."
    return "It began with --no-sandbox, so add that."


@as_command.register
def _play_first_final(remedy: PlayFirstFinal) -> str:
    return "To play its first final, leave out --only."


@as_command.register
def _play_another_final(remedy: PlayAnotherFinal) -> str:
    return f"To play another final, on new dice: {league_command('final --new')}"


@as_command.register
def _add_work_to_final(remedy: AddWorkToFinal) -> str:
    if remedy.who:
        return f"To let it play against the same field: {league_command('final')} --only {for_a_shell(remedy.who)}"
    return "To add such work afterwards, use --only WHO."


@as_command.register
def _start_another_playoff(remedy: StartAnotherPlayoff) -> str:
    return "To start another playoff on new dice, add --new. This one stays stored."


@as_command.register
def _finish_the_final(_: FinishTheFinal) -> str:
    return f"To finish it: {league_command('final')}"


@as_command.register
def _grade_that_final(remedy: GradeThatFinal) -> str:
    return f"For the marks of that final, under its own deadline: {league_command(f'grades --final {remedy.number}')}"


@as_command.register
def _limit_the_time(_: LimitTheTime) -> str:
    return "To stop after a while and go on later, add --max-time, as in --max-time 1h."
