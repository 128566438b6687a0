"""`arena entrants`: commands that show and change who is in a league."""

from pathlib import Path

import click

from arena.cli.common import (
    dry_run_option,
    encoding_option,
    in_words,
    league_argument,
    opened,
    rows_format_option,
    show,
    show_csv,
    show_outcome,
    warn,
    warn_of,
)
from arena.config.paths import LeaguePaths
from arena.errors import ArenaError
from arena.terminal.commands import command_on


@click.group()
def entrants() -> None:
    """Show and change who is in a league.

    An entry is one bot's place in the league, with its people and its versions. WHO is an entry's name, or a person's
    id, address or name. No command here plays a game again.

    \b
    Examples:
      arena entrants sync tournaments/spring.yaml class.csv
      arena entrants list tournaments/spring.yaml
    """


@entrants.command("list")
@league_argument
@rows_format_option
def list_(paths: LeaguePaths, style: str) -> None:
    """Print who is in, with what, and since when.

    \b
    Example:
      arena entrants list tournaments/spring.yaml --format json
    """
    from arena.cli.reports.entrants import render_entrants
    from arena.operations.overview import list_entrants

    with opened(paths) as league:
        rows, warnings = list_entrants(league)
    if style == "text" and not rows:
        show(f"Nobody has entered yet. To add a class: {command_on(paths, 'entrants sync', 'class.csv')}")
    else:
        (show_csv if style == "csv" else show)(render_entrants(rows, style))
    warn_of(warnings)


@entrants.command()
@league_argument
@click.argument("who", required=False)
@rows_format_option
def log(paths: LeaguePaths, who: str | None, style: str) -> None:
    """Print every hand-in and decision, the oldest first.

    With WHO, it prints those that bear on that person's or entry's mark.

    \b
    Example:
      arena entrants log tournaments/spring.yaml 1001
    """
    from arena.cli.reports.entrants import render_log
    from arena.operations.overview import read_log

    with opened(paths) as league:
        events = read_log(league, who)
    if style == "text" and not events:
        show("Nothing has been handed in or decided yet.")
    else:
        (show_csv if style == "csv" else show)(render_log(events, style))


@entrants.command()
@league_argument
@click.argument("roster", metavar="CSV", type=click.Path(path_type=Path))
@encoding_option
@dry_run_option
def sync(paths: LeaguePaths, roster: Path, encoding: str | None, dry_run: bool) -> None:
    """Add and correct people from a class list.

    It drops nobody, and replaces no token.

    \b
    Example:
      arena entrants sync tournaments/spring.yaml class.csv
    """
    from arena.cli.sheets import class_list_rows
    from arena.operations import people

    class_list = class_list_rows(roster, encoding)
    with opened(paths, dry_run=dry_run) as league:
        show_outcome(league, people.sync(league, class_list))


@entrants.command()
@league_argument
def claims(paths: LeaguePaths) -> None:
    """Print the claims that wait, and what is unclear about each.

    \b
    Example:
      arena entrants claims tournaments/spring.yaml
    """
    from arena.operations.claims import describe_open_claims

    with opened(paths) as league:
        show(in_words(describe_open_claims(league)) or "No claim is waiting.")


@entrants.command()
@league_argument
@click.argument("who", nargs=-1)
@click.option("--all", "all_clear", is_flag=True, help="Each that fits one student, and that nobody contests.")
@click.option("--as", "student", metavar="STUDENT", help="The student who it is, whatever the claim typed.")
@click.option("--add", is_flag=True, help="Add them to the class, as a new student.")
@click.option("--undo", is_flag=True, help="Part the claim and its work from the student.")
@dry_run_option
def confirm(
    paths: LeaguePaths, who: tuple[str, ...], all_clear: bool, student: str | None, add: bool, undo: bool, dry_run: bool
) -> None:
    """Accept claims that came through the class's link.

    WHO is a claim's bot, the student whom it names, or what it typed. Its token and its work become the student's.

    \b
    Examples:
      arena entrants confirm tournaments/spring.yaml --all
      arena entrants confirm tournaments/spring.yaml "Cobalt Otter" --as 1001
    """
    from arena.operations import claims

    if bool(who) == all_clear:
        raise click.UsageError("give either WHO or --all")
    if [all_clear, student is not None, add, undo].count(True) > 1:
        raise click.UsageError("give only one of --all, --as, --add and --undo")
    with opened(paths, dry_run=dry_run) as league:
        if all_clear:
            outcome = claims.confirm_clear(league)
        elif add:
            outcome = claims.add_to_the_class(league, who)
        elif undo:
            outcome = claims.take_back_confirmation(league, who)
        else:
            outcome = claims.confirm(league, who, student)
        show_outcome(league, outcome)


