"""Changes some cells of a CSV, and no other byte of it. The csv module would quote and end every line its own way."""

import io
import itertools
import re
from collections.abc import Mapping
from pathlib import Path

from arena.course.people.spreadsheet import SAVE_AS_CSV, read_text, unknown_encoding
from arena.errors import ArenaError

_UNICODE = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")


class GradebookFile:
    def __init__(self, path: Path, encoding: str | None) -> None:
        self.path = path
        self.text, self.read_as = read_text(path, encoding)
        if not self.text.strip():
            raise ArenaError(f"{path} is empty, as it would be after `> {path}`; export it again, and print elsewhere")
        data = path.read_bytes()
        codecs = _UNICODE if self.read_as == "Unicode" else [self.read_as]
        if not (codec := next((each for each in codecs if data.endswith(self.text.encode(each))), None)):
            raise unknown_encoding(str(path))
        self._codec, self._byte_order_mark = codec, data.removesuffix(self.text.encode(codec))
        self._line_starts = [0, *itertools.accumulate(map(len, io.StringIO(self.text, newline="")))]

    def with_column(self, separator: str, column: int, values: Mapping[int, str]) -> bytes:
        """`values` go by the line on which their row starts. None of them may hold a quote."""
        pieces, done = [], 0
        for line, value in sorted(values.items()):
            cells = self.cells_at(line, separator)
            if column < len(cells):
                old, (start, end), padding = cells[column][0], cells[column].span(), ""
            else:  # Some programs leave out a row's last cells if they are empty.
                old, start, end, padding = "", cells[-1].end(), cells[-1].end(), separator * (column + 1 - len(cells))
            models = [old] if old else [cell[0] for cell in cells if cell[0]]
            is_quoted = separator in value or all(each.lstrip().startswith('"') for each in models)
            pieces += [self.text[done:start], padding, f'"{value}"' if is_quoted else value]
            done = end
        return self._byte_order_mark + "".join([*pieces, self.text[done:]]).encode(self._codec)

    def cells_at(self, line: int, separator: str) -> list[re.Match[str]]:
        """Where each cell of a row is, with its quotes."""
        rest = rf"[^{re.escape(separator)}\r\n\x1a]*"
        pattern, position, cells = (
            re.compile(rf' *"(?:[^"]|"")*+"{rest}|(?! *"){rest}'),
            self._line_starts[line - 1],
            [],
        )
        while cell := pattern.match(self.text, position):
            cells.append(cell)
            if not self.text.startswith(separator, cell.end()):
                return cells
            position = cell.end() + 1
        raise ArenaError(f'{self.path}, line {line}: a " is never closed; export the gradebook again, or {SAVE_AS_CSV}')
