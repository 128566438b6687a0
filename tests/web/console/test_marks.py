"""The console's pages that give marks out: the marks, the gradebook and the feedback."""

import base64
import html
import io
import re
import shutil
import zipfile
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from arena.contests.final import extra_games
from tests.commands import command, sdk_bot, write
from tests.register.helpers import AFTER, BEFORE, DEADLINE, Course
from tests.support import LeagueFolder
from tests.web.accessibility import accessibility_problems
from tests.web.console.desk import Desk, sign_in, staff_token
from tests.web.helpers import MARKUP_NAME, bearer, do_jobs_in_this_process, listening

ROSTER = f"name,id,bot\nÅse Berg,1001,Fjord\nBo Chen,1002,Lantern\n{MARKUP_NAME},1003,Comet\n"
KEYS = {"deadline": DEADLINE, "marks": {"beat": {"honest": 0}, "sound": 100, "late_per_day": 0.1}}
BOOK = "id,Essay,Dice Points Grade <Numeric MaxPoints:20>\r\n1001,7,{}\r\n1002,8,{}\r\n1003,9,{}\r\n"
COLUMN = "Dice Points Grade <Numeric MaxPoints:20>"
PAGES = ["console/marks.html", "console/gradebook.html", "console/feedback.html"]


@pytest.fixture(scope="module")
def after_a_final(tmp_path_factory):
    """Åse has 90 for late work, Bo 100, and the third student handed in nothing."""
    course = Course(LeagueFolder(tmp_path_factory.mktemp("marks") / "league"))
    course.set(**KEYS)
    course.tokens = course.invite(ROSTER)
    course.submit("1001", 1, "--at", AFTER)
    bot = write(course.inbox / "bot.py", sdk_bot(before="print('<script>log of Bo</script>')"))
    command("submit", bot, "--to", course.file, "--name", "1002", "--at", BEFORE)
    course.run()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(extra_games, "MOST_GAMES", 4)
        command("final", course.file, "-j", 1)
    return course


@pytest.fixture
def course(after_a_final, league, open_client):
    course = Course(league)
    shutil.copytree(after_a_final.league.root, league.root, dirs_exist_ok=True)
    course.tokens = after_a_final.tokens
    course.client = open_client(league)
    do_jobs_in_this_process(course.client)
    course.teacher = Desk(course.client, staff_token(league))
    return course


def download(course, address):
    response = course.client.get(f"/{address}", headers=bearer(course.teacher.token))
    assert response.status_code == 200
    assert response.headers["Content-Disposition"].startswith("attachment")
    return response.data


def words_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def preview(course, book, **fields):
    return course.teacher.send("console/gradebook/preview", gradebook=("book.csv", book), **fields)["html"]


def fill(course, book, **fields):
    fingerprint = re.search(r'name="previewed"[^>]* value="(\w+)"', preview(course, book, **fields))[1]
    answer = course.teacher.send(
        "console/gradebook/fill", gradebook=("book.csv", book), previewed=fingerprint, **fields
    )
    return base64.b64decode(answer["download"]["base64"])


def exports(course):
    return sum("gradebook" in event["text"] for event in course.log())


def finish(course, address, **fields):
    course.teacher.send(address, **fields)
    course.client.live.jobs.runner.drain()


def preview_address(course, name):
    return "console/" + re.search(rf'href="(feedback/\d+\.html)[^"]*">{name}', course.teacher.page(PAGES[2]))[1]


def test_with_no_games_each_page_says_what_to_do(league, open_client):
    teacher = Desk(open_client(league.write()), staff_token(league))
    for address in PAGES:
        assert "No games have been played yet" in teacher.page(address)
    teacher.page("console/marks.html?of=yesterday", 404)
    teacher.page("console/feedback/99.html", 404)


