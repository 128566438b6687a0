"""Filling one column of a course site's export. In each sample, {0}, {1} and {2} are the cells for the marks."""

from typing import NamedTuple

import pytest

from arena.course.marks.gradebook import StudentsMark, fill_gradebook
from arena.course.people.details import Details
from arena.course.people.remedies import ChooseColumn, ExportAgain, NameEncoding, OverwriteCells
from arena.course.people.spreadsheet import MAX_ROWS
from arena.course.remedies import GiveOwnMark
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


def fill_with_remedies(text, marks=MARKS, column="Dice", out_of=100, encoding=None, overwrite=False, written=()):
    """`written` are the values that Arena has written before, for everybody alike."""
    data = text if isinstance(text, bytes) else text.encode()
    last = written[-1] if written else None
    marks = [StudentsMark(student, mark, student.id or student.name, False, written, last) for student, mark in marks]
    return fill_gradebook(data, "gradebook.csv", column, marks, out_of, encoding, overwrite=overwrite)


class Filled(NamedTuple):
    data: bytes
    notes: list[str]


def fill(*arguments, **options):
    filled = fill_with_remedies(*arguments, **options)
    return Filled(filled.data, [note.message for note in filled.notes])


@pytest.mark.parametrize(("mark", "codec", "line_end"), SAVED)
@pytest.mark.parametrize("shape", SHAPES)
def test_only_the_marks_change(shape, mark, codec, line_end):
    sample, column, first = SHAPES[shape]

    def saved(*cells):
        return (mark + sample.format(*cells)).replace("\n", line_end).encode(codec)

    data, notes = fill(saved("", "", ""), column=column)
    assert data == saved(first, "100", "0")
    assert notes[0].startswith("Filled in 3 marks")
    if shape in ("moodle", "blind german"):
        _, the_box, zeros = notes
        assert "Allow updating records that have been modified more recently" in the_box
        assert zeros.startswith("Moodle may ignore a mark of 0") and ("Bo Ng" in zeros or "103" in zeros)
    else:
        assert len(notes) == 1
    assert fill(data, column=column) == (data, notes)


@pytest.mark.parametrize("shape", [each for each in SHAPES if each != "plain"])
def test_marks_are_scaled_to_the_columns_maximum(shape):
    sample, column, first = SHAPES[shape]
    data, notes = fill(sample.format("", "", ""), column=column, out_of=500)
    assert data.decode() == sample.format(first.replace("87", "17"), "20", "0")
    assert notes[0].endswith("out of 100, scaled from 500.")


@pytest.mark.parametrize(
    ("maximum", "mark", "cell"),
    [("20", 85, "17"), ("1,000", 85, "850"), ("0", 85, "85"), ("6.6667", 100, "6.66"), ("20", 110, "22")],
)
def test_odd_maximums(maximum, mark, cell):
    text = f'name,"Dice [Total Pts: {maximum} Score] |1"\nAnn Lee,'
    assert fill(text, [(person("Ann Lee"), mark)]).data.decode() == text + cell


@pytest.mark.parametrize("heading", ["DICE POINTS GRADE <NUMERIC MAXPOINTS:100>", "Dice \uff084711\uff09"])
def test_a_heading_that_was_retyped_is_still_found(heading):
    assert fill(f"name,{heading}\nAnn Lee,\n").data.decode() == f"name,{heading}\nAnn Lee,87.5\n"


@pytest.mark.parametrize(
    "heading",
    ["Dice (out of 20)", "Dice /20", "Dice [max. 20]", "Dice (20 pts)", "Dice Points Grade <Numeric Max Points: 20>"],
)
@pytest.mark.parametrize("old", ["", "17.50", "1.75E+01", "\uff11\uff17\uff0e\uff15"])
def test_a_maximum_and_a_mark_are_read_as_people_write_them(heading, old):
    assert fill(f"name,{heading}\nAnn Lee,{old}\n").data.decode() == f"name,{heading}\nAnn Lee,17.5\n"


