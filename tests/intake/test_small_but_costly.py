"""Small files that would take much time or memory to read. No test here looks at a real clock."""

import gzip
import io
import itertools
import tarfile
import time

import openpyxl
import pytest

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


def test_a_header_with_an_endless_number_is_refused():
    assert "damaged" in why_refused({"a.tgz": tar_of({"bot.py": "code"}, pax_headers={"comment": "1" * 15_000})})


def test_a_tar_does_not_pass_for_a_jar():
    assert "not really a jar" in why_refused({"bot.jar": tar_of({"META-INF/MANIFEST.MF": "Main-Class: Bot"})})


def workbook_with_a_space_in(cell):
    book = openpyxl.Workbook()
    for row in ["Name", "ID"], ["Ann Lee", 1002], ["Bob Ray"]:
        book.active.append(row)
    book.active[cell] = " "
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize("cell", ["Z1048576", "XFD5000", "XFD1048576", "A1048576"])
def test_a_workbook_with_a_far_stray_cell_is_refused(cell):
    with pytest.raises(ArenaError, match=r"class\.xlsx .* stray cell .* copy only the list's cells"):
        read_sheets(workbook_with_a_space_in(cell), "class.xlsx")


@pytest.mark.parametrize("cell", ["C3", "XFD2", "Z5000"])
def test_a_nearer_one_is_ignored_and_the_library_warns_of_nothing(cell, monkeypatch):
    monkeypatch.setenv("PYTHONWARNINGS", "error")
    assert read_sheets(workbook_with_a_space_in(cell), "class.xlsx") == {"Sheet": STUDENTS}


def test_a_workbook_that_is_cut_short_is_refused():
    with pytest.raises(ArenaError, match="a workbook that can't be read"):
        read_sheets(workbook_with_a_space_in("C3")[:2000], "class.xlsx")


def test_empty_rows_count_towards_the_numbers_of_lines():
    rows = read_rows("a,b\n,\n\n , \nc,d\n", ",", "book.csv")
    assert rows == [Row(1, ["a", "b"], start=0), Row(5, ["c", "d"], start=11)]
