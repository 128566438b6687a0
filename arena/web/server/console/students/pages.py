"""A student's page, and those of their games and of their work at the workbench."""

from flask import request

from arena.contests.league.standings import rivals_of
from arena.course.questions import in_words
from arena.intake.bots import MAX_NAME
from arena.operations.entrant.tries import kept_tries
from arena.operations.hand_ins import list_hand_ins
from arena.operations.overview import Entrant, read_log
from arena.program import File
from arena.register.drafts import draft_of
from arena.register.ledger.people import Person
from arena.register.ledger.work import Work
from arena.web.server.console.routing import Console
from arena.web.server.console.students.listings import listings_of
from arena.web.server.console.visit import Visit
from arena.web.server.entrant_page import entrant_page, version_ratings


def add_routes(console: Console) -> None:
    @console.page("/console/students/<int:number>.html", role="assistant")
    def show_student(visit: Visit, number: int) -> str:
        league = visit.league
        events = read_log(league, visit.student(number).id)  # This comes first, since it takes in the bots' folder.
        person, work = entrant_numbered(visit, number)
        grade, why_no_grade, is_being_rated = console.latest_marks.of_one(league, person)
        questions = grade.questions if grade else [in_words(work, asked) for asked in work.questions_on(work.playing)]
        view = visit.live.last_view()
        bot = view.bot_of(work.entry) if view and work.playing else None
        return visit.render(
            "student/overview.html",
            person=person,
            work=work,
            grade=grade,
            why_no_grade=why_no_grade,
            is_being_rated=is_being_rated,
            questions=questions,
            scheme=league.tournament.marks,
            standing=view.by_name[bot.name] if view and bot else None,
            hand_ins=list_hand_ins(league, work),
            ratings=version_ratings(view, league, work),
            events=events[::-1],
            classmates=_possible_mates(visit, person),
            zone=_zone_of(work),
            longest_name=MAX_NAME,
            megabytes=visit.live.options.max_megabytes,
            why_closed=visit.live.why_closed(),
            asked=request.args,
        )

    @console.page("/console/students/<int:number>/games.html", role="assistant")
    def show_games(visit: Visit, number: int) -> str:
        person, work = entrant_numbered(visit, number)
        own = entrant_page(visit.live, visit.league, work)
        view = visit.live.view()
        standing = view.by_name.get(own.standing.name) if view and own.standing else None
        rivals = rivals_of(view.standings, standing) if view and standing else []
        return visit.render("student/games.html", person=person, work=work, own=own, rivals=rivals)

    @console.page("/console/students/<int:number>/workbench.html", role="assistant")
    def show_workbench(visit: Visit, number: int) -> str:
        person, work = entrant_numbered(visit, number)
        draft = draft_of(visit.league.register, person)
        files = [File(file.path, False, file.text.encode()) for file in draft.files] if draft else []
        return visit.render(
            "student/workbench.html",
            person=person,
            work=work,
            listings=listings_of(files, request.args.get("file")),
            tries=kept_tries(visit.league, person),
        )


def entrant_numbered(visit: Visit, number: int) -> Entrant:
    person = visit.student(number)
    return Entrant(person, visit.league.work(person.entry))


def _possible_mates(visit: Visit, person: Person) -> list[Person]:
    everybody = visit.league.ledger().people()
    in_the_class = [other for other in everybody if not other.is_dropped and other.role != "claim"]
    others = [other for other in in_the_class if other.entry.id != person.entry.id]
    return sorted(others, key=lambda other: other.name.casefold())


def _zone_of(work: Work) -> str:
    """Name the zone in which a teacher most likely means a time."""
    deadline = work.allowance.league_deadline or work.allowance.extension
    return str(deadline.start.tzinfo) if deadline else "UTC"
