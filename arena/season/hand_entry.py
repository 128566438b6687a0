"""What the organiser enters by hand, with the marks that its grade needs."""

from collections.abc import Callable

from arena.config.tournament import Tournament
from arena.entrants.bots import Bot, name_key
from arena.season.import_record import Entered, editing_record, read_record
from arena.season.reports import Reports
from arena.season.submit import Submission, refuse_after_deadline, submit_bot


def enter_by_hand(
    bot: Bot, league: Tournament, *, late: bool, sandboxed: bool, say: Callable[[str], None]
) -> Submission:
    if not late:
        refuse_after_deadline(league)
    results = league.paths.results
    is_in_class = any(name_key(each.bot) == name_key(bot.name) for each in read_record(results).entrants)
    submission = submit_bot(bot, league, sandboxed=sandboxed, say=say)
    check = submission.check
    if is_in_class:
        Reports(results).add(bot.name, check.passed, submission.verdict(), check.describe(), check.bot.identity.hash)
    if check.passed and late and not submission.unchanged:
        with editing_record(results) as record:
            record.submitted_late.append(Entered(check.bot.name, check.bot.identity.hash, late=True))
    return submission
