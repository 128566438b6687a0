"""Commands that put a league on the web."""

import sys
from pathlib import Path

import click

from arena.cli.common import (
    add_option,
    encoding_option,
    jobs_option,
    league_argument,
    no_code_option,
    opened,
    refresh_what_is_public,
    show,
    show_csv,
    warn,
    warn_of,
)
from arena.config.paths import LeaguePaths
from arena.errors import SandboxUnavailable
from arena.terminal.commands import command_on
from arena.text import printable


@click.command()
@league_argument
def report(paths: LeaguePaths) -> None:
    """Write the league's site, with replays, to a folder.

    It opens from the disk or from any static host. It holds no seed, source or log.

    \b
    Example:
      arena report tournaments/spring.yaml
    """
    from arena.web.site.static_site import write_site

    front_page = write_site(paths)
    show(f"Wrote {front_page}. Open it in a browser, or publish the folder {front_page.parent}.")


@click.command()
@league_argument
@click.option("--host", metavar="ADDRESS", default="127.0.0.1", help="Listen here. 0.0.0.0 lets other machines in.")
@click.option("--port", metavar="N", type=click.IntRange(0, 65535), default=8000, help="0 takes any free port.")
@click.option("--max-upload", metavar="MB", type=click.IntRange(1, 50), default=10, help="The largest bot to take.")
@click.option("--quota", metavar="MB", type=click.IntRange(1), default=250, help="Room for all of one bot's uploads.")
@click.option(
    "--tries", metavar="N", type=click.IntRange(0), default=60, help="Tries an hour each; 0 for no workbench."
)
@jobs_option(default="cores less 1", spare=1)
@no_code_option
def serve(
    paths: LeaguePaths, host: str, port: int, max_upload: int, quota: int, tries: int, no_code: bool, jobs: int
) -> None:
    """Serve the site live, and take entrants' uploads.

    It plays what is unplayed in the background: at the start, and after each upload that passes its check.

    \b
    Examples:
      arena serve tournaments/spring.yaml
      arena serve tournaments/spring.yaml --host 0.0.0.0 --port 8080
    """
    if sys.platform == "win32":  # The server can't even be loaded there.
        raise SandboxUnavailable("the sandbox needs Linux, and this is Windows")
    from arena.web.server.live import ServerOptions
    from arena.web.server.serve import serve_league

    def announce(address: str) -> None:
        show(f"Serving at {address}")
        warn(f"Ctrl-C stops it. To let someone upload a bot: {command_on(paths, 'invite', 'NAME')}")

    if not host.strip():  # To the system, that would mean every address.
        raise click.BadParameter("give an address, such as 127.0.0.1", param_hint="--host")
    click.get_current_context().meta["how_to_go_on"] = "Uploads and games are stored: serve again to go on."
    options = ServerOptions(jobs, max_upload, quota, tries, with_code=not no_code)
    serve_league(paths, host, port, options, announce)
    raise KeyboardInterrupt  # waitress has swallowed the real one


@click.command()
@league_argument
@click.argument("name", required=False)
@click.option("--roster", metavar="CSV", type=click.Path(path_type=Path), help="Invite everyone on this class list.")
@click.option("--new-only", is_flag=True, help="With --roster: only those who have no token yet. This is the default.")
@click.option("--replace", is_flag=True, help="With --roster: everyone, which ends the tokens that they have.")
@add_option
@encoding_option
def invite(
    paths: LeaguePaths,
    name: str | None,
    roster: Path | None,
    new_only: bool,
    replace: bool,
    add: bool,
    encoding: str | None,
) -> None:
    """Print a token that lets an entrant upload one bot.

    NAME is a bot's name, or a person's name, id or address. The token is shown only now, and replaces any that they
    had. With --roster, it prints a CSV for a mail merge, of those who have none yet.

    \b
    Examples:
      arena invite tournaments/spring.yaml Rusty
      arena invite tournaments/spring.yaml --roster class.csv > tokens.csv
      arena invite tournaments/spring.yaml --roster class.csv --replace > new-tokens.csv
    """
    from arena.cli.sheets import class_list_rows
    from arena.operations.entrant.access import has_fixed_seed
    from arena.operations.invitations import confirm_delivery, invite_class, invite_one
    from arena.report.formats import csv_table

    if (name is None) == (roster is None):
        raise click.UsageError("give either a bot's NAME or --roster CSV")
    if new_only and not roster:
        raise click.UsageError("--new-only goes with --roster CSV")
    if replace and not roster:
        raise click.UsageError("--replace goes with --roster CSV; inviting one NAME again always replaces their token")
    if new_only and replace:
        raise click.UsageError("give either --new-only or --replace")
    if add and roster:
        raise click.UsageError("--add goes with a NAME; everyone on a class list is added anyway")
    if name and name.lower().endswith(".csv"):
        raise click.UsageError(f"to invite everyone on a class list, put --roster before {printable(name)}")
    with opened(paths) as league:
        if roster:
            invitations = invite_class(league, class_list_rows(roster, encoding), replace=replace)
            rows = [[one.name, one.shown_id, one.email, one.entry.name, token] for one, token in invitations.made]
            show_csv(csv_table(["name", "id", "email", "bot", "token"], rows))
        else:
            invitations = invite_one(league, name or "", add=add)
            show(invitations.made[0].token)
        confirm_delivery(league, invitations)
        warn_of(invitations.notices)
        refresh_what_is_public(league)
        if has_fixed_seed(league):
            warn("Warning: this league has a fixed seed, and takes no uploads while it has.")
        deadline = league.tournament.deadline
        if deadline and deadline.has_passed and league.terms.late_per_day:
            warn(f"Warning: the deadline was {deadline.words}, so uploads are late without `arena entrants extend`.")
        elif deadline and deadline.has_passed:
            warn(f"Warning: the deadline was {deadline.words}, so uploads need `arena entrants extend`.")