@entrants.command()
@league_argument
@click.argument("who", nargs=-1)
@click.option("--strangers", is_flag=True, help="Each that fits no student by id, address or name.")
@click.option("--all", "everybody", is_flag=True, help="Each that waits. With no class list, all who have joined.")
@click.option("--undo", is_flag=True, help="Let them wait again, with their tokens and their work.")
@dry_run_option
def reject(
    paths: LeaguePaths, who: tuple[str, ...], strangers: bool, everybody: bool, undo: bool, dry_run: bool
) -> None:
    """Turn away claims that came through the class's link.

    Their tokens are refused, their bots are withdrawn, and the link has room again.

    \b
    Example:
      arena entrants reject tournaments/spring.yaml --strangers
    """
    from arena.operations import claims

    if [bool(who), strangers, everybody].count(True) != 1:
        raise click.UsageError("give one of WHO, --strangers and --all")
    if undo and strangers:
        raise click.UsageError("--undo goes with WHO or --all")
    with opened(paths, dry_run=dry_run) as league:
        if undo:
            outcome = claims.take_back_rejection(league, who or None)
        elif who:
            outcome = claims.reject(league, who)
        else:
            outcome = claims.reject_many(league, only_strangers=strangers)
        show_outcome(league, outcome)


@entrants.command()
@league_argument
@click.argument("who")
@click.argument("name")
@dry_run_option
def rename(paths: LeaguePaths, who: str, name: str, dry_run: bool) -> None:
    """Give a bot a new public name.

    Its games, versions, history and tokens follow, and old links still lead to it, unless they say who somebody is.

    \b
    Example:
      arena entrants rename tournaments/spring.yaml 1001 Glacier
    """
    from arena.operations import people

    with opened(paths, dry_run=dry_run) as league:
        show_outcome(league, people.rename(league, who, name))


@entrants.command()
@league_argument
@click.argument("who", nargs=-1, required=True, metavar="WHO WHO...")
@click.option("--undo", is_flag=True, help="Take each of them out of their team, with their own work.")
@dry_run_option
def team(paths: LeaguePaths, who: tuple[str, ...], undo: bool, dry_run: bool) -> None:
    """Let people share one bot and its grade.

    The others join the first one's entry. Each one's token works for it.

    \b
    Example:
      arena entrants team tournaments/spring.yaml Fjord bo@example.org
    """
    from arena.operations import people

    if len(who) < 2 and not undo:
        raise click.UsageError("a team needs at least two: name the one whose bot stays, and then the others")
    with opened(paths, dry_run=dry_run) as league:
        show_outcome(league, people.leave_team(league, who) if undo else people.form_team(league, who[0], who[1:]))


@entrants.command()
@league_argument
@click.argument("who")
@click.argument("time", nargs=-1, metavar="TIME")
@click.option("--undo", is_flag=True, help="Go back to the league's deadline.")
@dry_run_option
def extend(paths: LeaguePaths, who: str, time: tuple[str, ...], undo: bool, dry_run: bool) -> None:
    """Give somebody a deadline of their own.

    Their team shares it. It never gives less time than the class has.

    \b
    Example:
      arena entrants extend tournaments/spring.yaml 1001 "2027-03-04 23:59 Europe/Oslo"
    """
    from arena.config.deadline import read_time
    from arena.operations import work

    if bool(time) == undo:
        raise click.UsageError("give either a TIME or --undo")
    deadline = None if undo else read_time(" ".join(time), "TIME")
    with opened(paths, dry_run=dry_run) as league:
        show_outcome(league, work.extend(league, who, deadline))


@entrants.command()
@league_argument
@click.argument("who")
@click.option("--undo", is_flag=True, help="Go by when it arrived again.")
@dry_run_option
def excuse(paths: LeaguePaths, who: str, undo: bool, dry_run: bool) -> None:
    """Count what has been handed in so far as on time.

    \b
    Example:
      arena entrants excuse tournaments/spring.yaml 1001
    """
    from arena.operations import work

    with opened(paths, dry_run=dry_run) as league:
        show_outcome(league, work.take_back_excuse(league, who) if undo else work.excuse(league, who))


