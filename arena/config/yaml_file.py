"""Reads YAML as people save it, within limits, with errors that name the file and the line.

Values stay text until a caller asks for a type. So `no` and `007` are names where a name is wanted, and `"200"` is a
number where a number is.
"""

import difflib
import re
from collections.abc import Collection
from dataclasses import dataclass

import yaml

from arena.errors import ArenaError
from arena.text import unicode_text

MAX_BYTES = 128 * 1024
MAX_DEPTH = 8
MAX_VALUES = 20_000  # with aliases expanded

_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_WHOLE_NUMBER = re.compile(r"([+-]?\d[\d_]{0,30})(\.0)?", re.ASCII)
_FIXES = {
    "'\\t'": "replace the tab with spaces",
    "alias": 'put quotes round a value that starts with *, as in "*.py"',
    "escape": "put a path with backslashes in single quotes, or use /",
    "mapping values": "check the indentation, and put quotes round a value that holds ': '",
    "expected ':'": "write key: value, with a space after the colon",
    "another document": "remove the --- between the parts",
}


@dataclass(frozen=True)
class Value:
    node: yaml.Node
    file: str
    key: str

    def error(self, problem: str) -> ArenaError:
        return ArenaError(f"{self.file}, line {self.node.start_mark.line + 1}: {problem}")

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, yaml.SequenceNode)

    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode):
            raise self.error(f"{self.key} must be a single value; put quotes round text with brackets or ': ' in it")
        if re.search(r"[\x00\ud800-\udfff]", self.node.value):
            raise self.error(f"{self.key} holds a character that is not text")
        return str(self.node.value).strip()

    def integer(self, lowest: int, highest: int) -> int:
        found = _WHOLE_NUMBER.fullmatch(self.text())
        if not found or not lowest <= (number := int(found[1].replace("_", ""))) <= highest:
            raise self.error(f"{self.key} must be a whole number from {lowest} to {highest}, not '{self.text()}'")
        return number

    def number(self, lowest: float, highest: float) -> float:
        """Three decimals are refused, as 1.500 may mean fifteen hundred."""
        if (
            not re.fullmatch(r"[+-]?\d{1,9}(\.\d\d?)?", self.text(), re.ASCII)
            or not lowest <= float(self.text()) <= highest
        ):
            raise self.error(f"{self.key} must be a number from {lowest} to {highest}, not '{self.text()}'")
        return float(self.text())

    def boolean(self) -> bool:
        if self.text().lower() not in _BOOLEANS:
            raise self.error(f"{self.key} must be true or false, not '{self.text()}'")
        return _BOOLEANS[self.text().lower()]

    def choice(self, options: Collection[str]) -> str:
        if (word := self.text().lower()) not in options:
            raise self.error(f"{self.key} can't be '{self.text()}'; {suggestion(word, options)}")
        return word

    def items(self) -> list["Value"]:
        """A list's items. A single value counts as a list of one."""
        nodes = self.node.value if self.is_list else [self.node]
        return [Value(node, self.file, f"an entry of {self.key}") for node in nodes if not is_empty(node)]

    def mapping(self, known: Collection[str], homes: dict[str, str] | None = None) -> dict[str, "Value"]:
        """The keys that have a value, in their usual spelling. `homes` says where misplaced keys belong."""
        if not self.is_mapping:
            raise self.error(f"{self.key} must hold `key: value` lines, with keys from {', '.join(known)}")
        values: dict[str, Value] = {}
        lines: dict[str, int] = {}
        for key_node, node in self.node.value:
            written = Value(key_node, self.file, "a key")
            key = usual_spelling(written.text())
            if key not in known:
                fix = f"it belongs {homes[key]}" if homes and key in homes else suggestion(key, known)
                fix = "put a space after the colon" if ":" in key else fix
                raise written.error(f"unknown key '{written.text()}'; {fix}")
            if key in lines:
                raise written.error(f"{key} is already set on line {lines[key]}; remove one of them")
            lines[key] = key_node.start_mark.line + 1
            if not is_empty(node):
                values[key] = Value(node, self.file, key)
        return values


def usual_spelling(key: str) -> str:
    return re.sub(r"[\s-]+", "_", key.lower())


def suggestion(word: str, options: Collection[str]) -> str:
    close = difflib.get_close_matches(word, list(options), n=1)
    return f"did you mean '{close[0]}'?" if close else f"the choices are {', '.join(options)}"


def parse(data: bytes, file: str) -> Value:
    if len(data) > MAX_BYTES:
        raise ArenaError(f"{file} is larger than {MAX_BYTES // 1024} KiB, the limit for a YAML file")
    if (text := unicode_text(data)) is None:
        line = data.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
        raise ArenaError(f"{file}, line {line}: this is not UTF-8 text; save the file as UTF-8")
    text = "\n".join(map(_as_meant, re.split(r"\r\n|\r|\n", text.rstrip("\x1a"))))
    try:
        _check_size(text, file)
        root = yaml.compose(text, Loader=yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        problem = ", ".join(filter(None, [error.context, error.problem]))
        fix = next(
            (fix for sign, fix in _FIXES.items() if sign in problem), "check the indentation, quotes and brackets"
        )
        mark = error.context_mark if "expected ':'" in problem else error.problem_mark
        raise ArenaError(f"{file}, line {mark.line + 1 if mark else 1}: {problem}; {fix}") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise ArenaError(f"{file}, line {line}: there is a control character; save the file as plain text") from None
    except (ValueError, OverflowError):  # PyYAML lets these through from an escape such as "\\UFFFFFFFF"
        raise ArenaError(f"{file}: a quoted value has an invalid \\ escape; use single quotes") from None
    if root is None or is_empty(root):
        raise ArenaError(f"{file} is empty")
    return Value(root, file, "the file")


def is_empty(node: yaml.Node) -> bool:
    return node.tag.endswith(":null") and node.value == ""


def _as_meant(line: str) -> str:
    """Pasted text has code fences and no-break spaces, and editors leave tabs at line ends. YAML takes none of them."""
    if re.fullmatch(r"\s*```\w*\s*", line):
        return ""
    return re.sub(r"^[ \xa0-]+|(?<=[:,])\xa0+|\xa0+(?=#)", lambda found: found[0].replace("\xa0", " "), line.rstrip())


def _check_size(text: str, file: str) -> None:
    """Refuse deep nesting and alias bombs from the stream of events, before anything is built."""
    total = 0
    sizes: dict[str, int] = {}
    open_collections: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, Loader=yaml.SafeLoader):
        where = f"{file}, line {event.start_mark.line + 1 if event.start_mark else 1}"
        if isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _ in open_collections):
                raise ArenaError(f"{where}: an alias refers to the value that holds it")
            total += sizes.get(event.anchor or "", 1)
        elif isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, total))
            total += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = open_collections.pop()
            sizes[anchor or ""] = total - start
        else:
            total += 1
        if len(open_collections) > MAX_DEPTH:
            raise ArenaError(f"{where}: values are nested more than {MAX_DEPTH} deep")
        if total > MAX_VALUES:
            raise ArenaError(f"{where}: there are more than {MAX_VALUES:,} values, counting those that aliases repeat")
