"""Small files that would take much time or memory to read. No test here looks at a real clock."""

import gzip
import io
import itertools
import random
import tarfile
import time
import zipfile

import openpyxl
import pytest

from arena.course.people.class_list import read_class_list
from arena.course.people.spreadsheet import Row, read_rows, read_sheets
from arena.errors import ArenaError
from tests.intake.helpers import handed_in, paths_of, tar_of, why_refused, zip_of

STUDENTS = [Row(1, ["Name", "ID"]), Row(2, ["Ann Lee", "1002"]), Row(3, ["Bob Ray", ""])]


@pytest.fixture
def slow_headers(monkeypatch):
    """Makes each header seem to take half a millisecond."""
    monkeypatch.setattr(time, "thread_time", itertools.count(step=0.0005).__next__)


def repeated_headers(count):
    return tarfile.TarInfo(".git/a").tobuf() * count + tar_of({"bot.py": "code"}, "w")


@pytest.mark.usefixtures("slow_headers")
def test_a_small_tar_of_many_headers_is_refused_however_it_is_packed():
    headers = repeated_headers(5000)
    assert "too many headers" in why_refused({"a.tgz": gzip.compress(headers)})
    assert "too many headers" in why_refused({"a.zip": zip_of({"a.tar": headers})})
    assert "too many headers" in why_refused({"a.zip": zip_of({"b.zip": zip_of({"a.tar": headers}, method=0)})})


@pytest.mark.usefixtures("slow_headers")
def test_as_many_real_files_are_read():
    files = {f"venv/module{number}.py": f"x = {number}" for number in range(5000)}
    assert paths_of(handed_in({"a.tgz": tar_of(files | {"bot.py": "code"})})) == ["bot.py"]


@pytest.mark.usefixtures("slow_headers")
def test_padding_buys_a_tar_no_more_than_the_limit():
    padding = tarfile.TarInfo(".git/padding")
    padding.size = 1 << 20
    packed = gzip.compress(padding.tobuf() + random.Random(1).randbytes(padding.size) + repeated_headers(11_000), 1)
    assert "too many headers to list in 5.0 s" in why_refused({"a.tgz": packed})


def test_a_header_with_an_endless_number_is_refused():
    assert "damaged" in why_refused({"a.tgz": tar_of({"bot.py": "code"}, pax_headers={"comment": "1" * 15_000})})


def test_a_tar_does_not_pass_for_a_jar():
    assert "not really a jar" in why_refused({"bot.jar": tar_of({"META-INF/MANIFEST.MF": "Main-Class: Bot"})})


def workbook_with(cell, text=" "):
    book = openpyxl.Workbook()
    for row in ["Name", "ID"], ["Ann Lee", 1002], ["Bob Ray"]:
        book.active.append(row)
    book.active[cell] = text
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize("cell", ["C3", "XFD2", "Z1048576", "XFD5000", "XFD1048576", "A1048576"])
def test_a_stray_space_is_ignored_and_the_library_warns_of_nothing(cell, monkeypatch):
    monkeypatch.setenv("PYTHONWARNINGS", "error")
    assert read_sheets(workbook_with(cell), "class.xlsx") == {"Sheet": STUDENTS}


def test_far_text_keeps_its_line_and_is_no_student():
    workbook = workbook_with("XFD1048576", "oops")
    padded = [Row(row.line, [*row.cells, ""]) for row in STUDENTS]
    assert read_sheets(workbook, "class.xlsx") == {"Sheet": [*padded, Row(1048576, ["", "", "oops"])]}
    assert [student.name for student in read_class_list(workbook, "class.xlsx").rows] == ["Ann Lee", "Bob Ray"]


def test_cells_keep_their_order_and_lines_in_every_sheet():
    book = openpyxl.Workbook()
    numbers = range(1, 61, 2)
    for number in numbers:
        book.active.cell(7, number, number)
    book.active["A5"].number_format = "0.00"  # It is saved as a cell that holds nothing.
    book.create_sheet("Other")["AB900000"] = "far"
    saved = io.BytesIO()
    book.save(saved)
    expected = {"Sheet": [Row(7, [str(number) for number in numbers])], "Other": [Row(900000, ["far"])]}
    assert read_sheets(saved.getvalue(), "class.xlsx") == expected


def test_a_cell_that_states_no_place_follows_the_one_before():
    with zipfile.ZipFile(io.BytesIO(workbook_with("C3"))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    cells = '<c r="C2"><v>1</v></c><c><v>2</v></c><c r="F2"><v>3</v></c>'
    parts["xl/worksheets/sheet1.xml"] = f'<worksheet><sheetData><row r="2">{cells}</row></sheetData></worksheet>'
    assert read_sheets(zip_of(parts), "class.xlsx") == {"Sheet": [Row(2, ["1", "2", "3"])]}


def test_an_ods_with_a_far_stray_cell_is_refused_with_a_way_on():
    cell = '<table:table-cell office:value-type="float" office:value="1"/>'
    empty_cells = '<table:table-cell table:number-columns-repeated="24"/>'
    rows = (
        f"<table:table-row>{cell}</table:table-row>"
        f'<table:table-row table:number-rows-repeated="1000000">{empty_cells}</table:table-row>'
        f"<table:table-row>{empty_cells}{cell}</table:table-row>"
    )
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f'<table:table table:name="Sheet">{rows}</table:table>',
    }
    with pytest.raises(ArenaError, match=r"class\.ods .* stray cell .* save that as \.xlsx"):
        read_sheets(zip_of(parts), "class.ods")


def test_a_workbook_that_is_cut_short_is_refused():
    with pytest.raises(ArenaError, match="a workbook that can't be read"):
        read_sheets(workbook_with("C3")[:2000], "class.xlsx")


def test_empty_rows_count_towards_the_numbers_of_lines():
    rows = read_rows("a,b\n,\n\n , \nc,d\n", ",", "book.csv")
    assert rows == [Row(1, ["a", "b"], start=0), Row(5, ["c", "d"], start=11)]
