"""Filling one column of a course site's export. In each sample, {0}, {1} and {2} are the cells for the marks."""

import pytest

from arena.course.marks.gradebook import fill_gradebook
from arena.course.people.details import Details
from arena.course.people.remedies import ChooseColumn, ExportAgain, NameEncoding
from arena.errors import ArenaError


def person(name, *ids, email=None, **site_ids):
    return Details(name, ids, email, tuple(f"{site} {site_id}" for site, site_id in site_ids.items()))


MARKS = [
    (person("Ann Lee", "0071", email="alee@uni.example", moodle="101"), 87.5),
    (person("Zoë Müller", "0072", email="zm@uni.example", moodle="102"), 100.0),
    (person("Bo Ng", "0073", email="bng@uni.example", moodle="103"), 0.0),
]
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Essay (4710),Dice (4711),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,100.00,(read only)
"Lee, Ann",1001,0071,alee,A,9.50,{0},95.00
"Müller, Zoë",1002,0072,zm,A,EX,{1},
"Ng, Bo",1003,0073,bng,"A and B",,{2},
"Student, Test",1009,,a1b2,A,,,
"""
MOODLE = """Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",Feedback
"Participant 101","Ann Lee",alee@uni.example,Submitted,{0},100.00,Yes,"Good, but
see ""line 3""."
"Participant 102","Zoë Müller",zm@uni.example,Submitted,{1},100.00,Yes,
"Participant 103","Bo Ng",bng@uni.example,"No submission",{2},100.00,Yes,
"""
BLIND_GERMAN = """ID,Status,Bewertung,Bestwertung,"Bewertung kann geändert werden","Zuletzt geändert (Bewertung)"
Teilnehmer/in101,Abgegeben,{0},"100,00",Ja,-
Teilnehmer/in102,Abgegeben,{1},"100,00",Ja,-
Teilnehmer/in103,"Keine Abgabe",{2},"100,00",Ja,-
"""
BLACKBOARD = """"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Dice [Total Pts: 100 Score] |664617"
"Lee"\t"Ann"\t"alee"\t""\t"{0}"
"Müller"\t"Zoë"\t"zm"\t""\t"{1}"
"Ng"\t"Bo"\t"bng"\t""\t"{2}"
"""
BRIGHTSPACE = """OrgDefinedId,Username,Dice Points Grade <Numeric MaxPoints:100 Weight:10>,End-of-Line Indicator
#0071,#alee,{0},#
#0072,#zm,{1},#
#,#bng,{2},#
"""
PLAIN = """Marks for Jänner;;

