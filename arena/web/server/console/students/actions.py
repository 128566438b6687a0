"""What staff can do about one student. Each form names them as `Visit.who` reads it, and `undo` takes a thing back."""

from flask import request

from arena.config.deadline import Deadline, read_time
from arena.course.people.finding import find
from arena.course.remedies import SubmitLate
from arena.errors import ArenaError
from arena.operations import erasing, own_marks, people, submitting, work
from arena.operations.invitations import confirm_delivery, invite_one
from arena.register.change import now
from arena.register.storage.files import SentFile
from arena.web.server.console.routing import Console
from arena.web.server.console.visit import Answer, BadField, Visit, about_field
from arena.web.site.republishing import publisher_of


def add_routes(console: Console) -> None:
    for act in comment, token:
        console.action(f"/console/students/{act.__name__}", role="assistant")(act)
    for act in rename, team, extend, excuse, use, withdraw, mark, drop, erase, redate:
        console.action(f"/console/students/{act.__name__}", role="teacher")(act)
    megabytes = console.live.options.max_megabytes
    console.action("/console/students/submit", role="teacher", megabytes=megabytes + 1)(submit)


def comment(visit: Visit) -> Answer:
    text = None if _is_undoing() else visit.text("text")
    if text == "":
        raise BadField("text", "write the comment first")
    return Answer(people.comment(visit.league, visit.who(), text).notices)


def token(visit: Visit) -> Answer:
    person = find(visit.league.ledger(), visit.who()).one_person()
    if person.holds_a_token and not visit.is_accepted:
        return Answer(html=visit.fragment("student/new_token.html", person=person), accept="Make a new token")
    invitations = invite_one(visit.league, person.id)
    confirm_delivery(visit.league, invitations)
    return Answer(invitations.notices, visit.fragment("token.html", token=invitations.made[0].token, page="upload"))


def rename(visit: Visit) -> Answer:
    with about_field("name"):
        return Answer(people.rename(visit.league, visit.who(), visit.text("name")).notices)


def team(visit: Visit) -> Answer:
    if _is_undoing():
        return visit.previewed(lambda: people.leave_team(visit.league, [visit.who()]), "Take them out")
    mate = request.form.get("mate", type=int) or visit.text("guest")
    if not mate:
        raise BadField("mate", "choose a team-mate first")
    host = visit.who()
    guest = mate
    if visit.text("host") == "mate":
        host = mate
        guest = visit.who()
    with about_field("mate"):
        return visit.previewed(lambda: people.form_team(visit.league, host, [guest]), "Make the team")


def extend(visit: Visit) -> Answer:
    deadline = None if _is_undoing() else _time_typed(visit, "the deadline")
    return Answer(work.extend(visit.league, visit.who(), deadline).notices)


def excuse(visit: Visit) -> Answer:
    operation = work.take_back_excuse if _is_undoing() else work.excuse
    return Answer(operation(visit.league, visit.who()).notices)


def use(visit: Visit) -> Answer:
    return Answer(work.use(visit.league, visit.who(), _version_chosen()).notices)


def withdraw(visit: Visit) -> Answer:
    return visit.previewed(lambda: work.withdraw(visit.league, visit.who()), "Withdraw")


def mark(visit: Visit) -> Answer:
    if _is_undoing():
        return Answer(own_marks.take_back_mark(visit.league, visit.who()).notices)
    with about_field("points"):
        points = own_marks.read_points(visit.text("points"))
    with about_field("points" if visit.text("reason") else "reason"):
        return Answer(own_marks.give_mark(visit.league, visit.who(), points, visit.text("reason")).notices)


def drop(visit: Visit) -> Answer:
    if _is_undoing():
        return Answer(people.bring_back(visit.league, visit.who()).notices)
    return visit.previewed(lambda: people.drop(visit.league, visit.who()), "Drop")


def erase(visit: Visit) -> Answer:
    league = visit.league
    if not visit.text("is_understood"):
        raise BadField("is_understood", "tick the box first, since erasing can't be undone")
    publisher = publisher_of(league.paths)
    answer = visit.previewed(lambda: erasing.erase(league, visit.who(), publisher, is_confirmed=True), "Erase for good")
    warning = visit.fragment("student/erasing.html")
    return answer._replace(html=warning, go_to="console.html" if visit.is_accepted else None)


def submit(visit: Visit) -> Answer:
    _require_checks(visit)
    files = _files_chosen(visit)
    when = visit.text("when")
    at = _past_time_typed(visit) if when == "at" else None
    try:
        outcome = submitting.submit_files(visit.league, visit.who(), files, late=when == "late", at=at)
    except ArenaError as error:
        if SubmitLate() in error.remedies:
            raise BadField("when", f"{error} Give the time at which it really came, or hand it in as late") from error
        raise
    visit.live.jobs.wake()
    return Answer(outcome.notices)


def redate(visit: Visit) -> Answer:
    _require_checks(visit)
    outcome = submitting.give_the_time(visit.league, visit.who(), _version_chosen(), _past_time_typed(visit))
    visit.live.jobs.wake()
    return Answer(outcome.notices)


def _is_undoing() -> bool:
    return "undo" in request.form


def _version_chosen() -> int:
    number = request.form.get("version", type=int)
    if number is None:
        raise BadField("version", "choose a version first")
    return number


def _time_typed(visit: Visit, what: str) -> Deadline:
    if not visit.text("time"):
        raise BadField("time", "give a date and a time")
    with about_field("time"):
        read_time(f"{visit.text('time')} UTC", what)  # If this passes, any fault is the zone's.
    with about_field("zone"):
        return read_time(f"{visit.text('time')} {visit.text('zone')}", what)


def _past_time_typed(visit: Visit) -> Deadline:
    time = _time_typed(visit, "a hand-in")
    if time.start > now():
        raise BadField("time", f"{time.words} has not come yet")
    return time


def _files_chosen(visit: Visit) -> list[SentFile]:
    files = [SentFile(part.filename, part.stream) for part in request.files.getlist("bot") if part.filename]
    size = sum(file.size for file in files)
    megabytes = visit.live.options.max_megabytes
    if not size:
        raise BadField("bot", "what you chose is empty" if files else "choose a file first")
    if size > megabytes << 20:
        raise BadField("bot", f"a bot can be at most {megabytes} MB here")
    return files


def _require_checks(visit: Visit) -> None:
    reason = visit.live.why_closed()
    if reason:
        raise ArenaError(f"no work can be checked here, so nothing was handed in: {reason}")
