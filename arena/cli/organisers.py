"""Commands that set up and run a league."""

import sys
from pathlib import Path

import click

from arena.cli.common import (
    Duration,
    encoding_option,
    jobs_option,
    late_option,
    league_argument,
    league_paths,
    results_option,
    rows_format_option,
    show,
    warn,
    warn_to_run,
)
from arena.cli.no_sandbox import no_sandbox_option
from arena.config.paths import LeaguePaths
from arena.text import command_line


@click.command()
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(path_type=Path, file_okay=False))
def init(folder: Path) -> None:
    """Lay out a new league, with starter bots.

    It never overwrites a file.

    \b
    Example:
      arena init club && arena run club/tournaments/spring.yaml
    """
    from arena.lab.starters import lay_out_league

    file = lay_out_league(folder)
    show(f"Wrote {file}, and starter bots in {folder / 'bots'}. Next: {command_line(['arena', 'run'], str(file))}")


@click.command("import")
@click.argument("source", type=click.Path(path_type=Path))
@click.option("--to", "file", metavar="FILE", type=click.Path(path_type=Path), required=True, help="The league.")
@click.option("--roster", metavar="CSV", type=click.Path(path_type=Path), help="The class list, with the bots' names.")
@click.option(
    "--credit",
    "credits",
    nargs=2,
    multiple=True,
    metavar="SUBMISSION WHO",
    help="Say whose work a submission is. Repeat it for each member of a group.",
)
@encoding_option
@rows_format_option
@late_option
@results_option
@jobs_option("Bots to check")
@no_sandbox_option
def import_(
    source: Path,
    file: Path,
    roster: Path | None,
    credits: tuple[tuple[str, str], ...],
    encoding: str | None,
    style: str,
    late: bool,
    results: Path | None,
    jobs: int,
    no_sandbox: bool,
) -> None:
    """Check a whole class's bots, and enter those that pass.

    SOURCE is a zip or a folder: a download from Canvas, Moodle, Blackboard, Brightspace, Gradescope or GitHub
    Classroom, or one file, archive or folder for each entrant. Importing again enters only what changed.

    \b
    Examples:
      arena import submissions.zip --to tournaments/spring.yaml
      arena import submissions.zip --to tournaments/spring.yaml --roster class.csv
    """
    click.get_current_context().meta["how_to_go_on"] = "The bots that passed are in: run the same command to go on."
    from arena.cli.sheets import class_list_rows
    from arena.config.tournament import read_tournament
    from arena.course.downloads.class_import import import_class
    from arena.course.downloads.import_report import notes_for_organiser, render_import
    from arena.course.submit import has_fixed_seed, refuse_after

    league = read_tournament(league_paths(file, results))
    if not late:
        refuse_after(
            league.deadline,
            "to import all the same, add --late: it marks new work late, unless the download says that it was on time",
        )
    class_list = class_list_rows(roster, encoding) if roster else None
    if has_fixed_seed(league):
        warn("Warning: this league has a fixed seed. A bot whose author can guess it can compute the dice.")
    done = import_class(
        source, league, class_list, leave_out=roster, credits=credits, jobs=jobs, sandboxed=not no_sandbox, late=late
    )
    # What settles a doubt must work when it is pasted, so it has every option that this import needed.
    again = ["arena", "import", str(source.absolute() if str(source).startswith("-") else source), "--to", str(file)]
    for option, value in ("--roster", roster), ("--encoding", encoding), ("--results", results):
        again += [option, str(value)] if value else []
    again += ["--late"] * late + ["--no-sandbox"] * no_sandbox
    show(render_import(done, style, again))
    if style != "text":
        warn("\n\n".join(notes_for_organiser(done, again)))
    warn(f"To play their matches: {league.paths.command('run')}")


@click.command()
@league_argument
@jobs_option()
@click.option("--seed", metavar="S", help="Fix the dice, for experiments. Whoever guesses S can compute them.")
@click.option("--reseed", is_flag=True, help="Make a new secret seed, and count from nothing. It can't be undone.")
@no_sandbox_option
@click.option("--cluster", metavar="ADDRESS", help="Play on the Dask scheduler at this address.")
@click.option("--max-time", type=Duration(), help="Stop by then, as in 90s, 10m or 2h, with the matches even.")
def run(
    paths: LeaguePaths,
    jobs: int,
    seed: str | None,
    reseed: bool,
    no_sandbox: bool,
    cluster: str,
    max_time: float | None,
) -> None:
    """Play what is still unplayed, and print the standings.

    Stop it at any time: the same command goes on from the last stored block.

    \b
    Examples:
      arena run tournaments/spring.yaml
      arena run tournaments/spring.yaml --max-time 10m
      arena run tournaments/spring.yaml --seed 7 --results /tmp/trial
    """
    click.get_current_context().meta["how_to_go_on"] = "Finished blocks are stored: run the same command to go on."
    from arena.api import League
    from arena.terminal.standings import render_standings

    league = League(paths)
    standings = league.run(
        jobs=jobs, seed=seed, reseed=reseed, sandbox=not no_sandbox, cluster=cluster, progress=True, max_time=max_time
    )
    show(render_standings(standings, paths))
    warn(f"\nFor a site with replays: {paths.command('report')}")


@click.command()
@league_argument
@click.argument("name")
def withdraw(paths: LeaguePaths, name: str) -> None:
    """Take a submitted bot out of a league.

    Its games stay stored, and count again if the same version returns.

    \b
    Example:
      arena withdraw tournaments/spring.yaml Rusty
    """
    from arena.config.tournament import read_tournament
    from arena.course.submit import withdraw_bot
    from arena.intake.bots import default_name

    kept = withdraw_bot(read_tournament(paths), name)
    show(
        f"Withdrew {default_name(kept)}, and moved it to {kept}."
        if kept
        else f"The waiting uploads of {name} will not play."
    )
    warn_to_run(paths)


@click.command()
@league_argument
def verify(paths: LeaguePaths) -> None:
    """Derive the dice again, and referee every stored game again.

    Names the first game that differs, and exits with 1.

    \b
    Example:
      arena verify tournaments/spring.yaml
    """
    from arena.database import DamagedStore
    from arena.store.reader import open_results
    from arena.store.verify import Discrepancy, verify_results
    from arena.terminal.progress import progress_bar

    try:
        with open_results(paths) as (store, schedule):
            total = sum(stored.block.games for stored in store.all_blocks())
            with progress_bar(total, sys.stderr.isatty()) as progress:
                games = verify_results(store, schedule, progress.update)
    except (Discrepancy, DamagedStore) as failure:
        show(f"FAILED: {failure}")
        sys.exit(1)
    show(
        f"Verified {games:,} stored games: the dice, moves, places and tallies all follow from the seed and the rules."
    )


@click.command()
def doctor() -> None:
    """Try each sandbox guard on this machine.

    Exits with 1 if there is a gap.
    """
    from arena.cli.reports.doctor import examine_machine

    if not examine_machine(show):
        sys.exit(1)