def test_the_table_has_each_mark_and_its_csv_is_the_commands(course):
    course.entrants("mark", "1003", 40, "--reason", "<b>Oral exam")
    page = course.teacher.page(PAGES[0])
    rows = [words_of(row) for row in re.findall(r"<tr data-key.*?</tr>", page, re.DOTALL)]
    assert re.fullmatch(r"Åse Berg 1001 · Fjord 90 Version 1 .* 100 of 100 0 faults -10 1 day", rows[0])
    assert rows[2] == f"{MARKUP_NAME} 1003 · Comet 40 Given by a teacher, in place of 0: <b>Oral exam No work"
    assert MARKUP_NAME not in page and "<b>Oral" not in page
    assert "those of final 1" in words_of(page)
    assert "those of the league as it stands" in words_of(course.teacher.page("console/marks.html?of=league"))

    for source, options in ("latest", []), ("league", ["--current"]), ("1", ["--final", 1]):
        printed = command("grades", course.file, "--format", "csv", *options).stdout_bytes
        assert download(course, f"console/marks/marks.csv?of={source}") == printed


def test_a_question_comes_before_the_table_and_leaves_its_cell(course):
    course.import_({"chenbo_1002_5001_bot.py": "draft"}, "--late")
    before, _, table = course.teacher.page(PAGES[0]).partition('id="marks"')
    assert "1 question to settle" in before and "Bo Chen" in before
    assert table.count("Held back") == 1
    book = BOOK.format("", "", "").encode()
    assert "Left as it is, until their questions are settled" in preview(course, book, column=COLUMN)
    assert fill(course, book, column=COLUMN) == BOOK.format(18, "", 0).encode()


def test_marks_that_cant_be_given_say_why_and_how_to_go_on(course):
    finish(course, "console/feedback/release", accept="yes")
    course.set(**KEYS, rules={"dice": 2})
    for address in PAGES:
        page = course.teacher.page(address)
        assert "it now has other rules" in page and 'href="?of=1"' in page
        assert "cup.yaml" not in page
    assert "Take it back" in course.teacher.page(PAGES[2])
    assert 'id="marks"' in course.teacher.page("console/marks.html?of=1")
    assert "There is no final 7" in course.teacher.page("console/marks.html?of=7")

    course.set(deadline=DEADLINE)
    for address in PAGES[:2]:
        page = course.teacher.page(address)
        assert "gives no" in page and "Set the marks" in page


def test_an_unfinished_final_gives_no_marks_and_leads_on(course):
    assert "Final 2 is unfinished" in command("final", course.file, "--new", "--max-time", "0.001s").stderr
    page = course.teacher.page(PAGES[0])
    assert "those of final 1" in words_of(page)
    assert "A final is unfinished" in page and "Go on with the final" in page
    page = course.teacher.page("console/marks.html?of=2")
    assert "Final 2 is unfinished" in page and "Go on with the final" in page and 'id="marks"' not in page

    course.client.live.jobs.runner.stop()  # The job stays under way.
    course.teacher.send("console/final/start")
    page = course.teacher.page(PAGES[0])
    assert "A final is under way" in page and "Go to the final" in page
    assert "Go on with the final" not in page


def test_the_league_fills_a_gradebook_only_if_that_is_chosen(league, open_client):
    course = Course(league)
    course.set(**KEYS)
    course.sync()
    course.run()
    course.teacher = Desk(open_client(league), staff_token(league))
    page = course.teacher.page(PAGES[1])
    assert "gradebook.html?of=league" in page and 'type="file"' not in page
    book = BOOK.format("", "", "").encode()
    assert "has finished none" in preview(course, book, column=COLUMN)
    course.teacher.send("console/gradebook/fill", 400, gradebook=("book.csv", book), column=COLUMN)
    assert fill(course, book, column=COLUMN, of="league") == BOOK.format(0, 0, 0).encode()


def test_the_filled_gradebook_is_the_commands_and_only_saving_records_it(course):
    book = BOOK.format("", "15", "").encode("utf-16")
    choices = preview(course, book)
    assert re.findall(r'<option value="(.+?)"', choices) == ["Essay", html.escape(COLUMN)]
    assert "encoding" not in choices and "Save" not in choices
    assert 'name="overwrite"' in preview(course, book, column=COLUMN)
    assert exports(course) == 0

    filled = fill(course, book, column=COLUMN)
    assert exports(course) == 3
    output = course.inbox / "filled.csv"
    into = write(course.inbox / "book.csv", book)
    command("grades", course.file, "--into", into, "--column", "Dice", "--output", output)
    assert filled == output.read_bytes() == BOOK.format(18, 15, 0).encode("utf-16")
    assert fill(course, book, column=COLUMN, overwrite="on") == BOOK.format(18, 20, 0).encode("utf-16")


