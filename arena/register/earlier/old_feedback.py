"""Takes over the feedback that release 1.2.0 kept as HTML, and the places where it wrote pages."""

import html
import re
from pathlib import Path

from arena.config.paths import LeaguePaths
from arena.register.attachments import EarlierPage
from arena.register.change import Change
from arena.register.earlier.records import OldEntry, OldPerson
from arena.register.ledger.facts import FeedbackFiled, FeedbackReleased, MarkBasis
from arena.register.ledger.people import Person

# There, a rival's name stood alone in its element, and the bot's own name also began sentences about it.
_AS_A_RIVAL = r'(?:(?<=class="name">)|(?<=<b>))(?:{})(?=<)'
_AS_ITS_OWN = r'(?:(?<=<p>)|(?<=class="card">))(?:{})(?= )'
_MARK = re.compile(r"<h2>Your mark: (?P<mark>[\d.]+) of (?P<out_of>[\d.]+)</h2>")


def add_feedback(change: Change, entry: OldEntry, old: OldPerson, person: Person, paths: LeaguePaths) -> None:
    # A team's former name may be that of somebody who is later erased. One person's goes with their page.
    was_shared = any(member is not old for member in entry.people + entry.past_members)
    own_names = [entry.name, *entry.former_names] if was_shared else [entry.name]
    if old.feedback:
        time, page = old.feedback
        released = FeedbackReleased(time=time, person=person.id, basis=_mark_in(page))
        change.add(released, _as_data(page, change, own_names))
    for written_to in old.feedback_files:
        path = _place_today(Path(written_to), paths.root)
        if path.is_file():
            page = path.read_text(encoding="utf-8", errors="replace")
            fact = FeedbackFiled(person=person.id, path=paths.from_root(path), root_inode=paths.root.stat().st_ino)
            change.add(fact, _as_data(page, change, own_names))


def _mark_in(page: str) -> MarkBasis:
    found = _MARK.search(page)
    return MarkBasis(mark=float(found["mark"]), out_of=float(found["out_of"])) if found else MarkBasis()


def _place_today(written_to: Path, root: Path) -> Path:
    """That release kept absolute paths. The league's folder may have been renamed or copied since."""
    for start in range(1, len(written_to.parts) - 1):
        inside = root.joinpath(*written_to.parts[start:])
        if inside.is_file():
            return inside
    return written_to


def _as_data(page: str, change: Change, own_names: list[str]) -> EarlierPage:
    """Cut the bots' names out of a page, so that erasing one needn't search for it."""
    entries = change.ledger.all_entries.values()
    ids = {_escaped(name): entry.id for entry in entries for name in entry.former_names}
    ids |= {_escaped(entry.name): entry.id for entry in entries}
    as_a_rival = _AS_A_RIVAL.format("|".join(map(re.escape, ids)))
    as_its_own = _AS_ITS_OWN.format("|".join(re.escape(_escaped(name)) for name in own_names))
    pieces = re.split(f"({as_a_rival}|{as_its_own})", page)
    return EarlierPage([ids[piece] if position % 2 else piece for position, piece in enumerate(pieces)])


def _escaped(name: str) -> str:
    return html.escape(name, quote=False).replace('"', "&#34;").replace("'", "&#39;")
