"""Inviting twice replaces no token, a name that is nobody's makes no student, and advice fits a served league."""

import pytest

from tests.commands import command, refusal, write
from tests.register.helpers import ROSTER, work
from tests.support import bot_of_token
from tests.web.helpers import serving

CLASS = "name,id,email\nIvy Jones,1001,ivy@example.org\nBo Chen,1002,bo@example.org\n"


def test_inviting_a_class_again_adds_only_the_newcomers(course):
    first = course.invite()
    second = course.invite(ROSTER + "Di Eng,1004,di@example.org,Dune\n")
    assert list(second) == ["1004"]
    assert all(bot_of_token(course.file, token) for token in first.values())
    assert course.invite(ROSTER, "--new-only") == {}

    third = course.invite(ROSTER, "--replace")
    assert third.keys() == first.keys()
    assert not any(bot_of_token(course.file, token) for token in first.values())
    assert bot_of_token(course.file, second["1004"]) == "Dune"


@pytest.mark.parametrize("words", [["Fjord", "--replace"], ["--new-only", "--replace"], ["--add"]])
def test_options_that_contradict_each_other_are_refused(course, words):
    roster = [] if "Fjord" in words else ["--roster", course.roster(ROSTER)]
    assert words[-1] in refusal("invite", course.file, *roster, *words)


def test_a_token_and_work_go_to_whoever_is_named(course):
    course.sync(CLASS)
    bot = next(iter(course.entries()))
    for who in "Jones, Ivy", "ivy jones", "1001", "IVY@example.org", bot.lower():
        assert bot_of_token(course.file, command("invite", course.file, who).stdout.strip()) == bot
        course.submit(who, who)
        assert course.playing() == {f"{bot}.py": work(who)}
    assert len(course.entries()) == 2


def test_a_name_that_fits_nobody_is_refused_with_the_nearest(course):
    course.sync(CLASS)
    for typo in "Ivy Jonse", "Jnoes, Ivy", "ivy@exmaple.org", "Ivy":
        for said in refusal("invite", course.file, typo), course.submit(typo, 1, status=2).stderr:
            assert "the nearest: Ivy Jones (1001)" in said and "--add" in said
    assert "entrants list" in refusal("invite", course.file, "Rusty")
    assert "Ivy Jones" in refusal("submit", write(course.inbox / "ivy_jonse.py", work(1)), "--to", course.file)
    assert len(course.entries()) == 2

    command("invite", course.file, "Rusty", "--add")
    course.submit("Rusty", 1)
    said = command("submit", write(course.inbox / "reference.py", work(2)), "--to", course.file).stderr
    assert "counts for no student" in said
    assert list(course.entries())[2:] == ["Rusty", "reference"]


def test_a_bot_that_has_a_students_name_does_not_take_their_work(course):
    course.sync(CLASS)
    course.entrants("rename", "1002", "Ivy Jones")
    assert "fits several" in course.submit("Ivy Jones", 1, status=2).stderr


def test_with_no_class_list_names_that_are_alike_are_different_bots(course):
    for name in "Bot A", "A Bot", "bot_a":
        command("invite", course.file, name)
    assert len(course.entries()) == 3


def test_while_the_league_is_served_no_command_advises_a_run(course):
    def advice(mark):
        download = write(course.inbox / f"download{mark}" / "Lantern.py", work(mark)).parent
        return [
            course.submit("Fjord", mark).stderr,
            command("import", download, "--to", course.file).stderr,
            command("entrants", "drop", course.file, "Fjord").stderr,
            command("entrants", "drop", course.file, "Fjord", "--undo").stderr,
        ]

    course.sync()
    with serving(course.league):
        assert all("are being played" in said and "arena run" not in said for said in advice(1))
    assert all("arena run" in said and "being played" not in said for said in advice(2))
