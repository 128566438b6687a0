"""Commands that put a league on the web."""

import socket
import sys
from pathlib import Path

import click

from arena.cli.common import (
    jobs_option,
    league_argument,
    league_paths,
    no_code_option,
    results_option,
    show,
    warn,
)
from arena.cli.serving import PublicAddress, file_to_serve
from arena.config.paths import LeaguePaths
from arena.errors import SandboxUnavailable
from arena.terminal.commands import command_on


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
@click.argument("file", type=click.Path(path_type=Path), required=False)
@results_option
@click.option("--lay-out", is_flag=True, help="If this folder has no league, make FILE one for a class.")
@click.option("--host", metavar="ADDRESS", default="127.0.0.1", help="Listen here. 0.0.0.0 lets other machines in.")
@click.option("--public-address", metavar="URL", type=PublicAddress(), help="Where browsers reach it, behind a proxy.")
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    default=8000,
    help="Listen on this port. 0 takes any free one.",
)
@click.option("--max-upload", metavar="MB", type=click.IntRange(1, 50), default=10, help="The largest bot to take.")
@click.option("--quota", metavar="MB", type=click.IntRange(1), default=250, help="Room for all of one bot's uploads.")
@click.option(
    "--tries", metavar="N", type=click.IntRange(0), default=60, help="Tries an hour each; 0 for no workbench."
)
@jobs_option(default="cores less 1", spare=1)
@no_code_option
def serve(
    file: Path | None,
    results: Path | None,
    lay_out: bool,
    host: str,
    public_address: str | None,
    port: int,
    max_upload: int,
    quota: int,
    tries: int,
    no_code: bool,
    jobs: int,
) -> None:
    """Serve the site live, and take entrants' uploads.

    It plays what is unplayed in the background: at the start, and after each upload that passes its check.
    With no FILE it serves this folder's league, and lays out one for a class if there is none.
    The site also has a workbench, at which entrants write and try a bot in the browser.

    \b
    Examples:
      arena serve
      arena serve tournaments/spring.yaml
      arena serve tournaments/spring.yaml --host 0.0.0.0 --port 8080
    """
    if sys.platform == "win32":  # The server can't even be loaded there.
        raise SandboxUnavailable("the sandbox needs Linux, and this is Windows")
    from arena.web.server.live import ServerOptions
    from arena.web.server.serve import serve_league

    def announce(address: str, first_link: str | None) -> None:
        address = public_address or address
        show(f"Serving at {address}")
        if host in ("0.0.0.0", "::") and not public_address:
            warn(f"On another machine, put this one's name or address in its place, such as {socket.gethostname()}.")
        if first_link:
            warn("To run the league in a browser, open this link. It signs you in as its teacher, once:")
            warn(address + first_link)
        else:
            warn(f"The organiser's console is at {address}console.html")
        warn(f"Ctrl-C stops it. To let someone upload a bot: {command_on(paths, 'invite', 'NAME')}")

    if not host.strip():  # To the system, that would mean every address.
        raise click.BadParameter("give an address, such as 127.0.0.1", param_hint="--host")
    paths = league_paths(file_to_serve(file, lay_out=lay_out), results)
    click.get_current_context().meta["how_to_go_on"] = "Uploads and games are stored: serve again to go on."
    options = ServerOptions(jobs, max_upload, quota, tries, with_code=not no_code)
    serve_league(paths, host, port, options, announce)
    raise KeyboardInterrupt  # waitress has swallowed the real one
