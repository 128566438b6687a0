"""A bot's params, from the tournament file, a bot.yaml and the command line, all the way to the bot."""

import json
import subprocess
import sys

import pytest

from arena.config.params import params_as_text, params_in_text
from arena.errors import ArenaError
from arena.intake.bots import load_bot
from tests.commands import command, refusal, sdk_bot, write
from tests.support import raw_bot, require_tool

# It opens on the face that it is given.
OPENER = sdk_bot("if not turn.bid: return Bid(1, FACE)", before="FACE = param('face', 2)")
EVERY_KIND = {"a": 1, "b": 0.5, "c": True, "d": "bold", "e": "1", "f": "x, y=z", "g": -1e-07, "h": "", "é": "Åse"}


def openings(league):
    games = map(json.loads, command("export", league.file).stdout.splitlines())
    return {(game["bots"][bid["seat"]], bid["face"]) for game in games for bid in game["rounds"][0]["bids"][:1]}


def test_one_file_plays_with_several_settings_and_a_change_replays_only_that_bot(league):
    path = league.bot("opener.py", OPENER)
    entries = [path, *({"name": f"on{face}", "path": path, "params": {"face": face}} for face in (3, 4))]
    command("run", league.write(entries, games=2).file)
    assert openings(league) == {("opener", 2), ("on3", 3), ("on4", 4)}
    entries[2]["params"]["face"] = 5
    assert "4 games" in command("run", league.write(entries, games=2).file).stderr
    assert openings(league) == {("opener", 2), ("on3", 3), ("on4", 5)}
    command("verify", league.file)
    assert command("source", league.file, "on4", league.root / "old", "--version", 1).stdout.endswith("@face=4\n")

    game = next(
        each for each in map(json.loads, command("export", league.file).stdout.splitlines()) if each["bots"][0] == "on3"
    )
    lines = command("replay", league.file, game["id"], "--protocol", "on3").stdout
    by_hand = subprocess.run(
        [sys.executable, league.root / "bots/opener.py"], input=lines, capture_output=True, text=True
    )
    assert json.loads(by_hand.stdout.splitlines()[1]) == {"action": "bid", "quantity": 1, "face": 3}


@pytest.mark.parametrize("params", [{}, EVERY_KIND])
def test_hello_has_the_params_with_their_types_only_when_there_are_some(params, league):
    check = f"assert message['type'] != 'hello' or repr(message.get('params')) == {repr(params or None)!r}"
    entry = {"path": league.bot("raw.py", raw_bot(on_line=check)), **({"params": params} if params else {})}
    table = command("run", league.write([entry, "house:honest"], games=2).file).stdout
    assert "faulted" not in table


def test_text_and_yaml_spell_the_same_params(tmp_path):
    assert repr(params_in_text(params_as_text(EVERY_KIND))) == repr(EVERY_KIND)
    write(tmp_path / "bot.py", OPENER)
    write(tmp_path / "bot.yaml", "params:\n  b: .50\n  a: +1\n  c: Yes\n  e: '1'\n")
    assert load_bot(tmp_path).program.params == '{"a":1,"b":0.5,"c":true,"e":"1"}'
    assert load_bot(f"{tmp_path}@a=2, d=x").params == {"a": 2, "b": 0.5, "c": True, "d": "x", "e": "1"}


def test_params_are_part_of_the_hash_in_any_order(tmp_path):
    path = write(tmp_path / "bot.py", OPENER)
    hashes = [
        load_bot(f"{path}{end}").identity.hash for end in ("", "@a=1,b=2", "@b=2,a=1", "@a=1.0,b=2", "@a=true,b=2")
    ]
    assert hashes[1] == hashes[2]
    assert len(set(hashes)) == 4


def test_a_file_that_really_has_such_a_name_wins(tmp_path):
    write(tmp_path / "bot.py", OPENER)
    odd = write(tmp_path / "bot.py@a=1.py", raw_bot())
    assert (load_bot(str(odd)).params, load_bot(str(odd)).path) == ({}, odd)
    assert (load_bot(f"{odd}@b=2").params, load_bot(f"{odd}@b=2").path) == ({"b": 2}, odd)
    assert load_bot(f"{write(tmp_path / 'me@home' / 'bot.py', OPENER)}@to=a@b.org").params == {"to": "a@b.org"}


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        ("@face=0,4", "is not NAME=VALUE"),
        ("@face=", "has no value"),
        ("@face=1,face=2", "set twice"),
        ("@=1", "can't name a param"),
        ("@face=1e999", "too large"),
        ("@face", "params are written"),
        ("@face=" + "x" * 5000, "4,096 characters"),
    ],
)
def test_bad_params_in_a_command_are_refused(ending, words, tmp_path):
    with pytest.raises(ArenaError, match=words):
        load_bot(f"{write(tmp_path / 'bot.py', OPENER)}{ending}")


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ("{doubt: 0,4}", "write a fraction with a point"),
        ("\n      doubt: 0,4", "as a plain number"),
        ("{doubt: [1, 2]}", "must be a single value"),
        ("{doubt: }", "has no value"),
        ("doubt=0.4", "as in params: {doubt: 0.4}"),
    ],
)
def test_bad_params_in_a_file_are_refused_with_their_line(params, words, league):
    write(league.file, f"bots:\n  - path: house:honest\n    params: {params}\n  - house:raw\n")
    message = refusal("run", league.file)
    assert words in message
    assert "cup.yaml, line" in message


def test_a_misspelt_name_gets_a_warning_and_text_for_a_number_an_error(tmp_path):
    path = write(tmp_path / "bot.py", OPENER)
    result = command("check", f"{path}@face=two,fase=3", status=1)
    assert "fase is in none of bot's files" in result.stderr
    assert "the param face was given as the text 'two', but its default is 2" in result.stdout


@pytest.mark.parametrize("bot_yaml", [None, "command: [python, opener.py]\nparams: {face: 3, other: 1}\n"])
def test_a_submitted_bot_keeps_its_params(bot_yaml, league):
    bot = write(league.root / "mine" / "opener.py", OPENER)
    bot = write(bot.with_name("bot.yaml"), bot_yaml).parent if bot_yaml else bot
    league.write([league.bot("plain.py", OPENER)], games=2, rules={"dice": 1})
    submit = "submit", f"{bot}@face=6", "--to", league.file, "--name", "six"
    assert "joined" in command(*submit).stdout
    assert "exactly like this" in command(*submit).stdout
    command("run", league.file)
    assert openings(league) == {("plain", 2), ("six", 6)}


def test_a_compiled_bot_is_built_once_for_all_its_settings(league):
    require_tool("cc")
    source = r"""
        #include <stdio.h>
        #include <string.h>
        int main(void) {
            char line[9000], face = '2', *given;
            while (fgets(line, sizeof line, stdin)) {
                if (strstr(line, "hello") && (given = strstr(line, "\"face\":"))) face = given[7];
                if (strstr(line, "hello")) puts("{\"ready\":true,\"events\":false}");
                else if (strstr(line, "\"bids\":[]")) printf("{\"action\":\"bid\",\"quantity\":1,\"face\":%c}\n", face);
                else puts("{\"action\":\"challenge\"}");
                fflush(stdout);
            }
        }
    """
    path = league.bot("opener.c", source)
    league.write([{"name": f"on{face}", "path": path, "params": {"face": face}} for face in (3, 4)], games=2)
    command("run", league.file)
    assert openings(league) == {("on3", 3), ("on4", 4)}
    assert len(list((league.results / "builds").iterdir())) == 1
