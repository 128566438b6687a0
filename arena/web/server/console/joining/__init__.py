"""The page on which a teacher gives the class list, gets the class's link, and settles the claims."""

from arena.course.people.claims import students_of
from arena.course.people.spreadsheet import ENCODINGS
from arena.operations import claims, class_link
from arena.web.server.console.joining import claim_actions, class_list, link_actions
from arena.web.server.console.joining.claim_groups import grouped_claims
from arena.web.server.console.routing import Console
from arena.web.server.console.visit import Visit


def add_routes(console: Console) -> None:
    for part in class_list, link_actions, claim_actions:
        part.add_routes(console)

    @console.page("/console/joining.html", role="teacher")
    def show_joining(visit: Visit) -> str:
        league = visit.league
        ledger = league.ledger()
        return visit.render(
            "joining.html",
            has_class_list=ledger.has_class_list,
            students=students_of(ledger),
            encodings=ENCODINGS,
            link=class_link.present_link(league),
            most_places=class_link.most_places(ledger),
            is_full=class_link.places_left(ledger) <= 0,
            waiting=grouped_claims(ledger),
            joined=claims.waiting_claims(ledger),
            confirmed=claims.confirmed_claims(ledger),
            rejected=claims.rejected_claims(ledger),
            ledger=ledger,
            work_of=lambda person: ledger.work(person.entry, league.terms),
        )