def test_a_mark_that_moves_after_the_preview_is_not_saved_unseen(course):
    book = BOOK.format("", "", "").encode()
    fill(course, book, column=COLUMN)
    seen = re.search(r'name="previewed"[^>]* value="(\w+)"', preview(course, book, column=COLUMN))[1]
    course.entrants("excuse", "1001")
    course.teacher.send("console/gradebook/fill", 400, gradebook=("book.csv", book), column=COLUMN, previewed=seen)
    assert exports(course) == 3
    assert "Åse Berg (1001): from 90 to 100, because it is now on time." in course.teacher.page(PAGES[0])


def test_an_encoding_is_asked_for_only_when_names_dont_fit_and_a_bad_file_is_refused(course):
    assert 'name="encoding"' not in preview(course, "name,Dice\nÅse Berg,\n".encode("cp1252"))
    book = "name,Dice\nÅse Berg,\n".encode("mac_roman")
    assert 'name="encoding"' in preview(course, book)
    assert fill(course, book, encoding="mac_roman") == book.replace(b"Berg,", b"Berg,90")

    for contents, cause in (b"", "is empty"), (b"PK\x03\x04", "is a workbook"), (b"id\n1001\n", "no column for marks"):
        refusal = course.teacher.send("console/gradebook/preview", 400, gradebook=("<i>.csv", contents))
        assert refusal["field"] == "gradebook" and cause in refusal["message"]
        assert "<i>" not in refusal["html"]
    assert "<i>" not in preview(course, b"id,name,<i>Dice\n1001,<i>Ann,<i>\n")


def test_the_preview_is_the_page_that_the_student_gets_and_its_games_open(course):
    assistant = Desk(course.client, staff_token(course.league, "Al", "assistant"))
    assistant.send("console/feedback/comment", text="<i>Well played.")
    address = preview_address(course, "Bo Chen")
    page = course.teacher.page(address)
    assert "&lt;i&gt;Well played." in page and "&lt;script&gt;log of Bo" in page
    games_address = urljoin(address, re.search(r'href="([^"]*games-\d+\.html)"', page)[1])
    game = re.search(r"replay\.html\?game=(\w+)", course.teacher.page(games_address))[1]
    assert course.client.get(f"/games/{game}.json").status_code == 200

    student = Desk(course.client, course.tokens["1002"])
    assert "3 students will be able" in course.teacher.send("console/feedback/release", code="on")["message"]
    student.page("feedback", 404)
    finish(course, "console/feedback/release", code="on", accept="yes")
    previewed = words_of(page.partition('id="as-they-see-it">')[2].partition("</main>")[0])
    assert "Your mark: 100 of 100" in previewed
    assert previewed in words_of(student.page("feedback"))
    assert previewed in words_of(course.teacher.page(f"{address}?of=released"))
    assert game in course.teacher.page(games_address.replace("/latest/", "/released/"))
    assert {event["by"] for event in course.log("1002") if "released" in event["text"]} == {"Tess Teacher"}


def test_a_release_says_what_has_outdated_it_until_it_is_taken_back(course):
    assert 'name="code" checked' in course.teacher.page(PAGES[2])
    finish(course, "console/feedback/release", accept="yes")
    page = course.teacher.page(PAGES[2])
    assert "3 students can read their feedback from final 1, without the review's code" in page
    assert 'name="code" checked' not in page
    course.entrants("excuse", "1001")
    course.teacher.send("console/feedback/comment", text="One more thing.")
    page = course.teacher.page(PAGES[2])
    assert "Åse Berg (1001): from 90 to 100" in page and "A comment has changed" in page

    student = Desk(course.client, course.tokens["1001"])
    assert course.teacher.send("console/feedback/take-back")["accept"]
    assert "Your mark: 90" in student.page("feedback")
    course.teacher.send("console/feedback/take-back", accept="yes")
    student.page("feedback", 404)
    assert "Not released" in course.teacher.page(PAGES[2])


