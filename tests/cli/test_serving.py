"""Which league `arena serve` serves, and the address that it prints."""

import subprocess
from pathlib import Path

import click
import pytest

from arena.cli.serving import PublicAddress, file_to_serve
from arena.errors import ArenaError
from tests.support import ARENA
from tests.web.helpers import Server


def test_a_folder_gets_one_league_which_is_found_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("compose.yaml").write_text("services: {}")
    file = file_to_serve(None, lay_out=False)
    file.write_text("a typo")
    assert file_to_serve(None, lay_out=False) == file == Path("tournaments/class.yaml")
    assert file.read_text() == "a typo"
    assert not file_to_serve(Path("tournaments/misspelt.yaml"), lay_out=True).exists()

    Path("club.yml").write_text("bots: []")
    with pytest.raises(ArenaError, match=r"(?s)2 leagues.*serve club.yml.*serve tournaments.class.yaml"):
        file_to_serve(None, lay_out=False)


def test_a_named_file_is_laid_out_only_if_that_is_asked_for(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert not file_to_serve(Path("tournaments/spring.yaml"), lay_out=False).exists()
    assert file_to_serve(Path("tournaments/spring.yaml"), lay_out=True).exists()


def test_a_public_address_is_tidied_or_refused():
    assert PublicAddress()("https://localhost:443/") == "https://localhost/"
    assert PublicAddress()("https://dice.example.org:8443/spring") == "https://dice.example.org:8443/spring/"
    for wrong in "dice.example.org", "https://", "https://localhost:port/", "https://localhost/?a":
        with pytest.raises(click.BadParameter):
            PublicAddress()(wrong)


def test_one_command_serves_a_new_league_and_plays_nothing_before_its_set_up(tmp_path):
    log_file = tmp_path / "serve.log"
    command = [*ARENA, "serve", "--port", "0"]
    with (
        log_file.open("w") as log,
        subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=log, text=True) as process,
    ):
        try:
            server = Server(process, log_file)
            server.wait_for(state="idle")
            assert server.get("status.json")["games_planned"] == 0
        finally:
            process.kill()
    assert f"{server.address}welcome.html?code=" in log_file.read_text()
