"""The buttons and links for the remedies of imports, finals and playoffs.

`ChooseOneSeed` has none, since no form takes a seed. Nor has `LimitTheTime`, since every job has a button to stop it.
"""

from arena.contests.remedies import (
    AddWorkToFinal,
    FinishTheFinal,
    GoOnAsItBegan,
    PlayAnotherFinal,
    PlayFirstFinal,
    StartAnotherPlayoff,
)
from arena.course.people.remedies import PlayTheFinalFirst
from arena.course.remedies import CheckWork, CreditTheWork, FinishTheImport, ImportLate, UpdateStandings
from arena.engine.remedies import GoOn
from arena.web.server.console.steps import Step, as_step


@as_step.register
def _play_the_first_final(_: PlayFirstFinal | PlayTheFinalFirst) -> Step:
    return Step("Go to the final", "console/final.html")


@as_step.register
def _play_another_final(_: PlayAnotherFinal) -> Step:
    return Step("Play another final", "console/final/start", {"new": "yes"})


@as_step.register
def _finish_the_final(_: FinishTheFinal | GoOn) -> Step:
    return Step("Go on with the final", "console/final/start", {})


@as_step.register
def _add_work_to_final(remedy: AddWorkToFinal) -> Step:
    if remedy.who:
        return Step(f"Let {remedy.who} play against the same field", "console/final/add", {"who": remedy.who})
    return Step("Later work can be added afterwards", "console/final.html#later")


@as_step.register
def _go_on_as_it_began(_: GoOnAsItBegan) -> Step:
    """A server never leaves the sandbox, so it can only start anew."""
    return Step("See how to play another", "console/final.html#another")


@as_step.register
def _start_another_playoff(_: StartAnotherPlayoff) -> Step:
    return Step("Start another playoff", "console/playoff.html#another")


@as_step.register
def _import_late(_: ImportLate) -> Step:
    return Step("Say how work of unknown time counts", "console/import.html#undated")


@as_step.register
def _finish_the_import(_: FinishTheImport) -> Step:
    return Step("See the import", "console/import.html")


@as_step.register
def _credit_the_work(_: CreditTheWork) -> Step:
    return Step("Say whose work it is", "console/import.html")


@as_step.register
def _check_work(_: CheckWork) -> Step:
    return Step("Check it now", "console/import/check", {})


@as_step.register
def _update_standings(_: UpdateStandings) -> Step:
    return Step("Play what is unplayed", "console/final/standings", {})
