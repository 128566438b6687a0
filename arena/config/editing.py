"""Changes values in the text of a tournament file, and keeps its comments and its layout."""

import itertools
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import yaml

from arena.config.tournament import LISTING_KEYS
from arena.config.yaml_file import Value, is_empty, parse, usual_spelling


def path_in(entry: Value) -> Value | None:
    """Find the path in an entry of `bots`. One that is written `house: NAME` has none."""
    return entry.mapping(LISTING_KEYS).get("path") if entry.is_mapping else entry


def is_relative(path: str) -> bool:
    """Say whether a listed path starts from the tournament file's folder."""
    return not (path.lower().startswith(("house:", "~")) or Path(path).is_absolute())


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def edited_text(any_value: Value, edits: Mapping[yaml.Node, str]) -> str:
    """Give the text of the file that holds `any_value`, with new YAML in the place of each of these nodes."""
    text = _text_of(any_value)
    for node in sorted(edits, key=lambda node: node.start_mark.index, reverse=True):
        start = node.start_mark.index
        old = text[start : node.end_mark.index].rstrip()  # A block of text takes in the line ends after it.
        anchor = re.match(r"&\S+\s+", old)  # Aliases further down need it.
        text = text[:start] + (anchor[0] if anchor else "") + edits[node] + text[start + len(old) :]
    return text


def as_scalar(text: str) -> str:
    """Spell text so that YAML reads it as one value, with quotes only where they may be needed."""
    is_plain = re.fullmatch(r"\w([\w .%/+-]|:\w)*", text) and not text.endswith(" ")
    return text if is_plain else quoted(text)


class Document:
    """The text of a tournament file, which is changed one value at a time. `keys` lead from its top to a value."""

    def __init__(self, data: bytes, file: str) -> None:
        self._root = parse(data, file)
        self._line_end = "\r\n" if b"\r\n" in data else "\n"

    def as_bytes(self) -> bytes:
        return _text_of(self._root).replace("\n", self._line_end).encode()

    def get(self, *keys: str) -> Value | None:
        """Find a value that is not blank."""
        pair = self._pair(keys)
        return Value(pair[1], self._root.file, keys[-1]) if pair and not is_empty(pair[1]) else None

    def put(self, keys: Sequence[str], new_yaml: str) -> None:
        """Set a value, and add whichever of its keys are missing."""
        pair = self._pair(keys)
        if pair and is_empty(pair[1]):
            self._splice(pair[1].start_mark.index, pair[1].end_mark.index, f" {new_yaml}")
        elif pair:
            self._take(edited_text(self._root, {pair[1]: new_yaml}))
        else:
            parent = self.get(*keys[:-1]) if keys[:-1] else self._root
            entry = f"{as_scalar(keys[-1])}: {new_yaml}"
            if parent:
                self._add_entry(parent.node, entry)
            else:
                self.put(keys[:-1], f"{{{entry}}}")

    def remove(self, keys: Sequence[str]) -> None:
        pair = self._pair(keys)
        parent = self.get(*keys[:-1]) if keys[:-1] else self._root
        if pair and parent:
            self._remove_entry(parent.node, pair[0].start_mark.index, self._end_of(pair[1]))

    def append(self, key: str, new_yaml: str) -> None:
        """Add an item to a list at the top level, which a single value may stand for."""
        items = self.get(key)
        if items and items.is_list:
            self._add_entry(items.node, new_yaml if _is_in_brackets(items.node) else f"- {new_yaml}")
        else:
            self.put([key], f"[{quoted(items.text())}, {new_yaml}]" if items else f"[{new_yaml}]")

    def remove_item(self, key: str, position: int) -> None:
        """Take an item out of a list at the top level. A list that loses its last one stays a list."""
        items = self.get(key)
        assert items
        if items.is_list:
            node = items.items()[position].node
            self._remove_entry(items.node, node.start_mark.index, self._end_of(node))
        if not items.is_list or not self.get(key):
            self.put([key], "[]")

    def _pair(self, keys: Sequence[str]) -> tuple[yaml.Node, yaml.Node] | None:
        """Find the nodes of a key and its value. Under `beat` the keys are bots' names, which have one spelling."""
        pair = None
        node = self._root.node
        for parent, key in itertools.pairwise(["", *keys]):
            spelt = str if parent == "beat" else usual_spelling
            pairs = node.value if isinstance(node, yaml.MappingNode) else []
            pair = next((found for found in pairs if spelt(found[0].value.strip()) == key), None)
            if pair is None:
                return None
            node = pair[1]
        return pair

    def _add_entry(self, collection: yaml.Node, entry: str) -> None:
        text = _text_of(self._root)
        if not _is_in_brackets(collection):
            line_end = _end_of_line(text, self._end_of(collection))
            first = collection.value[0][0] if isinstance(collection, yaml.MappingNode) else collection.value[0]
            first_line = text[first.start_mark.index - first.start_mark.column :]
            indent = " " * (len(first_line) - len(first_line.lstrip(" ")))
            self._splice(line_end, line_end, f"\n{indent}{entry}")
        elif collection.value:
            end = self._end_of(_last_of(collection))
            self._splice(end, end, f" , {entry}" if text[end - 1] == ":" else f", {entry}")
        else:
            bracket = collection.end_mark.index - 1
            self._splice(bracket, bracket, entry)

    def _remove_entry(self, collection: yaml.Node, start: int, end: int) -> None:
        text = _text_of(self._root)
        if _is_in_brackets(collection):
            comma_after = re.match(r"\s*, *", text[end:])
            comma_before = re.search(r", *\Z", text[:start])
            if comma_after:
                end += comma_after.end()
            elif comma_before:
                start = comma_before.start()
            self._splice(start, end, "")
            return
        start = text.rfind("\n", 0, start) + 1
        end = _end_of_line(text, end)
        lines = text[start:end]
        if "#" in lines:  # The comment stays, with what it was about.
            self._splice(start, end, re.sub(r"(?m)^( *)", r"\1# ", lines))
        else:
            self._splice(start, end + 1, "")

    def _end_of(self, node: yaml.Node) -> int:
        """Find where a value's own text ends. YAML's mark for an indented one takes in the comments after it."""
        while isinstance(node, yaml.CollectionNode) and not _is_in_brackets(node):
            node = _last_of(node)
        return len(_text_of(self._root)[: node.end_mark.index].rstrip())

    def _splice(self, start: int, end: int, new: str) -> None:
        text = _text_of(self._root)
        self._take(text[:start] + new + text[end:])

    def _take(self, text: str) -> None:
        self._root = parse(text.encode(), self._root.file)


def _text_of(any_value: Value) -> str:
    return str(any_value.node.start_mark.buffer).removesuffix("\0")


def _is_in_brackets(node: yaml.Node) -> bool:
    return isinstance(node, yaml.CollectionNode) and bool(node.flow_style)


def _last_of(collection: yaml.Node) -> yaml.Node:
    last: yaml.Node = collection.value[-1][1] if isinstance(collection, yaml.MappingNode) else collection.value[-1]
    return last


def _end_of_line(text: str, position: int) -> int:
    return position + len(text[position:].partition("\n")[0])
