"""Follows the teacher's guide from an empty folder."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

from tests.commands import write
from tests.config.helpers import lineup
from tests.course.test_download import zipped
from tests.docs.test_manual import blocks
from tests.support import REPOSITORY

GUIDE = "docs/teachers/by-commands.md"
AUTHORS_GUIDE = "docs/authors/writing-a-bot.md"
GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,Dice (4711)
    Points Possible,,,,,100
"Berg, Åse",1,1001,ase@example.org,A,
"Chen, Bo",2,1002,bo@example.org,A,
"Diaz, Cy",3,1003,cy@example.org,A,
"""


def test_the_guide_ends_with_marks_in_the_gradebook_and_none_is_given_away_by_the_manual(tmp_path):
    course, file = tmp_path / "course", blocks(GUIDE, "yaml")[0] + "games: 200\n"
    write(course / "tournaments" / "class.yaml", file)
    write(course / "class.csv", blocks(GUIDE, "csv")[0])
    write(course / "gradebook.csv", GRADEBOOK.encode())
    (printed,) = re.findall(r'title="mybot.py"\n(.*?)^```', (REPOSITORY / AUTHORS_GUIDE).read_text(), re.M | re.S)
    write(course / "submissions.zip", zipped({"chenbo_1002_51_bot.py": printed}))
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    subprocess.run(
        ["sh", "-ec", "".join(blocks(GUIDE, "sh"))], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True
    )
    with (course / "filled.csv").open(encoding="utf-8") as filled:
        assert [row["Dice (4711)"] for row in csv.DictReader(filled)] == [
            "100",
            "20",
            "70",
            "0",
        ]  # Bo has all 20 for rank.
    assert sorted(page.name for page in (course / "feedback").iterdir()) == ["1001.html", "1002.html", "1003.html"]

    entry = re.search(r"`({name: last-year.*?})`", (REPOSITORY / GUIDE).read_text())[1]
    next_year = write(tmp_path / "next-year/tournaments/class.yaml", file.replace("bots: [", f"bots: [{entry}, "))
    assert "last-year" in [bot.name for bot in lineup(next_year)]
