"""Hands out the ways in: the class's link, tokens for a mail merge, and a guest's token."""

from arena.course import remedies
from arena.operations import class_link, invitations
from arena.web.server.console.routing import Console
from arena.web.server.console.steps import Step, as_step
from arena.web.server.console.visit import Answer, BadField, Download, Visit, about_field


def add_routes(console: Console) -> None:
    @console.action("/console/joining/link", role="teacher")
    def make_the_link(visit: Visit) -> Answer:
        class_link.open_link(visit.league, replace=False)
        return Answer()

    @console.action("/console/joining/replace-link", role="teacher")
    def replace_the_link(visit: Visit) -> Answer:
        return visit.previewed(lambda: class_link.open_link(visit.league, replace=True)[1], "Replace the link")

    @console.action("/console/joining/close-link", role="teacher")
    def close_the_link(visit: Visit) -> Answer:
        return visit.previewed(lambda: class_link.close_link(visit.league), "Close the link")

    @console.action("/console/joining/tokens", role="teacher")
    def download_tokens(visit: Visit) -> Answer:
        replace = bool(visit.text("replace"))
        if replace and not visit.is_accepted:
            return Answer(html=visit.fragment("joining_new_tokens.html"), accept="Replace all the tokens")
        made = invitations.invite_listed(visit.league, replace=replace)
        if not made.made:
            return Answer(made.notices)
        sheet = f"{invitations.mail_merge(made)}\n".encode("utf-8-sig")  # Without that mark, Excel garbles accents.
        invitations.confirm_delivery(visit.league, made)
        return Answer(made.notices, download=Download("tokens.csv", sheet))

    @console.action("/console/joining/guest", role="teacher")
    def invite_a_guest(visit: Visit) -> Answer:
        if not visit.text("name"):
            raise BadField("name", "give a name for their bot")
        with about_field("name"):
            made = invitations.invite_guest(visit.league, visit.text("name"))
        invitations.confirm_delivery(visit.league, made)
        return Answer(made.notices, visit.fragment("token.html", token=made.made[0].token, page="upload"))


@as_step.register
def _replace_the_link(_: remedies.ReplaceTheLink) -> Step:
    return Step("Replace the link", "console/joining/replace-link", {})


@as_step.register
def _replace_tokens(_: remedies.ReplaceTokens) -> Step:
    return Step("Replace everybody's tokens", "console/joining/tokens", {"replace": "yes"})


@as_step.register
def _add_an_entrant(_: remedies.AddAnEntrant) -> Step:
    return Step("Invite a guest", "console/joining.html#guest")
