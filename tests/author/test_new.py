import shlex

import pytest

from tests.commands import command, refusal, write
from tests.support import require_tool


@pytest.mark.parametrize("name", ["mybot.py", "mybot.js", "new folder/Zoë's bot.PY", "-dash.py"])
def test_the_starter_passes_the_check_that_it_suggests(tmp_path, monkeypatch, name):
    if name.endswith(".js"):
        require_tool("node")
    monkeypatch.chdir(tmp_path)
    suggested = command("new", "--", name).stdout.split("Next: arena ")[1]
    assert "passed." in command(*shlex.split(suggested)).stdout


def test_it_never_overwrites(tmp_path):
    mine = write(tmp_path / "mybot.py", "my work")
    (tmp_path / "link.py").symlink_to(tmp_path / "elsewhere.py")
    assert "already exists" in refusal("new", mine)
    assert "already exists" in refusal("new", tmp_path / "link.py")
    assert mine.read_text() == "my work"
    assert not (tmp_path / "elsewhere.py").exists()


@pytest.mark.parametrize("name", ["mybot", "mybot.rs"])
def test_a_language_without_a_starter_is_refused(tmp_path, name):
    assert "must end in .py or .js, as in mybot.py" in refusal("new", tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_file_in_the_way_is_named(tmp_path):
    assert str(tmp_path / "bots") in refusal("new", write(tmp_path / "bots", "") / "mybot.py")
