"""`--rules`, on every command that plays outside a league."""

import pytest

from tests.commands import command, refusal, sdk_bot, write

TELLER = sdk_bot(
    hooks="on_hello=tell", before="def tell(hello): raise SystemExit(f'told {hello.rules.dice} {hello.rules.ones}')"
)
COMMANDS = {
    "check": ["check", "house:threshold"],
    "duel": ["duel", "house:threshold", "house:reader"],
    "measure": ["measure", "house:threshold"],
    "tune": ["tune", "house:threshold", "--vary", "doubt=0:1"],
    "play": ["play"],
}


@pytest.mark.parametrize(
    ("name", "options", "status"),
    [
        ("check", [], 1),
        ("duel", ["house:threshold", "--games", 2], 0),
        ("measure", ["--against", "house:threshold", "--games", 2], 0),
        ("tune", ["--vary", "doubt=0:1", "--games", 500], 2),
        ("play", [], 0),
    ],
)
def test_the_bot_is_told_the_rules(tmp_path, name, options, status):
    bot = write(tmp_path / "teller.py", TELLER)
    result = command(name, bot, *options, "--rules", "{dice: 2, ones: halve}", status=status, typed="1 6\nn\n")
    assert "told 2 halve" in result.output


@pytest.mark.parametrize(("text", "told"), [("perudo", "told 5 halve"), ("dice: 3", "told 3 never")])
def test_they_replace_all_of_a_leagues_rules(tmp_path, text, told):
    bot = write(tmp_path / "teller.py", TELLER)
    file = write(tmp_path / "league.yaml", "bots: [house:reader]\nrules: {dice: 2, ones: plain}")
    assert told in command("check", bot, "--for", file, "--rules", text, status=1).output


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("check", "perdo", "--rules: rules can't be 'perdo'; did you mean 'perudo'?"),
        ("duel", "{dice: 0}", "--rules: dice must be a whole number from 1"),
        ("measure", "{dice:3}", "put a space after the colon"),
        ("tune", "{calza: true, spot_on: false}", "calza is a kind of spot on"),
        ("play", "{seats: 3}", "--rules: unknown key 'seats'"),
        ("check", "{dice: 3", "check the indentation, quotes and brackets"),
        ("check", "", "--rules is empty"),
        ("check", "dice=3", "--rules '{dice: 3, ones: halve}'"),
        ("check", "\udcff", "rules can't be"),
    ],
)
def test_bad_rules_are_refused_with_their_cause(name, text, words):
    assert words in refusal(*COMMANDS[name], "--rules", text)


def test_the_tutorial_keeps_its_own_rules():
    assert "--rules" in refusal("play", "--tutorial", "--rules", "perudo")
