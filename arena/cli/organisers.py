"""Commands that set up and run a league."""

import sys
from pathlib import Path

import click

from arena.cli.common import (
    Duration,
    dry_run_option,
    encoding_option,
    jobs_option,
    late_option,
    league_argument,
    league_paths,
    opened,
    refresh_what_is_public,
    results_option,
    rows_format_option,
    show,
    show_outcome,
    warn,
    warn_of_a_fixed_seed,
    warn_of_unplayed_games,
)
from arena.cli.no_sandbox import no_sandbox_option
from arena.config.paths import LeaguePaths
from arena.terminal.commands import command_on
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
@click.option("--on-time", is_flag=True, help="Go ahead after the deadline. Work with no time of its own is on time.")
@results_option
@jobs_option("Bots to check")
@no_sandbox_option
@dry_run_option
def import_(
    source: Path,
    file: Path,
    roster: Path | None,
    credits: tuple[tuple[str, str], ...],
    encoding: str | None,
    style: str,
    late: bool,
    on_time: bool,
    results: Path | None,
    jobs: int,
    no_sandbox: bool,
    dry_run: bool,
) -> None:
    """Check a whole class's bots, and enter those that pass.

    SOURCE is a zip or a folder: a download from Canvas, Moodle, Blackboard, Brightspace, Gradescope or GitHub
    Classroom, or one file, archive or folder for each entrant. Importing again enters only what changed. It exits with
    1 if some of the work couldn't be checked.

    \b
    Examples:
      arena import submissions.zip --to tournaments/spring.yaml
      arena import submissions.zip --to tournaments/spring.yaml --roster class.csv
    """
    click.get_current_context().meta["how_to_go_on"] = "What was stored is kept: run the same command to go on."
    from arena.cli.reports.imports import notes_for_organiser, render_import
    from arena.cli.sheets import class_list_rows
    from arena.jobs.tasks import Means
    from arena.operations.importing import ImportRequest, import_download
    from arena.terminal.progress import RunProgress

    if late and on_time:
        raise click.UsageError("work of unknown time is either --late or --on-time; leave one out")
    paths = league_paths(file, results)
    class_list = class_list_rows(roster, encoding) if roster else []
    request = ImportRequest(source, class_list, roster.name if roster else None, credits)
    if late or on_time:
        request = request._replace(undated="late" if late else "on_time")
    with opened(paths, dry_run=dry_run) as league:
        warn_of_a_fixed_seed(league)
        with RunProgress() as progress:
            report = import_download(league, request, Means(not no_sandbox, jobs), progress)
        # What settles a doubt must work when it is pasted, so it has every option that this import needed.
        again = [
            "arena",
            "import",
            str(source.absolute() if str(source).startswith("-") else source),
            "--to",
            str(file),
        ]
        for option, value in ("--roster", roster), ("--encoding", encoding), ("--results", results):
            again += [option, str(value)] if value else []
        flags = {"--late": late, "--on-time": on_time, "--no-sandbox": no_sandbox}
        again += [flag for flag, is_given in flags.items() if is_given]
        show(render_import(report, style, again))
        if style != "text":
            warn("\n\n".join(notes_for_organiser(report, again)))
        refresh_what_is_public(league)
    if dry_run:
        return
    warn_of_unplayed_games(paths, "To play their matches")
    if any(outcome.result == "unchecked" for outcome in report.outcomes):
        sys.exit(1)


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

    It first checks any work that waits. The standings are the ranking of the bots. Stop it at any time: the same
    command goes on from the last stored block.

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
    warn(f"\nFor a site with replays: {command_on(paths, 'report')}")


@click.command()
@league_argument
@click.argument("name")
@dry_run_option
def withdraw(paths: LeaguePaths, name: str, dry_run: bool) -> None:
    """Take a submitted bot out of a league.

    Its games stay stored, and count again if the same version returns.

    \b
    Example:
      arena withdraw tournaments/spring.yaml Rusty
    """
    from arena.operations import work

    with opened(paths, dry_run=dry_run) as league:
        show_outcome(league, work.withdraw(league, name))


@click.command("next")
@league_argument
@click.argument("new_file", metavar="NEW", type=click.Path(path_type=Path, dir_okay=False))
@click.option("--new-class", is_flag=True, help="Leave the students behind, as for a new year.")
@dry_run_option
def next_(paths: LeaguePaths, new_file: Path, new_class: bool, dry_run: bool) -> None:
    """Start the next assignment, in the tournament file NEW.

    It has the same settings, no deadline and no work. People, teams, bots' names and tokens carry over.

    \b
    Example:
      arena next tournaments/spring.yaml tournaments/summer.yaml
    """
    from arena.operations.next_assignment import start_next

    with opened(paths, dry_run=dry_run) as league:
        show_outcome(league, start_next(league, new_file, new_class=new_class))


@click.command()
@league_argument
def verify(paths: LeaguePaths) -> None:
    """Check the register, and referee every stored game again.

    The register is the record of hand-ins and decisions. Each game's dice are computed again from the league's secret
    seed. It names the first record or game that is not as it should be, and exits with 1.

    \b
    Example:
      arena verify tournaments/spring.yaml
    """
    from arena.database import DamagedStore
    from arena.operations import playing
    from arena.register.opening import RegisterMissing
    from arena.store.verify import Discrepancy
    from arena.terminal.progress import RunProgress

    try:
        with opened(paths) as league, RunProgress(shown=sys.stderr.isatty()) as progress:
            games, facts = playing.verify(league, progress)
    except (Discrepancy, DamagedStore, RegisterMissing) as failure:
        show(f"FAILED: {failure}")
        sys.exit(1)
    show(
        f"Verified {games:,} stored games: the dice, moves, places and tallies all follow from the seed and the rules."
    )
    if facts:
        show("The register's hand-ins, decisions and files all match their checksums.")


@click.command()
def doctor() -> None:
    """Try each sandbox guard on this machine.

    Exits with 1 if there is a gap.
    """
    from arena.cli.reports.doctor import examine_machine

    if not examine_machine(show):
        sys.exit(1)
