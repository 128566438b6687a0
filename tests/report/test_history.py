import json

from tests.commands import command

KEYS = {"games": 20, "rules": {"dice": 1}}


def printed(*arguments):
    return json.loads(command(*arguments, "--format", "json").stdout)


def figures(table):
    """As they were on its day."""
    shift = table.get("shift", 0)
    return [
        (row["rank"], row["name"], round(row["elo"] - shift, 1), round(row["low"] - shift, 1), row["games"])
        for row in table["bots"]
    ]


def test_each_finished_run_that_changes_the_standings_is_kept_and_drawn(league):
    tables = []
    for bots in ["house:honest", "house:threshold"], ["house:honest", "house:threshold", "house:reader"]:
        command("run", league.write(bots=bots, **KEYS).file)
        tables.append(figures(printed("table", league.file)))
        command("run", league.write(bots=bots, deadline="2030-01-01 12:00 UTC", **KEYS).file)
    command("run", league.write(bots=bots, games=1_000_000).file, "--max-time", "1s")
    assert list(map(figures, printed("history", league.file)["tables"])) == tables
    assert "joined" in command("history", league.file).stdout
    assert len(command("history", league.file, "--format", "csv").stdout.splitlines()) == 1 + 2 + 3

    command("report", league.file)
    veteran, newcomer = ((league.results / f"site/bots/{name}.html").read_text() for name in ("honest", "reader"))
    for table in printed("history", league.file)["tables"]:
        row = next(row for row in table["bots"] if row["name"] == "honest")
        assert veteran.count(f"rank {row['rank']}, Elo {row['elo']:.0f}</title>") >= 2
    assert "Over the season" not in newcomer
