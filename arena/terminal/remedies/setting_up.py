"""Words the remedies for a machine or a league that isn't set up."""

from arena.config.paths import LayOutALeague
from arena.errors import ExamineTheMachine
from arena.terminal.remedies.words import as_command


@as_command.register
def _examine_the_machine(_: ExamineTheMachine) -> str:
    return "`arena doctor` says more."


@as_command.register
def _lay_out_a_league(_: LayOutALeague) -> str:
    return "`arena init` lays out a new league."
