"""A class from its list to its grades."""

import csv
import io
import json

import pytest

from arena.course.marks.verdicts import judge
from arena.ratings.share import Share
from tests.commands import command, refusal, sdk_bot, write
from tests.course.test_download import zipped
from tests.support import bot_of_token

ROSTER = """name,id,email,bot
Åse Berg,1,ase@example.org,Fjord
=1+1 <b>Bo,2,bo@example.org,Lantern
Cy Diaz,3,cy@example.org,Comet
Di Fox,4,di@example.org,Di Fox
"""
KEYS = {"bots": ["house:honest", "house:threshold"], "games": 40, "rules": {"dice": 1}, "seed": 1}
PAST = "2020-01-01 12:00 Europe/Oslo"


def rows(result):
    assert result.stdout_bytes.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(result.stdout_bytes.decode("utf-8-sig"))))


def invite(league, roster=ROSTER):
    return command("invite", league.file, "--roster", write(league.root / "class.csv", roster))


def submit(league, name, source, *options, status=0):
    bot = write(league.root / "inbox" / "bot.py", source)
    return command("submit", bot, "--to", league.file, "--name", name, *options, status=status)


def grades(league, *options):
    entrants = json.loads(command("grades", league.file, "--format", "json", *options).stdout)["entrants"]
    return {each["bot"]: each for each in entrants}


def test_a_class_gets_tokens_that_work_and_is_told_of_public_names(league):
    result = invite(league.write(**KEYS))
    assert [(row["name"], row["bot"]) for row in rows(result)] == [
        ("Åse Berg", "Fjord"),
        ("'=1+1 <b>Bo", "Lantern"),
        ("Cy Diaz", "Comet"),
        ("Di Fox", "Di Fox"),
    ]
    assert all(bot_of_token(league.file, row["token"]) == row["bot"] for row in rows(result))
    assert "1 bot under the student's own name, id or address: Di Fox." in result.stderr
    assert "--roster" in refusal("invite", league.file, "class.csv")


def test_a_newcomer_takes_nobodys_name_token_or_row(league):
    first = rows(invite(league.write(**KEYS)))[0]
    assert rows(invite(league, "name,id,bot\nEve,5,fjord\nFay,6,honest\n"))[0]["bot"] == "fjord 2"
    assert bot_of_token(league.file, first["token"]) == "Fjord"
    command("run", league.file)
    assert set(grades(league)) == {"Fjord", "Lantern", "Comet", "Di Fox", "fjord 2", "honest 2"}


def test_everyone_gets_a_row_and_a_page_with_only_their_own_secrets(league, tmp_path):
    invite(league.write(**KEYS))
    submit(league, "Fjord", sdk_bot("print('ase-secret'); return turn.raises[-1] if turn.raises else CHALLENGE"))
    submit(league, "Lantern", sdk_bot("raise ValueError('<i>bo-secret')"), status=1)
    league.write(**KEYS, deadline=PAST)
    assert PAST in submit(league, "Comet", sdk_bot(), status=2).stderr
    submit(league, "Comet", sdk_bot(), "--late")
    command("run", league.file)
    submit(league, "Guest", sdk_bot(), "--late", "--add")

    found = grades(league, "--beat", "threshold", "--feedback", tmp_path / "pages")
    assert [(bot, each["id"], each["status"], each["late"]) for bot, each in found.items()] == [
        ("Fjord", "1", "rated", False),
        ("Lantern", "2", "refused", False),
        ("Comet", "3", "rated", True),
        ("Di Fox", "4", "missing", False),
        ("Guest", None, "unrated", True),
    ]
    table = json.loads(command("table", league.file, "--format", "json", "--cross").stdout)
    rank = {row["name"]: position for position, row in enumerate(table["bots"])}
    assert found["Fjord"]["elo"] == table["bots"][rank["Fjord"]]["elo"]
    assert (
        found["Fjord"]["beats"]["threshold"]["share"] == table["cross"]["points"][rank["Fjord"]][rank["threshold"]] / 40
    )
    assert [found[bot]["beats"]["threshold"]["verdict"] for bot in ("Di Fox", "Guest")] == ["no", "undecided"]

    pages = {page.stem: page.read_text() for page in (tmp_path / "pages").iterdir()}
    for text, owner in [("ase-secret", "1"), ("Åse", "1"), ("&lt;i&gt;bo-secret", "2"), ("handed in late", "3 guest")]:
        assert {name for name, page in pages.items() if text in page} == set(owner.split())
    assert "<b>Bo" not in pages["2"]

    sheet = command("grades", league.file, "--beat", "threshold", "--format", "csv")
    assert [row["name"] for row in rows(sheet)][:2] == ["Åse Berg", "'=1+1 <b>Bo"]
    assert "has changed: Guest" in sheet.stderr
    assert "did you mean 'threshold'" in refusal("grades", league.file, "--beat", "treshold")
    assert "public site" in refusal("grades", league.file, "--feedback", league.results / "site" / "pages")
    command("report", league.file)
    site = "".join(page.read_text() for page in (league.results / "site").rglob("*.html"))
    assert PAST in site
    assert "Berg" not in site and "example.org" not in site


def test_an_import_finds_the_invited_and_marks_only_new_versions_late(league):
    invite(league.write(**KEYS))
    files = {"bergase_1_51_bot.py": sdk_bot()}
    download = write(league.root / "download.zip", zipped(files))
    missing = json.loads(command("import", download, "--to", league.file, "--format", "json").stdout)["missing"]
    assert [each["id"] for each in missing] == ["2", "3", "4"]
    league.write(**KEYS, deadline=PAST)
    write(download, zipped(files | {"cy diaz.py": sdk_bot("pass")}))
    assert "--late" in refusal("import", download, "--to", league.file)
    for _ in range(2):
        command("import", download, "--to", league.file, "--late")
    command("run", league.file)
    assert [(each["status"], each["late"]) for each in grades(league).values()] == [
        ("rated", False),
        ("missing", False),
        ("rated", True),
        ("missing", False),
    ]


@pytest.mark.parametrize(
    ("share", "verdict", "games"),
    [(0.56, "yes", None), (0.44, "no", None), (0.54, "undecided", 1600), (0.501, "undecided", None)],
)
def test_an_undecided_verdict_says_what_would_settle_it(share, verdict, games):
    class Schedule:
        seats, games_per_match = 2, 400

    beats = judge(Share(share, share - 0.05, share + 0.05, 400), Schedule)
    assert (beats.verdict, beats.games_to_settle) == (verdict, games)
