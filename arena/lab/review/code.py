"""A piece of advice as code. It wraps the bot's `play`, so it is pasted whole, and nothing else needs editing."""

import re
from collections.abc import Callable

from arena.lab.review.facts import FACTS, comparison
from arena.program import Program
from arena.referee.advice import Advice, Condition
from arena.referee.bot_seat import uses_sdk
from arena.sandbox.runtimes import language_run

MOVE_IN_PYTHON = {"raise": "max(turn.raises, key=turn.chance)", "challenge": "CHALLENGE", "spot_on": "SPOT_ON"}
_IS_MOVE_IN_PYTHON = {
    "raise": "turn.bid and move not in (CHALLENGE, SPOT_ON)",
    "challenge": "move == CHALLENGE",
    "spot_on": "move == SPOT_ON",
}
_PYTHON = """\
# Paste this below your play function, above the call of run.
from arena.sdk import {names}
def play(turn, own_play=play):
    move = own_play(turn)
    if {test}:
        return {instead}
    return move"""

_JAVASCRIPT = """\
// Paste this below your play function.
play = ((ownPlay) => (turn) => {{
  const move = ownPlay(turn), bid = turn.bids.at(-1);
  if (!bid || move.action !== "{action}") return move;
{definitions}  return {test} ? {instead} : move;
}})(play);"""
# Each uses only those above it. Rolls are counted in whole numbers, as the SDK does, so that equal chances tie.
_DEFINITIONS = {
    "total": "turn.counts.reduce((sum, count) => sum + count)",
    "wildFor": '(face) => face !== 1 && (turn.wild ?? rules.ones !== "plain")',
    "held": "(face) => turn.dice.filter((die) => die === face || (die === 1 && wildFor(face))).length",
    "chance": """({ quantity, face }, exactly = false) => {
    const hidden = BigInt(total - turn.dice.length), needed = BigInt(quantity - held(face));
    const sides = wildFor(face) ? 2n : 1n;
    let rolls = 0n;
    for (let k = 0n, ways = 1n; k <= hidden; ways = (ways * (hidden - k)) / ++k)
      if (exactly ? k === needed : k >= needed) rolls += ways * sides ** k * (6n - sides) ** (hidden - k);
    return Number(rolls) / Number(6n ** hidden);
  }""",
    "best": "[...turn.raises].sort((a, b) => chance(b) - chance(a))[0]",
}


def language_for_code(program: Program) -> str | None:
    """None if there is no code for its language. Python's needs the SDK."""
    if program.is_python:
        return "Python" if uses_sdk(program) else None
    language = language_run(program)
    return language.name if language and language.name in _WRITERS else None


def advice_as_code(advice: Advice, language: str | None) -> str:
    return _WRITERS[language](advice) if language else ""


def python_test(advice: Advice) -> str:
    """An expression of the SDK's `turn`, and of `move`, which is what the bot would have played."""
    can_raise = ["turn.raises"] * (advice.instead == "raise")
    tests = [_test(each, FACTS[each.fact].python, "not {}") for each in advice.when]
    return " and ".join([_IS_MOVE_IN_PYTHON[advice.move], *can_raise, *tests])


def _python(advice: Advice) -> str:
    test, instead = python_test(advice), MOVE_IN_PYTHON[advice.instead]
    names = ", ".join(name for name in ("CHALLENGE", "SPOT_ON") if name in test + instead)
    return _PYTHON.format(names=names, test=test, instead=instead)


def _javascript(advice: Advice) -> str:
    can_raise = ["best"] * (advice.instead == "raise")
    test = " && ".join([*can_raise, *(_test(each, FACTS[each.fact].javascript, "!({})") for each in advice.when)])
    instead = '{ action: "bid", ...best }' if can_raise else f'{{ action: "{advice.instead}" }}'
    definitions = ""
    for name, value in reversed(_DEFINITIONS.items()):
        if re.search(rf"\b{name}\b", definitions + test):
            definitions = f"  const {name} = {value};\n{definitions}"
    action = "bid" if advice.move == "raise" else advice.move
    return _JAVASCRIPT.format(action=action, definitions=definitions, test=test or "true", instead=instead)


def _test(condition: Condition, fact: str, negation: str) -> str:
    operator, value = comparison(condition)
    if FACTS[condition.fact].kind == "flag":
        return fact if value else negation.format(fact)
    return f"{fact} {operator} {value}"


_WRITERS: dict[str, Callable[[Advice], str]] = {"Python": _python, "JavaScript": _javascript, "TypeScript": _javascript}
