from datetime import datetime

import openpyxl
import pytest

from arena.course.people.class_list import read_class_list
from arena.course.people.details import Details
from arena.course.people.remedies import NameEncoding
from arena.errors import ArenaError
from arena.register.spelling import id_key, spellings

PLAIN = "name,id,email\nZoë Müller,007,zoe@example.edu\nAnn Lee,1002,\n"
STUDENTS = [("Zoë Müller", "007", "zoe@example.edu"), ("Ann Lee", "1002", None)]


def read(content, encoding=None):
    return read_class_list(content if isinstance(content, bytes) else content.encode(), "class.csv", encoding).rows


@pytest.mark.parametrize(
    "content",
    [
        *(PLAIN.encode(each) for each in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")),
        *(PLAIN.replace(",", separator) for separator in (";", "\t", " , ")),
        *(PLAIN.replace("\n", end) for end in ("\r\n", "\r", ",,\n,,,\n\n")),
        "sep=;\n" + PLAIN.replace(",", ";"),
        "Name,Games 101\nSpring term; group 2\n\n" + PLAIN + PLAIN + "Total,1009,\n",
        PLAIN.replace("007", '="007"').replace("1002", "1002.0").replace("ë", "e\u0308"),
        PLAIN.replace("007", "'007").replace("1002,", "1.002E+03,#N/A"),
        'E-mail;Student ID;Full Name\nzoe@example.edu;007;Müller, Zoë\n;1002,0;"Lee, Ann"',
        "Surname,Name,ID,Mail\nMüller,Zoë,007,zoe@example.edu\nLee,Ann,1002\n",
    ],
)
def test_a_list_is_the_same_however_it_was_saved(content):
    assert [(each.name, each.id, each.email) for each in read(content)] == STUDENTS


def test_canvass_gradebook():
    students = read(
        "Student,ID,SIS User ID,SIS Login ID,Section,Bot (77)\n,,,,,Manual Posting\n    Points Possible,,,,,10.00\n"
        '"King, Jr., Martin",1001,00420,mk,CS 1,9\n"Student, Test",1999,,abc,CS 1,\n',
    )
    assert students == [Details("Martin King, Jr.", ("1001", "00420"), None, ("canvas 1001", "username mk"), line=4)]


def test_moodles_lists():
    worksheet = 'Identifier,"Full name","ID number","Email address"\n"Participant 101","Ann Lee",s7,a@example.edu\n'
    participants = "First name,Last name,ID number,Email address,Groups\nAnn,Lee,,a@example.edu,\n"
    assert read(worksheet) == [Details("Ann Lee", ("s7",), "a@example.edu", ("moodle 101",), line=2)]
    assert read(participants) == [Details("Ann Lee", (), "a@example.edu", line=2)]


@pytest.mark.parametrize(
    ("content", "student"),
    [
        (
            "ID,Vollständiger Name,ID-Nummer,E-Mail-Adresse,Gruppe,Bewertung\nTeilnehmer/in101,Ann Lee,7,a@x.de,Rot,\n",
            ("Ann Lee", ("7",), "a@x.de", "Rot", ("moodle 101",)),
        ),
        ("Identifier,Status,Grade\nParticipant 101,Submitted,\n", ("Participant 101", (), None, None, ("moodle 101",))),
        ("ID,Status,Bewertung\nTeilnehmer/in101,Abgegeben,\n", ("Participant 101", (), None, None, ("moodle 101",))),
        (
            '"Last Name"\t"First Name"\t"Username"\t"Student ID"\n"Lee"\t"Ann"\t"alee"\t"7"\n',
            ("Ann Lee", ("7",), None, None, ("username alee",)),
        ),
        (
            "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n#7,#alee,Lee,Ann,#\n",
            ("Ann Lee", ("7",), None, None, ("username alee",)),
        ),
        (
            "identifier,github_username,github_id,name\nAnn Lee,ALee,5,\n",
            ("Ann Lee", (), None, None, ("github alee",)),
        ),
        (
            "identifier,github_username,github_id,name,group_name\na@x.edu,alee,5,Ann Lee,Red\n",
            ("Ann Lee", (), "a@x.edu", "Red", ("github alee",)),
        ),
    ],
    ids=["German", "blind", "German and blind", "Blackboard", "Brightspace", "Classroom", "Classroom's teams"],
)
def test_other_sites_lists(content, student):
    assert [(each.name, each.ids, each.email, each.team, each.accounts) for each in read(content)] == [student]


def worksheet(column, *cells):
    rows = [f'Participant {number},Student {number},"{cell}"' for number, cell in enumerate(cells, 1)]
    return read_class_list("\n".join([f"Identifier,Full name,{column}", *rows]).encode(), "worksheet.csv")


@pytest.mark.parametrize(
    ("remark", "is_known"),
    [
        ("Not a member of any group, so unable to make submissions.", True),
        ("Member of more than one group, so unable to make submissions.", True),
        ("Nicht Mitglied einer Gruppe. Die Abgabe von Aufgaben ist nicht möglich.", True),
        ("Mitglied in mehreren Gruppen. Die Abgabe von Aufgaben ist nicht möglich.", True),
        ("Groupe par défaut", True),
        ("Membre d'aucun groupe ; impossible donc de remettre un travail.", False),
        ("Inte medlem i någon grupp, kan därför inte ladda upp fil", False),
        ("Không thuộc nhóm nào nên không thể nộp bài.", False),
        ("不属于任何小组所以无法提交。", False),
    ],
)
def test_moodles_words_for_having_no_group_are_no_team(remark, is_known):
    rows, notes = worksheet("Group", remark, remark, "The Good, the Bad and the Ugly", "Dice Inc.")
    assert [student.team for student in rows] == ["", "", "The Good, the Bad and the Ugly", "Dice Inc"]
    assert [remark in note.message for note in notes] == ([] if is_known else [True])


def test_a_team_that_handed_in_may_have_a_sentence_for_its_name():
    row = 'Ann,We will never tell you a lie.,"Monday, 1 March 2027, 9:04 PM"'
    assert read(f"Full name,Group,Last modified (submission)\n{row}")[0].team == "We will never tell you a lie"


@pytest.mark.parametrize("heading", ["Last modified (submission)", "Zuletzt geändert (Abgabe)"])
@pytest.mark.parametrize(
    ("cell", "time"),
    [
        ("Monday, 1 March 2027, 9:04 PM", datetime(2027, 3, 1, 21, 4)),
        ("Monday, March 1, 2027, 12:04\u202fam", datetime(2027, 3, 1, 0, 4)),
        ("Monday, 1 March 2027, 12:04 PM", datetime(2027, 3, 1, 12, 4)),
        ("Montag, 1. März 2027, 21:04", datetime(2027, 3, 1, 21, 4)),
        ("Donnerstag, 31. Dezember 2026, 09:37", datetime(2026, 12, 31, 9, 37)),
        ("2027-03-01 21:04:00", datetime(2027, 3, 1, 21, 4)),
        ("-", None),
    ],
)
def test_moodles_worksheet_says_when_work_came(heading, cell, time):
    (student,), notes = worksheet(heading, cell)
    assert (student.handed_in, notes) == (time, [])


@pytest.mark.parametrize("cell", ["03/01/2027 21:04", "lundi 1 juin 2027, 21:04", "Monday, 31 June 2027, 9:04 PM"])
def test_a_time_that_cant_be_read_is_named_and_not_guessed(cell):
    (_, student), (note,) = worksheet("Last modified (submission)", "-", cell)
    assert student.handed_in is None
    assert f"line 3: '{cell}' is not a time" in note.message
    assert "when Student 2 handed in" in note.message


def test_a_workbook(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "class.xlsx"
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Class")
    for row in ["Games 101"], [], ["Name", "ID", "Email"], STUDENTS[0], ["Lee, Ann", 1002]:
        sheet.append(row)
    book.save(path)
    assert [(each.name, each.id, each.email) for each in read(path.read_bytes())] == STUDENTS
    sheet.append(["Bob Ray", 12345678901234567890])
    book.save(path)
    with pytest.raises(ArenaError, match=r"line 6: the id .* may have lost digits"):
        read(path.read_bytes())


def test_one_column_needs_no_quotes():
    assert [each.name for each in read("Name\nLee, Ann\nBob Ray, Jr.\n")] == ["Ann Lee", "Bob Ray, Jr."]


@pytest.mark.parametrize(
    ("name", "encoding"), [("Michał Wąs", "cp1250"), ("Иван Петров", "cp1251"), ("Zoë Müller", "mac_roman")]
)
def test_another_code_page_must_be_named(name, encoding):
    content = f"name\n{name}\n".encode(encoding)
    with pytest.raises(ArenaError, match="line 2") as refusal:
        read(content)
    assert refusal.value.remedies == (NameEncoding(),)
    assert read(content, encoding=encoding)[0].name == name


@pytest.mark.parametrize("name", ["Иван Петров", "李明", "fgÈa", "É"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_very_short_list_in_unicode_is_never_misread(name, encoding):
    assert read(f"name\n{name}".encode(encoding), encoding="cp1250")[0].name == name


def test_it_says_when_it_assumes_a_code_page():
    assert read_class_list(PLAIN.encode(), "class.csv").notes == []
    (note,) = read_class_list(PLAIN.encode("cp1252"), "class.csv").notes
    assert "line 2 has 'Zoë Müller'" in note.message
    assert note.remedies == (NameEncoding(),)


@pytest.mark.parametrize("heading", ["NetID", "Username", "Login", "Benutzername", "SIS Login ID"])
def test_namesakes_are_told_apart_by_their_usernames(heading):
    students = read(f"Name,{heading}\nAnn Lee,al1\nAnn Lee,al2\n")
    assert [student.accounts for student in students] == [("username al1",), ("username al2",)]


@pytest.mark.parametrize("word", ["Null", "NULL", "None", "Nan", "nan", "Na", "Total", "Mean", "Count", "Sum"])
def test_a_real_name_is_never_taken_for_anything_else(word):
    def last_name_in(content):
        return read(content)[-1].name

    assert last_name_in(f"First name,Last name\nAnn,{word}\n") == f"Ann {word}"
    assert last_name_in(f"First name,Last name\n{word},Lee\n") == f"{word} Lee"
    assert last_name_in(f"name\nAnn Lee\n{word}\n") == word
    assert last_name_in(f"name,id\nAnn Lee,1001\nBob Ray,1002\n{word},1003\n") == word
    assert last_name_in(f"name,username\nAnn Lee,alee\n{word},s1\n") == word


def test_only_canvass_own_test_student_is_left_out():
    assert read("name,id\nTest Student,7\n")[0].name == "Test Student"
    canvas = 'Student,ID,SIS User ID\n"Student, Test",1,7\n"Student, Test",2,\n'
    assert [student.ids for student in read(canvas)] == [("1", "7")]


@pytest.mark.parametrize(
    "totals", ["Total,2005,", "Count,2,", "Mean,1002.5,", "Average,,8.5", "Total,,", "Sum,2.01E+03,17"]
)
def test_a_row_of_totals_is_left_out_and_named(totals):
    rows, (note,) = read_class_list(f"name,id,Essay\nAnn,1001,8\nBob,1004,9\n{totals}\n".encode(), "class.csv")
    assert [student.name for student in rows] == ["Ann", "Bob"]
    assert "line 4" in note.message


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"PK\x03\x04...", "is a workbook that can't be read"),
        ("", "no column of names"),
        ("Ann Lee,1\n", "no column of names"),
        ("name,id\n", "lists no students"),
        ("name,id,ID\nAnn,1,2\n", "line 1: two columns are headed 'id'"),
        ("name,id\nLee, Ann,1\n", "line 2: it has more cells than there are headings"),
        ('name,id\n"Ann,1\nBob,2\n', "line 2: a cell runs on"),
        ("name,id\nAnn,1\n\n,2\n", "line 4: this student has no name"),
        ("name,id\nAnn,1.23457E+11\n", "line 2: the id 1.23457E+11 may have lost digits"),
        ("name,id\nAnn,07\nBob,7\n", "lines 2 and 3 both have the id 7"),
        ("name\nAnn\nann\n", "lines 2 and 3 both have the name 'ann'; add a column of ids"),
        ("name,bot\nAnn,Rex\nBob,REX\n", "lines 2 and 3 both have the bot's name 'rex'"),
        ("name,bot\nAnn,a/b\n", "line 2: 'a/b' can't name a submitted bot"),
    ],
)
def test_what_is_unclear_is_refused(content, message):
    with pytest.raises(ArenaError) as refusal:
        read(content)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("listed", "handed_in", "same"),
    [
        ("Zoë Müller", "mullerzoe", True),
        ("Zoë Müller", "mllerzo", True),
        ("Zoë Müller", "MUELLER_Zoë", True),
        ("Ana María de la Cruz", "delacruzanamaria", True),
        ("Søren O'Brien-Wąs", "obrienwassoren", True),
        ("王 小明", "小明王", True),
        ("Ann Lee", "leeanna", False),
        ("राम वर्मा", "रमा वर्मा", False),
        ("สุดา ใจดี", "สีดา ใจดี", False),
        ("مُحَمَّد علي", "محمد علي", True),
        ("Иван Петров A", "Анна Орлова A", False),
    ],
)
def test_spellings_of_a_name(listed, handed_in, same):
    assert bool(spellings(listed) & spellings(handed_in)) == same


def test_spellings_of_an_id():
    assert id_key("001002") == id_key("1,002") == id_key("1002") != id_key("10020")
