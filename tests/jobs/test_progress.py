"""How far a job has come, from its events."""

from arena.events import BlockFinished, Counted, PlayStarted, Progressed
from arena.jobs.progress import Progress


def test_a_later_stage_adds_its_games_to_those_that_were_played():
    progress = Progress()
    for event in Counted("submissions checked", 3, 3), PlayStarted(40, at_most=False), BlockFinished(40, []):
        progress.follow(event)
    assert (progress.done, progress.total, progress.what) == (40, 40, "games played")

    progress.follow(PlayStarted(20, at_most=False))
    progress.follow(Progressed(5, 12.0, [], [], ""))
    assert (progress.done, progress.total, progress.seconds_left) == (45, 60, 12.0)
