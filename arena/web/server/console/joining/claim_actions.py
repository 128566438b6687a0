"""Confirms and rejects claims, and undoes that."""

from flask import request

from arena.course import remedies
from arena.course.people.finding import Who
from arena.operations import claims
from arena.web.server.console.routing import Console
from arena.web.server.console.steps import Step, as_step
from arena.web.server.console.visit import Answer, BadField, Visit, about_field

_CLAIMS = "console/joining.html#claims"


def add_routes(console: Console) -> None:
    @console.action("/console/joining/confirm-clear", role="teacher")
    def confirm_clear(visit: Visit) -> Answer:
        """The page names those that it shows, so that one which came a moment ago isn't confirmed unseen."""
        among = set(_claims_named(visit)) if "claims" in request.form else None
        return Answer(claims.confirm_clear(visit.league, among).notices)

    @console.action("/console/joining/confirm", role="teacher")
    def confirm(visit: Visit) -> Answer:
        whom = _claims_named(visit)
        if not visit.who():
            raise BadField("who", "choose a student first")
        with about_field("who"):
            return visit.previewed(lambda: claims.confirm(visit.league, whom, visit.who()), "Confirm")

    @console.action("/console/joining/add", role="teacher")
    def add(visit: Visit) -> Answer:
        whom = _claims_named(visit)
        return visit.previewed(lambda: claims.add_to_the_class(visit.league, whom), "Add to the class")

    @console.action("/console/joining/undo", role="teacher")
    def undo(visit: Visit) -> Answer:
        whom = _claims_named(visit)
        return visit.previewed(lambda: claims.take_back_confirmation(visit.league, whom), "Part them")

    @console.action("/console/joining/reject", role="teacher")
    def reject(visit: Visit) -> Answer:
        whom = _claims_named(visit)
        return visit.previewed(lambda: claims.reject(visit.league, whom), "Reject")

    @console.action("/console/joining/bring-back", role="teacher")
    def bring_back(visit: Visit) -> Answer:
        return Answer(claims.take_back_rejection(visit.league, _claims_named(visit)).notices)


def _claims_named(visit: Visit) -> list[Who]:
    """A page gives the numbers of `claims`, in one field or several. A remedy gives the name of one's `bot`."""
    if visit.text("bot"):
        return [visit.text("bot")]
    try:
        numbers: list[Who] = [int(word) for value in request.form.getlist("claims") for word in value.split()]
    except ValueError:
        numbers = []
    if not numbers:
        raise BadField("claims", "tick at least one first")
    return numbers


@as_step.register
def _confirm_claim(remedy: remedies.ConfirmClaim) -> Step:
    if remedy.student is None:
        return Step("Choose the student", _CLAIMS)
    return Step("Confirm the claim", "console/joining/confirm", {"bot": remedy.bot, "who": remedy.student})


@as_step.register
def _add_claimant(remedy: remedies.AddClaimant) -> Step:
    return Step("Add them to the class", "console/joining/add", {"bot": remedy.bot})


@as_step.register
def _reject_claim(remedy: remedies.RejectClaim) -> Step:
    return Step("Reject the claim", "console/joining/reject", {"bot": remedy.bot})


@as_step.register
def _confirm_clear_claims(_: remedies.ConfirmClearClaims) -> Step:
    return Step("Confirm the clear claims", "console/joining/confirm-clear", {})


@as_step.register
def _see_the_claims(_: remedies.SeeTheClaims) -> Step:
    return Step("See the claims", _CLAIMS)
