import pytest

from arena.config.paths import LeaguePaths
from arena.config.tournament import read_tournament
from arena.errors import ArenaError
from tests.commands import write


def deadline(tmp_path, text):
    return read_tournament(LeaguePaths(write(tmp_path / "cup.yaml", f"bots: []\ndeadline: {text}"))).deadline


@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("2027-03-01 23:59 Europe/Oslo", "2027-03-01 23:00:00"),
        ("2027-07-01 23:59 Europe/Oslo", "2027-07-01 22:00:00"),
        ("2027-03-01T23:59:00+05:30", "2027-03-01 18:29:01"),
        ("2027-3-1 9:00 -0800", "2027-03-01 17:01:00"),
        ("2027-03-01 12:00 UTC+1", "2027-03-01 11:01:00"),
        ('"2027-03-01T12:00Z"', "2027-03-01 12:01:00"),
    ],
)
def test_it_ends_after_the_last_unit_that_it_names(tmp_path, text, end):
    assert str(deadline(tmp_path, text).end) == f"{end}+00:00"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2027-03-01 23:59", "needs a date, a time and a time zone"),
        ("2027-03-01T23:59:00", "needs a date, a time and a time zone"),
        ("2027-03-01", "needs a date, a time and a time zone"),
        ("2027-02-30 23:59 UTC", "no such time"),
        ("9999-12-31 23:59 UTC", "no such time"),
        ("2027-03-28 02:30 Europe/Oslo", "clocks of Europe/Oslo change"),
        ("2027-10-31 02:30 Europe/Oslo", "clocks of Europe/Oslo change"),
        *(
            (f"2027-07-01 23:59 {zone}", "not a time zone")
            for zone in ("EST", "Europe/Olso", "../x", "Etc/GMT+1", "+25")
        ),
    ],
)
def test_what_could_mean_two_moments_or_none_is_refused(tmp_path, text, cause):
    with pytest.raises(ArenaError, match=f"line 2: .*{cause}"):
        deadline(tmp_path, text)
