import openpyxl
import pytest

from arena.course.people.class_list import Student, read_class_list
from arena.errors import ArenaError
from arena.register.spelling import id_key, spellings
from tests.commands import write

PLAIN = "name,id,email\nZoë Müller,007,zoe@example.edu\nAnn Lee,1002,\n"
STUDENTS = [("Zoë Müller", "007", "zoe@example.edu"), ("Ann Lee", "1002", None)]


def read(tmp_path, content, **options):
    return read_class_list(
        write(tmp_path / "class.csv", content if isinstance(content, bytes) else content.encode()), **options
    )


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
def test_a_list_is_the_same_however_it_was_saved(tmp_path, content):
    assert [(each.name, each.id, each.email) for each in read(tmp_path, content)] == STUDENTS


def test_canvass_gradebook(tmp_path):
    students = read(
        tmp_path,
        "Student,ID,SIS User ID,SIS Login ID,Section,Bot (77)\n,,,,,Manual Posting\n    Points Possible,,,,,10.00\n"
        '"King, Jr., Martin",1001,00420,mk,CS 1,9\n"Student, Test",1999,,abc,CS 1,\n',
    )
    assert students == [Student("Martin King, Jr.", ("1001", "00420"), None, None, 4)]


def test_moodles_lists(tmp_path):
    worksheet = 'Identifier,"Full name","ID number","Email address"\n"Participant 101","Ann Lee",s7,a@example.edu\n'
    participants = "First name,Last name,ID number,Email address,Groups\nAnn,Lee,,a@example.edu,\n"
    assert read(tmp_path, worksheet) == [
        Student("Ann Lee", ("s7",), "a@example.edu", None, 2, marks=("moodle 101",), not_ids=("101",))
    ]
    assert read(tmp_path, participants) == [Student("Ann Lee", (), "a@example.edu", None, 2)]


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
def test_other_sites_lists(tmp_path, content, student):
    assert [(each.name, each.ids, each.email, each.team, each.marks) for each in read(tmp_path, content)] == [student]


def test_a_workbook(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "class.xlsx"
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Class")
    for row in ["Games 101"], [], ["Name", "ID", "Email"], STUDENTS[0], ["Lee, Ann", 1002]:
        sheet.append(row)
    book.save(path)
    assert [(each.name, each.id, each.email) for each in read_class_list(path)] == STUDENTS
    sheet.append(["Bob Ray", 12345678901234567890])
    book.save(path)
    with pytest.raises(ArenaError, match=r"line 6: the id .* may have lost digits"):
        read_class_list(path)


def test_one_column_needs_no_quotes(tmp_path):
    assert [each.name for each in read(tmp_path, "Name\nLee, Ann\nBob Ray, Jr.\n")] == ["Ann Lee", "Bob Ray, Jr."]


@pytest.mark.parametrize(
    ("name", "encoding"), [("Michał Wąs", "cp1250"), ("Иван Петров", "cp1251"), ("Zoë Müller", "mac_roman")]
)
def test_another_code_page_must_be_named(tmp_path, name, encoding):
    content = f"name\n{name}\n".encode(encoding)
    with pytest.raises(ArenaError, match=r"line 2.*--encoding"):
        read(tmp_path, content)
    assert read(tmp_path, content, encoding=encoding)[0].name == name


@pytest.mark.parametrize("name", ["Иван Петров", "李明", "fgÈa", "É"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_very_short_list_in_unicode_is_never_misread(tmp_path, name, encoding):
    assert read(tmp_path, f"name\n{name}".encode(encoding), encoding="cp1250")[0].name == name


def test_it_says_when_it_assumes_a_code_page(tmp_path):
    said = []
    read(tmp_path, PLAIN, say=said.append)
    read(tmp_path, PLAIN.encode("cp1252"), say=said.append)
    assert len(said) == 1
    assert "line 2 has 'Zoë Müller'" in said[0]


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
def test_what_is_unclear_is_refused(tmp_path, content, message):
    with pytest.raises(ArenaError) as refusal:
        read(tmp_path, content)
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
        ("Иван Петров A", "Анна Орлова A", False),
    ],
)
def test_spellings_of_a_name(listed, handed_in, same):
    assert bool(spellings(listed) & spellings(handed_in)) == same


def test_spellings_of_an_id():
    assert id_key("001002") == id_key("1,002") == id_key("1002") != id_key("10020")
