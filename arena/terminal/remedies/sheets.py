"""Words the remedies for class lists and gradebooks."""

from arena.course.people.remedies import ChooseColumn, ExportAgain, NameEncoding
from arena.terminal.remedies.words import as_command
from arena.text import for_a_shell


@as_command.register
def _name_encoding(remedy: NameEncoding) -> str:
    return "Or name its code page with --encoding, such as cp1250 (Central European), cp1251 (Cyrillic) or mac_roman."


@as_command.register
def _choose_column(remedy: ChooseColumn) -> str:
    return f"Give one whole heading, as in: --column {for_a_shell(remedy.headings[0])}"


@as_command.register
def _export_again(remedy: ExportAgain) -> str:
    return f"Export it again, and print to another file: `> {remedy.file_name}` empties it before it is read."