def test_a_named_code_page_and_a_short_row():
    data, _ = fill("name,Essay,Dice\nŁucja Żak\n".encode("cp1250"), [(person("Łucja Żak"), 7)], encoding="cp1250")
    assert data == "name,Essay,Dice\nŁucja Żak,,7\n".encode("cp1250")


def test_whoever_is_on_one_side_only_or_keeps_their_cell_is_named():
    text = "name,id,Dice\nAnn Lee,71,12\nZoë Müller,72,55\nBo Ng,73,EX\nCy Roy,74,9\n"
    data, notes = fill(text, [MARKS[0], (MARKS[1][0], None), MARKS[2], (person("Di Fox", "75"), 50)], overwrite=True)
    assert data.decode() == text.replace(",12", ",87.5")
    assert notes[1:] == [
        "Left as they were, for having no mark: Zoë Müller (72) with 55.",
        "Left as they were, for being excused: Bo Ng (73).",
        "Replaced: Ann Lee (71) had 12.",
        "In the gradebook but not in the league, so left as they were: Cy Roy (74).",
        "In the league, but with no row found for them: Di Fox (75).",
    ]


@pytest.mark.parametrize(
    ("text", "column", "mark", "cause"),
    [
        (MOODLE.format("", 100, 0).replace("Yes", "No", 1), "Grade", 87.5, "Moodle has locked"),
        (MOODLE.format("", 100, 0), "Grade", 101, "above the maximum"),
        (CANVAS.format("N/A", 100, 0), "Dice", 87.5, "anonymous marks are hidden"),
    ],
)
def test_a_cell_that_the_site_would_not_take_is_left_with_the_cause(text, column, mark, cause):
    data, notes = fill(text, [(MARKS[0][0], mark), *MARKS[1:]], column, overwrite=True)
    assert data.decode() == text
    assert notes[0].startswith("Filled in 2 marks")
    assert cause in notes[1] and "Ann Lee" in notes[1]


@pytest.mark.parametrize(("typed", "points"), [("0", 0), ("17.00", 85), ("B+", None)])
def test_a_typed_value_stays_and_can_be_made_the_mark(typed, points):
    text = BRIGHTSPACE.replace("MaxPoints:100", "MaxPoints:20")
    filled = fill_with_remedies(text.format(typed, "", ""), written=[12])
    assert filled.data.decode() == text.format(typed, "20", "0")
    assert filled.cells == {0: None, 1: 20, 2: 0}
    assert [note.remedies for note in filled.notes] == [(), (GiveOwnMark("0071", points),), (OverwriteCells(),)]
    assert fill(filled.data, overwrite=True).data.decode() == text.format("17.5", "20", "0")


def test_what_arena_wrote_is_replaced_and_an_older_value_is_asked_about():
    filled = fill_with_remedies(CANVAS.format("60.00", "70.00", "Needs Grading"), written=[60, 70])
    assert filled.data.decode() == CANVAS.format("87.5", "100", "0")
    _, replaced, asked = filled.notes
    assert replaced.message == "Replaced: Ann Lee (0071) had 60.00 and Zoë Müller (0072) had 70.00."
    assert asked.remedies == (GiveOwnMark("0071", 60),)


@pytest.mark.parametrize("empty", ["\n", ",,\r\n", '"","",""\r', " , ,\n"])
def test_empty_rows_stay_and_count_as_lines(empty):
    text = "name,Essay,Dice\n" + empty * 2 * MAX_ROWS + 'Ann Lee,"one\n,,\n\ntwo",{}\n' + empty * 3
    assert fill(text.format("")).data.decode() == text.format(87.5)
    with pytest.raises(ArenaError, match=f"line {2 * MAX_ROWS + 9}: it has more cells"):
        fill(text.format("") + "Ng, Bo,1,2")


def test_a_formula_that_was_filled_down_without_end_is_refused():
    with pytest.raises(ArenaError, match="delete those below the last student"):
        fill("name,Dice,Sum\nAnn Lee,,0\n" + ",,0\n" * MAX_ROWS)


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
        (CANVAS.replace("(read only)", "(nur lesen)"), "Current Score", "the marks need a number there"),
        (BLACKBOARD.replace("Pts: 100", "Pts: up to 100"), "Dice", "Blackboard works out"),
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
