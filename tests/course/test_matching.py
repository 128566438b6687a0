"""Who is meant by a row of a class list or a gradebook, by a sender, and by a typed text."""

import itertools

import pytest

from arena.course.people.details import Details, is_named_in
from arena.course.people.matching import match_class_list, match_gradebook, match_senders, who_fits
from arena.course.people.sender import Sender
from arena.errors import ArenaError

NEAR_NAMESAKES = [("राम वर्मा", "रमा वर्मा"), ("Hùng Trần", "Hưng Trần"), ("Wei Lin", "Lin Wei"), ("Li Nan", "Lin An")]


def named(*names):
    return {name: Details(name) for name in names}


def test_senders_go_by_id_then_by_name_and_are_never_guessed():
    people = {
        2: Details("Ann Lee", ("007",)),
        3: Details("Ann Lee", ("8",)),
        4: Details("Zoë Müller", ("9",)),
        5: Details("Bob Ray", ("10",), "bray@example.edu"),
        11: Details("Cy Twin", ("11",)),
        12: Details("Cy Twin", ("12",)),
        13: Details("Di Fox", ("13",)),
    }
    expected = {
        Sender("leeann", "canvas", "7"): 2,
        Sender("Lee Ann", "moodle", "500"): 3,
        Sender("mullerzoe", "canvas", "501"): 4,
        Sender("10"): 5,
    }
    doubts = {
        Sender("twincy", "canvas", "502"): "its name fits Cy Twin (11) and Cy Twin (12)",
        Sender("foxdi", "canvas", "11"): "its id fits Cy Twin (11), but its name fits Di Fox (13)",
        Sender("Nobody", "moodle", "9999"): "nobody on the list has its id or name",
        Sender("Bob Ray", "moodle", "1"): "its name fits Bob Ray (10), and so does another submission",
    }
    for senders in [*expected, *doubts], [*reversed(doubts), *reversed(expected)]:
        matches = match_senders(senders, people)
        assert (matches.people, matches.unmatched) == (expected, doubts)
    assert match_senders([Sender("bray")], people).people == {Sender("bray"): 5}
    assert not match_senders([Sender("13"), Sender("foxdi", "canvas", "13")], people).people


@pytest.mark.parametrize("pair", NEAR_NAMESAKES)
def test_an_exact_spelling_wins_everywhere(pair):
    people = named(*pair)
    for names in [pair, pair[::-1], pair[:1], pair[1:]]:
        rows = {Details(name, line=line): name for line, name in enumerate(names)}
        assert match_class_list(list(rows), people) == rows
        assert match_gradebook(list(rows), people).people == rows
        for spell in (
            lambda name: Sender(name, "moodle", str(pair.index(name))),
            lambda name: Sender(name.lower().replace(" ", "_")),
            lambda name: Sender("".join(name.lower().split()[::-1]), "canvas", str(pair.index(name))),
        ):
            senders = {spell(name): name for name in names}
            assert match_senders(list(senders), people).people == senders
    for name in pair:
        first, last = name.split()
        assert who_fits(name, people) == who_fits(f"{last}, {first}", people) == [name]


def test_a_loose_spelling_of_two_names_is_neither():
    people = named("Hùng Trần", "Hưng Trần")
    sender = Sender("tranhung", "canvas", "1")
    assert match_senders([sender], people).unmatched == {sender: "its name fits Hùng Trần and Hưng Trần"}
    assert who_fits("Hung Tran", people) == list(people)
    assert who_fits("Hung Tran", people, loosely=False) == []
    with pytest.raises(ArenaError, match="may or may not be Hùng Trần"):
        match_class_list([Details("Hung Tran")], people)


def test_a_second_submission_with_an_exact_name_is_not_given_to_a_near_namesake():
    people = {1: Details("Wei Lin", ("1",)), 2: Details("Lin Wei", ("2",))}
    matches = match_senders([Sender("1"), Sender("Wei Lin", "moodle", "50")], people)
    assert matches.people == {Sender("1"): 1}


def test_namesakes_with_usernames_keep_apart_in_any_order():
    rows = [Details("Ann Lee", accounts=(f"username al{number}",)) for number in range(3)]
    for order in itertools.permutations(rows):
        assert match_class_list(order, dict(enumerate(rows[:2]))) == {rows[0]: 0, rows[1]: 1}
    assert match_class_list(rows[2:], {0: rows[0]}) == {}


def test_a_group_is_all_its_members():
    people = {
        1: Details("Ann Lee", ("1",), bot="Rex", team="Red"),
        2: Details("Bob Ray", ("2",), bot="Rex", team="Red"),
        3: Details("Cy Fox", ("3",)),
    }
    for sender in Sender("Red", "moodle", "3"), Sender("red", "github", "red"), Sender("rex"):
        assert match_senders([sender], people).groups == {sender: [1, 2]}
    with_a_members_id = Sender("red", "canvas", "2")
    assert match_senders([with_a_members_id], people).people == {with_a_members_id: 2}
    with_anothers_id = Sender("red", "canvas", "3")
    assert "but also Cy Fox (3)" in match_senders([with_anothers_id], people).unmatched[with_anothers_id]
    assert len(match_senders([Sender("Red", "moodle", "8"), Sender("Red", "moodle", "9")], people).unmatched) == 2


@pytest.mark.parametrize("text", ["7", " 007", "ALee@x.edu", "al1", "github al1", "ann lee", "Lee, Ann", "lee ann"])
def test_who_is_an_id_an_address_an_account_or_a_name(text):
    people = {"ann": Details("Ann Lee", ("07",), "alee@x.edu", ("github al1", "file 8")), "bob": Details("Bob", ("0",))}
    assert who_fits(text, people) == ["ann"]
    assert who_fits("8", people) == who_fits("", people) == []


@pytest.mark.parametrize(
    ("bot", "gives_away"), [("Zelda's bot", True), ("s1234x", True), ("zk9", True), ("Amber Otter", False)]
)
def test_a_bots_name_may_give_its_author_away(bot, gives_away):
    assert is_named_in(Details("Zelda King", ("1234",), "zk9@x.edu"), bot) == gives_away