@entrants.command()
@league_argument
@click.argument("who")
@click.argument("version", type=click.IntRange(1))
@dry_run_option
def use(paths: LeaguePaths, who: str, version: int, dry_run: bool) -> None:
    """Let an earlier version play again.

    It is as late or as timely as it was.

    \b
    Example:
      arena entrants use tournaments/spring.yaml Fjord 2
    """
    from arena.operations import work

    with opened(paths, dry_run=dry_run) as league:
        show_outcome(league, work.use(league, who, version))


@entrants.command()
@league_argument
@click.argument("who")
@click.option("--undo", is_flag=True, help="Bring them back, with their bot and their token.")
@dry_run_option
def drop(paths: LeaguePaths, who: str, undo: bool, dry_run: bool) -> None:
    """Take someone out of the class and its grades.

    Their bot is withdrawn, unless they have a team-mate.

    \b
    Example:
      arena entrants drop tournaments/spring.yaml cy@example.org
    """
    from arena.operations import people

    with opened(paths, dry_run=dry_run) as league:
        show_outcome(league, people.bring_back(league, who) if undo else people.drop(league, who))


@entrants.command()
@league_argument
@click.argument("words", nargs=-1, metavar="WHO TEXT")
@click.option("--all", "for_all", is_flag=True, help="For the whole class, in place of WHO.")
@click.option("--undo", is_flag=True, help="Remove the comment, in place of TEXT.")
@dry_run_option
def comment(paths: LeaguePaths, words: tuple[str, ...], for_all: bool, undo: bool, dry_run: bool) -> None:
    """Add your own words to someone's feedback.

    It replaces your last comment for them. Their team-mates read it too, while they are a team.

    \b
    Examples:
      arena entrants comment tournaments/spring.yaml 1001 "A clear report."
      arena entrants comment tournaments/spring.yaml --all "Questions by Friday, please."
    """
    from arena.operations import people

    words_wanted = [not for_all, not undo].count(True)
    if len(words) != words_wanted or not all(word.strip() for word in words):
        raise click.UsageError("give WHO or --all, and then one TEXT in quotes or --undo")
    who = None if for_all else words[0]
    text = None if undo else words[-1].strip()
    with opened(paths, dry_run=dry_run) as league:
        show_outcome(league, people.comment(league, who, text))


@entrants.command()
@league_argument
@click.argument("who")
@click.argument("points", required=False)
@click.option("--reason", metavar="TEXT", help="Why. The student's feedback and the log show it.")
@click.option("--undo", is_flag=True, help="Let their mark follow from their bot again.")
@dry_run_option
def mark(paths: LeaguePaths, who: str, points: str | None, reason: str | None, undo: bool, dry_run: bool) -> None:
    """Give one person a mark of your own.

    It stands, whatever their bot earns, until you undo it. POINTS are out of the league's full marks.

    \b
    Example:
      arena entrants mark tournaments/spring.yaml 1001 0 --reason "Copied from a classmate."
    """
    from arena.operations.own_marks import give_mark, read_points, take_back_mark

    if undo == (points is not None) or (undo and reason):
        raise click.UsageError("give either POINTS with --reason TEXT, or --undo")
    if points is not None and reason in (None, "", "TEXT"):  # The last is from a suggested command, pasted as it was.
        raise click.UsageError("say why in your own words after --reason, which the student will read")
    try:
        number = None if points is None else read_points(points, "POINTS")
    except ArenaError as error:
        raise click.UsageError(str(error)) from None
    with opened(paths, dry_run=dry_run) as league:
        if number is None:
            show_outcome(league, take_back_mark(league, who))
        else:
            show_outcome(league, give_mark(league, who, number, reason or ""))


@entrants.command()
@league_argument
@click.argument("who")
@click.option("--yes", is_flag=True, help="Go ahead. It can't be undone.")
@dry_run_option
def erase(paths: LeaguePaths, who: str, yes: bool, dry_run: bool) -> None:
    """Forget a person for good.

    With an entry's last person go its source and logs. Its games stay, under a neutral name.

    \b
    Example:
      arena entrants erase tournaments/spring.yaml 1003 --yes
    """
    from arena.operations import erasing
    from arena.web.site.republishing import publisher_of

    click.get_current_context().meta["how_to_go_on"] = "Run the same command to finish erasing."
    with opened(paths, dry_run=dry_run) as league:
        show_outcome(league, erasing.erase(league, who, publisher_of(paths), is_confirmed=yes or dry_run))
        warn("Your own files, such as class lists, downloads, backups and copies of the site, are yours to see to.")
