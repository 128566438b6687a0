"""From training to a bot that plays in the sandbox."""

import re
import runpy
import sys

import arena.env
from tests.commands import command, sdk_bot, write
from tests.support import REPOSITORY

PAGE = "".join(
    (REPOSITORY / "docs" / page).read_text() for page in ("authors/training.md", "reference/environments.md")
)


def test_the_pages_example_writes_a_bot_that_passes_check(tmp_path, monkeypatch):
    (script,) = re.findall(r'^```python title="train.py"\n(.*?)^```$', PAGE, re.M | re.S)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["train.py", "5"])
    runpy.run_path(write(tmp_path / "train.py", script))
    assert "trained passed." in command("check", "trained").stdout


def test_the_pages_other_examples_run_and_it_names_all_that_is_public():
    examples = re.findall(r"^```python\n(.*?)^```$", PAGE, re.M | re.S)
    assert len(examples) == 3
    for example in examples:
        exec(example, {})
    assert [name for name in arena.env.__all__ if f"`{name}(" not in PAGE] == []


def test_a_bot_that_does_not_use_the_encoding_has_no_numpy_loaded(tmp_path):
    bot = write(tmp_path / "bot.py", sdk_bot(before='import sys; assert "numpy" not in sys.modules'))
    assert "passed." in command("check", bot).stdout


def test_a_bot_gets_the_encoding_and_no_more_of_arena(tmp_path):
    before = f"""
        import sys
        from arena.env import action_mask, move_of, observe
        assert not {{"msgspec", "gymnasium", "pettingzoo"}} & set(sys.modules)

        def refusal(attempt):
            try:
                exec(attempt)
            except (ImportError, PermissionError) as error:
                return str(error)

        assert "A bot can import only" in refusal("from arena.env import BatchEnv")
        assert "Permission denied" in refusal("open({str(REPOSITORY / "arena/env/encoding.py")!r})")
    """
    in_play = "assert observe(turn)[:6].sum() == len(turn.dice); return move_of(action_mask(turn).argmax())"
    assert "passed." in command("check", write(tmp_path / "bot.py", sdk_bot(in_play, before=before))).stdout
