"""The page on which a teacher invites and removes staff."""

from arena.operations import staff
from arena.operations.invitations import confirm_delivery
from arena.operations.staff import StaffRole
from arena.web.server.console.routing import Console
from arena.web.server.console.visit import Answer, BadField, Visit, about_field


def add_routes(console: Console) -> None:
    @console.page("/console/staff.html", role="assistant")
    def show_staff(visit: Visit) -> str:
        return visit.render("staff.html", staff=staff.list_staff(visit.league), longest_name=staff.LONGEST_NAME)

    @console.action("/console/staff/invite", role="teacher")
    def invite(visit: Visit) -> Answer:
        with about_field("name"):
            return _give_token(visit, replace=False)

    @console.action("/console/staff/token", role="teacher")
    def replace_token(visit: Visit) -> Answer:
        staff.member_called(visit.league.ledger(), visit.text("name"))  # An old page must bring nobody back.
        if not visit.is_accepted:
            warning = visit.fragment("staff_new_token.html", name=visit.text("name"))
            return Answer(html=warning, accept="Make a new token")
        return _give_token(visit, replace=True)

    @console.action("/console/staff/remove", role="teacher")
    def remove(visit: Visit) -> Answer:
        return visit.previewed(lambda: staff.remove_staff(visit.league, visit.text("name")), "Remove")


def _give_token(visit: Visit, *, replace: bool) -> Answer:
    invitations = staff.invite_staff(visit.league, visit.text("name"), _role_chosen(visit), replace=replace)
    confirm_delivery(visit.league, invitations)
    token = invitations.made[0].token
    return Answer(invitations.notices, visit.fragment("token.html", token=token, page="console.html"))


def _role_chosen(visit: Visit) -> StaffRole:
    match visit.text("role"):
        case "teacher":
            return "teacher"
        case "assistant":
            return "assistant"
    raise BadField("role", "choose teacher or assistant")
