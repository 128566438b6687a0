"""`arena invite`: tokens for entrants and staff, and the class's link."""

import json
from pathlib import Path
from typing import Literal

import click

from arena.cli.common import (
    add_option,
    encoding_option,
    format_option,
    league_argument,
    opened,
    refresh_what_is_public,
    show,
    show_csv,
    show_outcome,
    warn,
    warn_of,
)
from arena.config.paths import LeaguePaths
from arena.text import printable


@click.command()
@league_argument
@click.argument("name", required=False)
@click.option("--link", is_flag=True, help="Print the one link through which the whole class can join.")
@click.option("--close", is_flag=True, help="End the class's link.")
@click.option("--roster", metavar="CSV", type=click.Path(path_type=Path), help="Invite everyone on this class list.")
@click.option("--new-only", is_flag=True, help="With --roster: only those who have no token yet. This is the default.")
@click.option("--replace", is_flag=True, help="With --roster or --link: make new ones, which ends the present ones.")
@click.option("--role", type=click.Choice(["teacher", "assistant"]), help="Put NAME on the staff.")
@click.option("--remove", is_flag=True, help="Take NAME off the staff.")
@add_option
@encoding_option
@format_option
def invite(
    paths: LeaguePaths,
    name: str | None,
    link: bool,
    close: bool,
    roster: Path | None,
    new_only: bool,
    replace: bool,
    role: Literal["teacher", "assistant"] | None,
    remove: bool,
    add: bool,
    encoding: str | None,
    style: str,
) -> None:
    """Print the class's link, or somebody's token.

    NAME is a bot's name, or a person's name, id or address. The token is shown only now, and replaces any that they
    had. With --roster, it prints a CSV for a mail merge, of those who have none yet. With --link, it prints what
    follows the site's address in the link, and JSON has that as `code` and `path`.

    \b
    Examples:
      arena invite tournaments/spring.yaml --link
      arena invite tournaments/spring.yaml Rusty
      arena invite tournaments/spring.yaml "Al Moss" --role assistant
      arena invite tournaments/spring.yaml --roster class.csv > tokens.csv
    """
    if [name is not None, roster is not None, link or close].count(True) != 1:
        raise click.UsageError("give either a bot's NAME or --roster CSV, or else --link")
    if new_only and not roster:
        raise click.UsageError("--new-only goes with --roster CSV")
    if replace and name is not None:
        raise click.UsageError(
            "--replace goes with --roster CSV or --link; inviting one NAME again always replaces their token"
        )
    if replace and (new_only or close):
        raise click.UsageError(f"give either {'--close' if close else '--new-only'} or --replace")
    if add and name is None:
        raise click.UsageError("--add goes with a NAME; everyone on a class list is added anyway")
    if (role or remove) and name is None:
        raise click.UsageError("--role and --remove go with the NAME of a teacher or an assistant")
    if remove and role:
        raise click.UsageError("give either --role or --remove")
    if style == "json" and not (link or close):
        raise click.UsageError("--format json goes with --link")
    if name and name.lower().endswith(".csv"):
        raise click.UsageError(f"to invite everyone on a class list, put --roster before {printable(name)}")

    if close:
        _close_the_link(paths, style)
    elif link:
        _show_the_link(paths, style, replace=replace)
    elif role or remove:
        _change_the_staff(paths, name or "", role)
    else:
        _invite_entrants(paths, name or "", roster, encoding, add=add, replace=replace)


def _show_the_link(paths: LeaguePaths, style: str, *, replace: bool) -> None:
    from arena.operations.class_link import open_link

    with opened(paths) as league:
        link, outcome = open_link(league, replace=replace)
    show(json.dumps({"code": link.code, "path": link.path}) if style == "json" else link.path)
    warn(f"Put the site's address before it, as in https://dice.example.org{link.path}")
    warn_of(outcome.notices)
    _warn_of_what_stops_uploads(paths)


def _close_the_link(paths: LeaguePaths, style: str) -> None:
    from arena.operations.class_link import close_link

    with opened(paths) as league:
        warn_of(close_link(league).notices)
    if style == "json":
        show(json.dumps({"code": None, "path": None}))


def _change_the_staff(paths: LeaguePaths, name: str, role: Literal["teacher", "assistant"] | None) -> None:
    """With no role, they leave it."""
    from arena.operations.invitations import confirm_delivery
    from arena.operations.staff import invite_staff, remove_staff

    with opened(paths) as league:
        if role is None:
            show_outcome(league, remove_staff(league, name))
            return
        invitations = invite_staff(league, name, role, replace=True)
        show(invitations.made[0].token)
        confirm_delivery(league, invitations)
    warn_of(invitations.notices)
    warn("They sign in with it at the site's address, followed by /console.html")


def _invite_entrants(
    paths: LeaguePaths, name: str, roster: Path | None, encoding: str | None, *, add: bool, replace: bool
) -> None:
    from arena.cli.sheets import class_list_rows
    from arena.operations.invitations import confirm_delivery, invite_class, invite_one, mail_merge

    with opened(paths) as league:
        if roster:
            invitations = invite_class(league, class_list_rows(roster, encoding), replace=replace)
            show_csv(mail_merge(invitations))
        else:
            invitations = invite_one(league, name, add=add)
            show(invitations.made[0].token)
        confirm_delivery(league, invitations)
        warn_of(invitations.notices)
        refresh_what_is_public(league)
    _warn_of_what_stops_uploads(paths)


def _warn_of_what_stops_uploads(paths: LeaguePaths) -> None:
    from arena.operations.entrant.access import has_fixed_seed

    with opened(paths) as league:
        if has_fixed_seed(league):
            warn("Warning: this league has a fixed seed, and takes no uploads while it has.")
        deadline = league.tournament.deadline
        if deadline and deadline.has_passed and league.terms.late_per_day:
            warn(f"Warning: the deadline was {deadline.words}, so uploads are late without `arena entrants extend`.")
        elif deadline and deadline.has_passed:
            warn(f"Warning: the deadline was {deadline.words}, so uploads need `arena entrants extend`.")
