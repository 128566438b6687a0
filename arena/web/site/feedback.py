"""Renders a student's feedback: as one file to hand to them, or as a part of a page on the live site."""

from functools import cache, partial
from importlib import resources

from markupsafe import escape

from arena.course.marks.feedback import Feedback, StoredFeedback, name_of
from arena.register.attachments import EarlierPage
from arena.register.ledger.ledger import Ledger
from arena.text import timestamp
from arena.web.site.links import Links
from arena.web.site.pages import render


class _LinksWithinAFile(Links):
    def replay(self, game_id: str) -> str:
        return f"#game-{game_id}"


def feedback_file(feedback: StoredFeedback, ledger: Ledger) -> str:
    """Make a whole page that needs no other file."""
    if isinstance(feedback, EarlierPage):
        return _with_names(feedback, ledger)
    return _render("feedback_file.html", feedback, ledger, _LinksWithinAFile(live=False), style=_style())


def feedback_on_the_site(feedback: StoredFeedback, ledger: Ledger, links: Links) -> str:
    """Make the HTML that stands inside the live site's page."""
    if isinstance(feedback, EarlierPage):
        return _with_names(feedback, ledger)
    return _render("feedback.html", feedback, ledger, links)


def _render(template: str, feedback: Feedback, ledger: Ledger, links: Links, **values: object) -> str:
    values |= {"timestamp": timestamp}
    return render(
        template, feedback.league, links, feedback=feedback, name_of=partial(name_of, ledger=ledger), **values
    )


def _with_names(page: EarlierPage, ledger: Ledger) -> str:
    return "".join(piece if isinstance(piece, str) else str(escape(name_of(piece, ledger))) for piece in page.pieces)


@cache
def _style() -> str:
    return (resources.files("arena.web.site") / "static" / "site.css").read_text(encoding="utf-8")
