"""Follows the teacher's guide from an empty folder."""

import csv
import os
import subprocess
import sys
from pathlib import Path

from tests.commands import write
from tests.docs.test_manual import blocks

GUIDE = "docs/grading.md"


def test_the_guide_ends_with_grades_and_feedback(tmp_path):
    course = tmp_path / "course"
    write(course / "tournaments" / "class.yaml", blocks(GUIDE, "yaml")[0])
    write(course / "class.csv", blocks(GUIDE, "csv")[0])
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    subprocess.run(
        ["sh", "-ec", "".join(blocks(GUIDE, "sh"))], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True
    )
    with (course / "grades.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["name"], row["status"], row["late"], row["verdict v honest"]) for row in csv.DictReader(file)]
    assert rows == [
        ("Åse Berg", "rated", "true", "yes"),
        ("Bo Chen", "missing", "false", "no"),
        ("Cy Diaz", "missing", "false", "no"),
    ]
    assert sorted(page.name for page in (course / "feedback").iterdir()) == ["1001.html", "1002.html", "1003.html"]
