"""Words the remedies for a class: its people, their work and their marks."""

from arena.course import remedies
from arena.league.remedies import EnterForeignBots, StartNextAssignment
from arena.league.serving import is_served
from arena.report.standings import PlayLongerMatches
from arena.terminal.commands import command_on
from arena.terminal.playing import advice_on_playing
from arena.terminal.remedies.words import as_command, league_command, league_in_hand
from arena.text import for_a_shell


@as_command.register
def _see_the_class(_: remedies.SeeTheClass) -> str:
    return f"To see who is in: {league_command('entrants list')}"


@as_command.register
def _add_an_entrant(_: remedies.AddAnEntrant) -> str:
    return "For a guest or a bot of your own, give --add. A new student belongs on the class list."


@as_command.register
def _replace_tokens(_: remedies.ReplaceTokens) -> str:
    return f"To replace everyone's, add --replace. For one that is lost: {league_command('invite', 'WHO')}"


@as_command.register
def _rename_a_bot(_: remedies.RenameABot) -> str:
    return f"To give a bot another name: {league_command('entrants rename', 'WHO', 'NAME')}"


@as_command.register
def _drop_somebody(_: remedies.DropSomebody) -> str:
    return f"To take somebody out: {league_command('entrants drop', 'WHO')}"


@as_command.register
def _bring_back(remedy: remedies.BringBack) -> str:
    return f"To bring them back: {league_command('entrants drop --undo', remedy.who)}"


@as_command.register
def _join_team(remedy: remedies.JoinTeam) -> str:
    return f"To make them one team: {league_command('entrants team', remedy.host, remedy.guest or 'WHO')}"


@as_command.register
def _excuse(remedy: remedies.Excuse) -> str:
    return f"To count it as on time: {league_command('entrants excuse', remedy.who)}"


@as_command.register
def _use_version(remedy: remedies.UseVersion) -> str:
    return f"To let version {remedy.number} count: {league_command('entrants use', remedy.who, str(remedy.number))}"


@as_command.register
def _give_the_time(remedy: remedies.GiveTheTime) -> str:
    copy_it = league_command(f"source --version {remedy.number}", remedy.who, "DIR")
    return f"Or hand it in with its real time, by `arena submit --at TIME`. To get its files: {copy_it}"


@as_command.register
def _give_own_mark(remedy: remedies.GiveOwnMark) -> str:
    points = "POINTS" if remedy.points is None else f"{remedy.points:g}"
    return f"To make it their mark: {league_command('entrants mark', remedy.who, points)} --reason TEXT"


@as_command.register
def _submit_one_bot(_: remedies.SubmitOneBot) -> str:
    return "For one bot, use `arena submit`."


@as_command.register
def _submit_as(remedy: remedies.SubmitAs) -> str:
    return f"For that one, give --name {for_a_shell(remedy.name)}"


@as_command.register
def _submit_late(_: remedies.SubmitLate) -> str:
    return "To enter a bot all the same, add --late, or say when it was handed in with --at TIME."


@as_command.register
def _import_late(_: remedies.ImportLate) -> str:
    return (
        "To import all the same, add --late or --on-time, which say how new work counts if its time is unknown. "
        "For Moodle's times, give its grading worksheet with --roster."
    )


@as_command.register
def _finish_the_import(_: remedies.FinishTheImport) -> str:
    return "To finish it, run the same `arena import` again."


@as_command.register
def _credit_the_work(remedy: remedies.CreditTheWork) -> str:
    credit = for_a_shell("--credit", remedy.submission, remedy.student)
    drop = league_command("entrants drop", remedy.bot)
    return f"If it is theirs, run the same `arena import` again with {credit}. If it is no student's: {drop}"


@as_command.register
def _check_work(_: remedies.CheckWork) -> str:
    if is_served(league_in_hand()):
        return "The league is being served, and the server checks it. Its log says what is in the way, if anything is."
    return f"To check it, or to learn what is in the way: {league_command('run')}"


@as_command.register
def _update_standings(_: remedies.UpdateStandings) -> str:
    return advice_on_playing(league_in_hand(), "To update the standings")


@as_command.register
def _withdraw(remedy: remedies.Withdraw) -> str:
    return f"To take it out, which gives it a mark of 0: {league_command('withdraw', remedy.who)}"


@as_command.register
def _grade_the_league(_: remedies.GradeTheLeague) -> str:
    return f"For the league as it is now: {league_command('grades --current')}"


@as_command.register
def _play_longer_matches(remedy: PlayLongerMatches) -> str:
    return f"To play that many, put in the tournament file games: {remedy.games}"


@as_command.register
def _set_the_marks(_: remedies.SetTheMarks) -> str:
    return "Add to the tournament file a line such as marks: {beat: {threshold: 10}}"


@as_command.register
def _release_feedback(_: remedies.ReleaseFeedback) -> str:
    return f"To release it anew: {league_command('grades --release')}"


@as_command.register
def _take_back_feedback(_: remedies.TakeBackFeedback) -> str:
    return f"To take it off the site: {league_command('grades --take-back')}"


@as_command.register
def _write_feedback(_: remedies.WriteFeedback) -> str:
    return "To write it to files, use --feedback DIR."


@as_command.register
def _hide_the_reviews_code(_: remedies.HideTheReviewsCode) -> str:
    return "To hide that too, give `arena serve` --no-code."


@as_command.register
def _invite(_: remedies.Invite) -> str:
    return f"To give somebody a token: {league_command('invite', 'WHO')}"


@as_command.register
def _confirm_erasure(_: remedies.ConfirmErasure) -> str:
    return "To go ahead, add --yes."


@as_command.register
def _start_next_assignment(_: StartNextAssignment) -> str:
    return f"For a new assignment or year, with a folder of its own: {league_command('next', 'NEW.yaml')}"


@as_command.register
def _enter_foreign_bots(remedy: EnterForeignBots) -> str:
    return f"To let them play here, delete the file {remedy.owner_file}"


@as_command.register
def _erase_there_too(remedy: remedies.EraseThereToo) -> str:
    return f"To erase them there too: {command_on(remedy.paths, 'entrants erase --yes', remedy.who)}"


@as_command.register
def _see_the_log(remedy: remedies.SeeTheLog) -> str:
    return f"To see their hand-ins: {league_command('entrants log', remedy.who)}"


@as_command.register
def _confirm_claim(remedy: remedies.ConfirmClaim) -> str:
    command = f"{league_command('entrants confirm', remedy.bot)} --as {for_a_shell(remedy.student or 'STUDENT')}"
    return f"If it is {remedy.student or 'a student who mistyped'}: {command}"


@as_command.register
def _add_claimant(remedy: remedies.AddClaimant) -> str:
    return f"If it is a new student: {league_command('entrants confirm --add', remedy.bot)}"


@as_command.register
def _reject_claim(remedy: remedies.RejectClaim) -> str:
    return f"To turn it away: {league_command('entrants reject', remedy.bot)}"


@as_command.register
def _confirm_clear_claims(_: remedies.ConfirmClearClaims) -> str:
    return f"To confirm the clear ones: {league_command('entrants confirm --all')}"


@as_command.register
def _see_the_claims(_: remedies.SeeTheClaims) -> str:
    return f"To see the claims that wait: {league_command('entrants claims')}"


@as_command.register
def _replace_the_link(_: remedies.ReplaceTheLink) -> str:
    return f"To replace the link: {league_command('invite --link --replace')}"
