"""Says what a change of settings would play, and whose marks it would move. Call these inside a preview."""

import contextlib
from collections.abc import Iterator, Sequence

from arena.config.tournament import Tournament
from arena.contests.final.games import parts_of_final
from arena.contests.final.terms import changed_terms
from arena.contests.league.plan import Plan, RunOptions, check_lineup, make_plan
from arena.course.marks.grades import Grade
from arena.course.marks.grading import Grades, compute_grades
from arena.errors import ArenaError, TooFewBots
from arena.events import Notice
from arena.intake.bots import HOUSE
from arena.league import OpenLeague
from arena.league.lineup import load_lineup
from arena.operations.settings.draft import Draft
from arena.operations.settings.values import BadSetting
from arena.register.ledger.facts import SettingChange
from arena.schedule.schedule import refuse_oversized
from arena.store.reader import NotRunYet, last_setup
from arena.text import listing, plural

_MOST_NAMED = 12
_SIZES = ("matches_per_bot", "games", "seats")


def consequences(league: OpenLeague, draft: Draft) -> list[Notice]:
    if not draft.changes:
        return []
    before = None
    with contextlib.suppress(ArenaError):  # The change may be the cure.
        before = plan_under(league, draft.old)
    after = plan_under(league, draft.new, draft.changes)
    sentences = list(_about_the_deadline(draft))
    if not last_setup(league.paths.results):
        sentences.append("No games have been played yet, so none is played again and no mark moves.")
    else:
        sentences += _about_games(before, after, draft.new)
        sentences += _about_marks(league, draft, before, after)
    return [Notice(sentence) for sentence in sentences]


def plan_under(league: OpenLeague, tournament: Tournament, changes: Sequence[SettingChange] = ()) -> Plan | None:
    """Plan a run as the server would, or refuse the settings. Without results or enough bots, there is no plan."""
    league.suppose(tournament)
    last_run = last_setup(league.paths.results)
    options = RunOptions()
    if last_run:
        seed = last_run.conditions.seed if last_run.seed_source == "fixed" and not tournament.seed else None
        options = RunOptions(seed=seed, sandboxed=last_run.conditions.sandboxed)
    _require_room_for_the_class(league, changes)
    try:
        lineup = load_lineup(league, plays_here=False)
        # A machine that can't sandbox bots is no reason to refuse a setting.
        check_lineup(tournament, lineup, RunOptions(sandboxed=False), league.labels())
        with league.results() as (store, _):
            return make_plan(store, tournament, lineup, options, lambda _: None)
    except (TooFewBots, NotRunYet):
        return None
    except ArenaError as error:
        for change in changes:
            if change.key.startswith(HOUSE) and f"named '{change.key.removeprefix(HOUSE)}'" in str(error).lower():
                raise BadSetting(change.key, "a student's bot has this name; rename that one first") from None
        raise


def _require_room_for_the_class(league: OpenLeague, changes: Sequence[SettingChange]) -> None:
    """Otherwise the last students to hand in would be refused."""
    changed = [key for key in _SIZES if any(change.key == key for change in changes)]
    if not changed:
        return
    tournament = league.tournament
    try:
        refuse_oversized(tournament, len(tournament.listings) + len(league.ledger().entries()))
    except ArenaError as error:
        raise BadSetting(changed[0], str(error).removeprefix(f"{tournament.paths.file}: ")) from None


def _about_the_deadline(draft: Draft) -> Iterator[str]:
    if draft.new.deadline and draft.new.deadline != draft.old.deadline and draft.new.deadline.has_passed:
        yield "That deadline has passed, so all that is handed in from now on is late."


def _needs_games(before: Plan | None, after: Plan | None) -> bool:
    """Say whether the change leaves games to play that weren't outstanding anyway."""
    if after is None:
        return True
    if before is None:
        return after.to_do.games > 0
    new_matches = {match.id for match in after.schedule.matches} - {match.id for match in before.schedule.matches}
    is_other = bool(new_matches) or after.schedule.deals > before.schedule.deals
    return is_other and after.to_do.games > 0


def _about_games(before: Plan | None, after: Plan | None, tournament: Tournament) -> Iterator[str]:
    if after is None:
        yield f"Nothing is played until the league has {tournament.seats} bots, to fill a table."
        return
    if not _needs_games(before, after):
        yield "No game is played again."
        return
    matches = plural(after.to_do.matches, "match", "matches")
    yield f"The league then has {plural(after.to_do.games, 'game')} to play, in {matches}."
    if before and (before.schedule.conditions, before.schedule.seats) != (after.schedule.conditions, tournament.seats):
        played = plural(before.schedule.games - before.to_do.games, "game")
        yield f"That sets aside the {played} played so far. Nothing is deleted, so changing back costs no games."


def _about_marks(league: OpenLeague, draft: Draft, before: Plan | None, after: Plan | None) -> Iterator[str]:
    with league.results() as (store, _):
        finals = store.finals()
        finished = [final for final in finals if final.result]
        latest = parts_of_final(store, finished[-1].number)[0] if finished else None
    if finals and not finals[-1].result and changed_terms(finals[-1], draft.new):
        yield "A final is unfinished, and can't go on under these settings."
    if latest and changed_terms(latest, draft.new):
        yield (
            f"This stops the marks of final {latest.number}, since the league would have "
            f"{listing(changed_terms(latest, draft.new))}. There are none until you change back, play a new final, "
            "or choose that final's marks all the same."
        )
        return
    old = _grades_under(league, draft.old, before)
    if not latest and _needs_games(before, after):
        names = [grade.name for grade in old.rows if grade.result and not grade.override] if old else []
        if names and draft.new.marks:
            yield f"The marks of {listing(names, _MOST_NAMED)} wait for those games, and may move."
        else:
            yield "Nobody has a mark that this would move."
        return
    new = _grades_under(league, draft.new, after)
    if new:
        yield _moves(old, new)
    elif latest:
        yield (
            f"This stops the marks of final {latest.number}, which gave no verdicts against one of these baselines. "
            "There are none until you take its points away, or play a new final."
        )
    else:
        yield "The marks can't be worked out, since a bot that has points is not in the league."


def _grades_under(league: OpenLeague, tournament: Tournament, plan: Plan | None) -> Grades | None:
    league.suppose(tournament)
    with league.results() as (store, schedule):
        try:
            return compute_grades(league, store, plan.schedule if plan else schedule, ())
        except ArenaError:
            return None


def _moves(old: Grades | None, new: Grades) -> str:
    earlier = {_whose(grade): grade.mark for grade in old.rows} if old else {}
    lines = [
        f"{grade.name}: from {_in_words(earlier.get(_whose(grade)))} to {_in_words(grade.mark)}"
        for grade in new.rows
        if grade.mark != earlier.get(_whose(grade))
    ]
    summary = f"It moves {plural(len(lines), 'mark')}." if lines else "No mark moves."
    if old and old.scheme and new.scheme and old.scheme.out_of != new.scheme.out_of:
        summary += f" Full marks go from {old.scheme.out_of:g} to {new.scheme.out_of:g}."
    return "\n".join([summary, *lines])


def _whose(grade: Grade) -> int | str:
    return grade.person.id if grade.person else grade.bot


def _in_words(mark: float | None) -> str:
    return "no mark" if mark is None else f"{mark:g}"