Nachname;Vorname;Matrikelnummer;Dice
Lee;Ann;71;{0}
Müller;Zoë;72;{1}
Ng;Bo;73;{2}"""
SHAPES = {
    "canvas": (CANVAS, "Dice", "87.5"),
    "moodle": (MOODLE, "grade", "87.5"),
    "blind german": (BLIND_GERMAN, "Bewertung", '"87,5"'),
    "blackboard": (BLACKBOARD, "Dice", "87.5"),
    "brightspace": (BRIGHTSPACE, "Dice", "87.5"),
    "plain": (PLAIN, "Dice", "87,5"),
}
SAVED = [("", "utf-8", "\n"), ("\ufeff", "utf-8", "\r\n"), ("\ufeff", "utf-16-le", "\r\n"), ("", "cp1252", "\r")]
SAVED += [("\ufeff", "utf-16-be", "\n"), ("", "utf-16-le", "\n")]


def fill(text, marks=MARKS, column="Dice", out_of=100, encoding=None):
    """The filled gradebook, and the messages of the notes on it."""
    data = text if isinstance(text, bytes) else text.encode()
    filled = fill_gradebook(data, "gradebook.csv", column, marks, out_of, encoding)
    return filled._replace(notes=[note.message for note in filled.notes])


@pytest.mark.parametrize(("mark", "codec", "line_end"), SAVED)
@pytest.mark.parametrize("shape", SHAPES)
def test_only_the_marks_change(shape, mark, codec, line_end):
    sample, column, first = SHAPES[shape]

    def saved(*cells):
        return (mark + sample.format(*cells)).replace("\n", line_end).encode(codec)

    data, notes = fill(saved("", "", ""), column=column)
    assert data == saved(first, "100", "0")
    assert len(notes) == 1 and notes[0].startswith("Filled in 3 marks")
    assert fill(data, column=column) == (data, notes)


@pytest.mark.parametrize("shape", [each for each in SHAPES if each != "plain"])
def test_another_maximum_is_said_and_nothing_is_rescaled(shape):
    sample, column, first = SHAPES[shape]
    data, notes = fill(sample.format("", "", ""), column=column, out_of=120)
    assert data.decode() == sample.format(first, "100", "0")
    assert "out of 100, but the marks are out of 120" in notes[1]


@pytest.mark.parametrize("heading", ["DICE POINTS GRADE <NUMERIC MAXPOINTS:100>", "Dice \uff084711\uff09"])
def test_a_heading_that_was_retyped_is_still_found(heading):
    assert fill(f"name,{heading}\nAnn Lee,\n").data.decode() == f"name,{heading}\nAnn Lee,87.5\n"


def test_a_named_code_page_and_a_short_row():
    data, _ = fill("name,Essay,Dice\nŁucja Żak\n".encode("cp1250"), [(person("Łucja Żak"), 7)], encoding="cp1250")
    assert data == "name,Essay,Dice\nŁucja Żak,,7\n".encode("cp1250")


def test_whoever_is_on_one_side_only_or_keeps_their_cell_is_named():
    text = "name,id,Dice\nAnn Lee,71,12\nZoë Müller,72,55\nBo Ng,73,EX\nCy Roy,74,9\n"
    data, notes = fill(text, [MARKS[0], (MARKS[1][0], None), MARKS[2], (person("Di Fox", "75"), 50)])
    assert data.decode() == text.replace(",12", ",87.5")
    assert notes[1:] == [
        "Left as they were, for having no mark: Zoë Müller (72).",
        "Left as they were, for being excused: Bo Ng (73).",
        "Replaced: Ann Lee (71) had 12.",
        "In the gradebook but not in the league, so left as they were: Cy Roy (74).",
        "In the league, but with no row found for them: Di Fox (75).",
    ]


def test_a_grade_that_moodle_has_locked_is_named():
    _, notes = fill(MOODLE.format("", "", "").replace("Yes", "No", 1), column="Grade")
    assert notes[1] == "Moodle will ignore these marks, as their grades are locked: Ann Lee (alee@uni.example)."


@pytest.mark.parametrize(
    ("text", "people", "cells"),
    [
        ('Student,ID,SIS Login ID,Dice\n"Lee, A.",7,x,{}\n', [person("leeann", canvas="7")], ["1"]),
        ("Username,Dice\nALee,{}\n", [person("?", blackboard="alee")], ["1"]),
        ("Last Name,First Name,Dice\nLee,Ann,{}\n", [person("Ann Lee", brightspace="4411")], ["1"]),
        ("name,id,Dice\nAnn Lee,8,{}\nAnn Lee,7,{}\n", [person("Ann Lee", "7"), person("Ann Lee", "8")], ["2", "1"]),
        ("name,id,Dice\nAnn Lee,7,{}\nAnn Lee,7,{}\n", [person("Ann Lee", "7")], ["1", "1"]),
        # Each of these would be a guess.
        ("Identifier,Dice\nParticipant 7,{}\n", [person("Ann Lee", "7")], [""]),
        ("Student,ID,SIS Login ID,Dice\nBo Ng,7,x,{}\n", [person("Ann Lee", "7")], [""]),
        ("name,id,Dice\nBo Ng,7,{}\n", [person("Ann Lee", "7"), person("Bo Ng", "8")], [""]),
        ("name,id,Dice\nAnn Lee,8,{}\n", [person("Ann Lee", "7")], [""]),
        ("name,username,Dice\nAl Lee,alee,{}\n", [person("Ann Lee", email="alee@uni.example")], [""]),
        ("name,Dice\nAnn Lee,{}\n", [person("Ann Lee", "7"), person("Ann Lee", "8")], [""]),
        ("name,Dice\nAnn Lee,{}\nAnn Lee,{}\n", [person("Ann Lee")], ["", ""]),
        ("name,id,Dice\nAnn Lee,7,{}\nAnn Lee,8,{}\n", [person("Ann Lee")], ["", ""]),
    ],
)
def test_who_gets_which_mark(text, people, cells):
    data, notes = fill(text.format(*[""] * len(cells)), [(each, mark) for mark, each in enumerate(people, 1)])
    assert data.decode() == text.format(*cells)
    assert ("no row found for them: Ann Lee" in notes[-1]) == ("" in cells)


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        (CANVAS, "Dize", r"no column 'Dize'.* 'Essay \(4710\)', 'Dice \(4711\)'"),
        (CANVAS.replace("Essay", "Dice"), "Dice", r"2 columns for 'Dice': 'Dice \(4710\)' and 'Dice \(4711\)'"),
        (CANVAS, "Current Score", "Canvas works out"),
        (CANVAS, "ID", "no column 'ID' for marks"),
        (MOODLE.replace('"Maximum Grade"', "Scale"), "Grade", "on a scale"),
        ("name,Dice\nLee, Ann,3\n", "Dice", "line 2: it has more cells"),
        ('name,Dice\n"Ann Lee,\nBo Ng,\n', "Dice", 'line 2: a " is never closed'),
        ("name,Dice\n", "Dice", "lists no students"),
        ("Essay,Dice\n1,\n", "Dice", "no column that says who"),
        ("", "Dice", "is empty"),
        ("PK\x03\x04", "Dice", "workbook"),
    ],
)
def test_what_cannot_be_filled_is_refused_with_the_cause(text, column, words):
    with pytest.raises(ArenaError, match=words):
        fill(text, column=column)


@pytest.mark.parametrize(
    ("text", "column", "remedy"),
    [
        (CANVAS.replace("Essay", "Dice"), "Dice", ChooseColumn(("Dice (4710)", "Dice (4711)"))),
        (CANVAS, "Current Score", ChooseColumn(("Essay (4710)", "Dice (4711)"))),
        ("", "Dice", ExportAgain("gradebook.csv")),
        (b"name,Dice\n\x81,\n", "Dice", NameEncoding()),
    ],
)
def test_a_refusal_carries_the_way_on(text, column, remedy):
    with pytest.raises(ArenaError) as refusal:
        fill(text, column=column)
    assert refusal.value.remedies == (remedy,)


@pytest.mark.parametrize("name", ["Ann Null", "Nan Li", "Test Student", "Sum"])
def test_a_real_name_gets_its_mark(name):
    first, _, last = name.partition(" ")
    text = f"First name,Last name,Dice\n{first},{last},{{}}\n"
    assert fill(text.format(""), [(person(name), 7)]).data.decode() == text.format(7)
