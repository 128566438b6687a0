"""A bot's settings, from YAML or from the command line.

They are kept as one spelling of JSON, so that the same settings always give a bot the same hash.
"""

import json
import math
import re
from collections.abc import Mapping

from arena.config.yaml_file import Value
from arena.errors import ArenaError

Param = bool | int | float | str

_NAME = re.compile(r"[^\W\d][\w.-]{0,63}")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_LARGEST = 2**53  # JavaScript would round a larger whole number.
_MOST_BYTES = 4096


def encode_params(params: Mapping[str, Param]) -> str:
    """Empty if there are none."""
    encoded = json.dumps(params, sort_keys=True, separators=(",", ":")) if params else ""
    if len(encoded) > _MOST_BYTES:
        raise ArenaError(
            f"params may take up {_MOST_BYTES:,} characters; put larger data in a file of the bot's folder"
        )
    return encoded


def decode_params(encoded: str) -> dict[str, Param]:
    return dict(json.loads(encoded or "{}"))


def params_in_yaml(section: Value) -> dict[str, Param]:
    if not section.is_mapping:
        raise section.error("params must hold names and values, as in params: {doubt: 0.4}")
    params: dict[str, Param] = {}
    for key, node in section.node.value:
        name = Value(key, section.file, "a param's name").text()
        value = Value(node, section.file, name)
        text = value.text()
        try:
            checked_name(name, params)
            params[name] = node.value if node.style else read_value(name, text)
        except ArenaError as error:
            raise value.error(str(error)) from None
    return params


def params_in_text(text: str) -> dict[str, Param]:
    """Such as doubt=0.4,bluff=0.1. Quotes keep a value as text, commas and all."""
    params: dict[str, Param] = {}
    for setting in re.findall(r"""(?:"[^"]*"|[^,])+""", text):
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise ArenaError(f"'{setting}' is not NAME=VALUE; write params as in mybot.py@doubt=0.4,bluff=0.1")
        checked_name(name, params)
        params[name] = read_value(name, value)
    return params


def params_as_text(params: Mapping[str, Param]) -> str:
    """What `params_in_text` reads."""
    return ",".join(f"{name}={value_as_text(value)}" for name, value in params.items())


def value_as_text(value: Param) -> str:
    is_word = isinstance(value, str) and _NAME.fullmatch(value) and value.lower() not in _BOOLEANS
    return str(value) if is_word else json.dumps(value, ensure_ascii=False)


def checked_name(name: str, taken: Mapping[str, object]) -> str:
    if not _NAME.fullmatch(name):
        fix = "write a fraction with a point, as in 0.4" if name.isdigit() else "use letters, digits and _"
        raise ArenaError(f"'{name}' can't name a param; {fix}")
    if name in taken:
        raise ArenaError(f"the param {name} is set twice")
    return name


def read_value(name: str, text: str) -> Param:
    if text in ("", "~", "null"):
        raise ArenaError(f'the param {name} has no value; for empty text, write ""')
    if re.fullmatch(r"[+-]?\d+,\d+|[+-]?\d[\d_]*_\d+|\u2212[\d.]+", text):
        raise ArenaError(
            f"write {name} as a plain number, such as -1500.25, or put quotes round '{text}' if it is text"
        )
    if len(text) > 1 and text[0] == text[-1] == '"':
        return text[1:-1]
    if not _NUMBER.fullmatch(text):
        return _BOOLEANS.get(text.lower(), text)
    number, is_whole = float(text), text.lstrip("+-").isdigit()
    if not math.isfinite(number) or (is_whole and abs(number) >= _LARGEST):
        raise ArenaError(f"the param {name} is too large a number; put quotes round it if it is text")
    return int(number) if is_whole else number
