"""Words the remedies for class lists and gradebooks."""

from arena.course.people.remedies import (
    ChooseColumn,
    ExportAgain,
    FillFromTheLeague,
    NameEncoding,
    OverwriteCells,
    PlayTheFinalFirst,
)
from arena.terminal.remedies.words import as_command, league_command
from arena.text import for_a_shell


@as_command.register
def _name_encoding(remedy: NameEncoding) -> str:
    return "Or name its code page with --encoding, such as cp1250 (Central European), cp1251 (Cyrillic) or mac_roman."


@as_command.register
def _choose_column(remedy: ChooseColumn) -> str:
    return f"Give one whole heading, as in: --column {for_a_shell(remedy.headings[0])}"


@as_command.register
def _export_again(remedy: ExportAgain) -> str:
    return f"Export it again, and use --output: `> {remedy.file_name}` empties it before it is read."


@as_command.register
def _overwrite_cells(_: OverwriteCells) -> str:
    return "To replace all such values with Arena's marks, add --overwrite."


@as_command.register
def _play_the_final_first(_: PlayTheFinalFirst) -> str:
    return f"To play it: {league_command('final')}"


@as_command.register
def _fill_from_the_league(_: FillFromTheLeague) -> str:
    return "For the marks of the league as it is now, add --current."
