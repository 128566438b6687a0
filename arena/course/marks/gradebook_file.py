"""Changes some cells of a CSV, and no other byte of it. The csv module would quote and end every line its own way."""

import re
from collections.abc import Mapping

from arena.course.people.remedies import ExportAgain
from arena.course.people.spreadsheet import SAVE_AS_CSV, UNICODE, read_text, unknown_encoding
from arena.errors import ArenaError

_UNICODE_CODECS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")


class GradebookFile:
    def __init__(self, data: bytes, name: str, encoding: str | None) -> None:
        self.name = name
        self.text, self.read_as = read_text(data, name, encoding)
        if not self.text.strip():
            raise ArenaError(f"{name} is empty", ExportAgain(name))
        codecs = _UNICODE_CODECS if self.read_as == UNICODE else [self.read_as]
        codec = next((codec for codec in codecs if data.endswith(self.text.encode(codec))), None)
        if not codec:
            raise unknown_encoding(name)
        self._codec = codec
        self._byte_order_mark = data.removesuffix(self.text.encode(codec))

    def with_column(self, separator: str, column: int, values: Mapping[int, str]) -> bytes:
        """Write values into one column. They go by where their row starts in the text, and may hold no quote."""
        pieces = []
        done = 0
        for row_start, value in sorted(values.items()):
            cells = self.cells_at(row_start, separator)
            if column < len(cells):
                old = cells[column][0]
                start, end = cells[column].span()
                padding = ""
            else:  # Some programs leave out a row's last cells if they are empty.
                old = ""
                start = end = cells[-1].end()
                padding = separator * (column + 1 - len(cells))
            models = [old] if old else [cell[0] for cell in cells if cell[0]]
            is_quoted = separator in value or all(model.lstrip().startswith('"') for model in models)
            pieces += [self.text[done:start], padding, f'"{value}"' if is_quoted else value]
            done = end
        return self._byte_order_mark + "".join([*pieces, self.text[done:]]).encode(self._codec)

    def cells_at(self, row_start: int, separator: str) -> list[re.Match[str]]:
        """Find where each cell of a row is, with its quotes."""
        rest = rf"[^{re.escape(separator)}\r\n\x1a]*"
        pattern = re.compile(rf' *"(?:[^"]|"")*+"{rest}|(?! *"){rest}')
        position = row_start
        cells = []
        while cell := pattern.match(self.text, position):
            cells.append(cell)
            if not self.text.startswith(separator, cell.end()):
                return cells
            position = cell.end() + 1
        line = 1 + len(re.findall(r"\r\n?|\n", self.text[:row_start]))
        raise ArenaError(f'{self.name}, line {line}: a " is never closed; export the gradebook again, or {SAVE_AS_CSV}')
