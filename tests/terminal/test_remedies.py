"""Every remedy can be worded as a command, with or without a command running."""

import importlib
import pickle
import re
from dataclasses import dataclass

from arena.config.paths import LeaguePaths
from arena.errors import ExamineTheMachine, Remedy, SandboxUnavailable
from arena.events import Notice
from arena.terminal.progress import RunProgress
from arena.terminal.remedies import as_command, with_remedies
from arena.terminal.remedies.words import league_command
from tests.commands import write
from tests.support import REPOSITORY


@dataclass(frozen=True)
class LookAt(Remedy):
    bot: str


@as_command.register
def _look_at(remedy: LookAt) -> str:
    return f"To see why: {league_command('stats', remedy.bot)}"


def test_every_kind_of_remedy_has_words():
    kinds = set()
    for path in (REPOSITORY / "arena").rglob("*.py"):
        module = ".".join(path.relative_to(REPOSITORY).with_suffix("").parts)
        for name in re.findall(r"^class (\w+)\(Remedy\)", path.read_text(encoding="utf-8"), re.MULTILINE):
            kinds.add(getattr(importlib.import_module(module), name))
    assert ExamineTheMachine in kinds
    assert {kind for kind in kinds if as_command.dispatch(kind) is as_command.dispatch(Remedy)} == set()


def test_remedies_are_worded_for_a_given_league_outside_any_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = write(tmp_path / "cup.yaml", "").relative_to(tmp_path)
    paths = LeaguePaths(file, results_override=file.with_name("trial"))
    assert with_remedies("It faulted.", [LookAt("Rusty"), ExamineTheMachine()], paths).splitlines() == [
        "It faulted.",
        "To see why: arena stats cup.yaml Rusty --results trial",
        "`arena doctor` says more.",
    ]


def test_the_terminals_listener_words_a_notices_remedies(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    paths = LeaguePaths(write(tmp_path / "cup.yaml", "").relative_to(tmp_path))
    with RunProgress(paths=paths) as listener:
        listener(Notice("It faulted.", (LookAt("Rusty"),)))
    assert capsys.readouterr().err == "It faulted.\nTo see why: arena stats cup.yaml Rusty\n"


def test_an_error_keeps_its_remedies_on_the_way_from_another_process():
    error = pickle.loads(pickle.dumps(SandboxUnavailable("the kernel offers no Landlock")))
    assert str(error) == "bots can't be sandboxed here: the kernel offers no Landlock."
    assert error.remedies == (ExamineTheMachine(),)