def test_a_release_is_a_job_that_can_be_stopped_and_outlasts_its_server(course, open_client):
    course.client.live.jobs.runner.stop()
    student = Desk(course.client, course.tokens["1001"])
    course.teacher.send("console/feedback/release", accept="yes")
    page = course.teacher.page(PAGES[2])
    assert "The release is under way" in page
    for address in "zip", "take-back":
        assert "under way" in course.teacher.send(f"console/feedback/{address}", 400)["message"]
    course.teacher.send("console/release/stop", job=re.search(r'name="job" value="(\d+)"', page)[1])
    assert "The release was stopped" in course.teacher.page(PAGES[2])

    course.teacher.send("console/feedback/release", accept="yes")
    student.page("feedback", 404)
    restarted = open_client(course.league).live.jobs
    restarted.runner.drain()
    restarted.close()
    assert "Your mark: 90" in student.page("feedback")
    assert "The release" not in course.teacher.page(PAGES[2])


def test_the_zip_holds_the_commands_files_and_loses_whoever_is_erased(course):
    def files_in_the_zip():
        archive = zipfile.ZipFile(io.BytesIO(download(course, "console/feedback/feedback.zip")))
        return {name: archive.read(name) for name in archive.namelist()}

    finish(course, "console/feedback/zip", code="on")
    folder = course.inbox / "pages"
    command("grades", course.file, "--feedback", folder)
    assert files_in_the_zip() == {path.name: path.read_bytes() for path in folder.iterdir()}
    Desk(course.client, course.tokens["1001"]).page("feedback", 404)
    assert "present mark" not in course.teacher.page(PAGES[2])
    course.entrants("excuse", "1001")
    assert "present mark of Åse Berg." in course.teacher.page(PAGES[2])
    course.entrants("erase", "1002", "--yes")
    assert sorted(files_in_the_zip()) == ["1001.html", "1003.html"]


def test_feedback_leaves_the_screen_at_a_sign_out_in_another_tab(course, browser):
    finish(course, "console/feedback/release", accept="yes")
    with listening(course.client) as site, browser.new_context() as computer:
        computer.request.post(f"{site}sign-in", form={"token": course.tokens["1002"]})
        page = computer.new_page()
        page.goto(f"{site}feedback")
        expect(page.locator("main")).to_contain_text("Your mark")
        other_tab = computer.new_page()
        other_tab.goto(f"{site}upload")
        other_tab.get_by_role("button", name="Sign out").click()
        expect(page.locator("h1")).to_have_text("Enter a bot")


def test_marks_are_given_out_in_a_browser(course, page):
    book = {"name": "book.csv", "mimeType": "text/csv", "buffer": BOOK.format("", "15", "").encode()}
    with listening(course.client) as site:
        sign_in(page, site, course.teacher.token, PAGES[0])
        page.get_by_label("Find a student").fill("ase")
        expect(page.locator("#marks tbody tr:visible")).to_have_count(1)
        assert not accessibility_problems(page)

        page.goto(site + PAGES[1])
        page.get_by_label("Drop your course site's gradebook").set_input_files(book)
        page.get_by_label("Which column").select_option(COLUMN)
        page.get_by_label("Also replace").check()
        expect(page.locator("#cells b")).to_have_text(["18", "20", "0"])
        course.entrants("excuse", "1001")
        expect(page.locator("#cells b")).to_have_text(["20", "20", "0"])
        assert not accessibility_problems(page)
        # The page asks for a preview by itself after any decision, and a click must count while it waits.
        page.route("**/gradebook/preview", lambda unanswered: None)
        with page.expect_request("**/gradebook/preview"):
            course.entrants("comment", "1002", "Well done.")
        with page.expect_download() as saved:
            page.get_by_role("button", name="Save the filled gradebook").click()
        assert saved.value.suggested_filename == "book-filled.csv"
        assert saved.value.path().read_bytes() == BOOK.format(20, 20, 0).encode()

        page.goto(site + PAGES[2])
        page.get_by_role("button", name="Release…").click()
        page.locator("#dialog").get_by_role("button", name="Release").click()
        expect(page.locator("#release")).to_contain_text("3 students can read their feedback")
        assert not accessibility_problems(page)
