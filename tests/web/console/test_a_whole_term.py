"""A term in a real browser, behind the shipped Caddyfile on a sub-path, with no command after `arena serve`."""

import contextlib
import csv
import io
import re
import subprocess
import zipfile
from urllib.parse import urldefrag, urljoin

from playwright.sync_api import expect

from tests.commands import command, sdk_bot, write
from tests.course.test_download import zipped
from tests.support import ARENA, REPOSITORY, wait_until
from tests.web.helpers import MARKUP_NAME, Server
from tests.web.server.test_behind_a_proxy import caddy

CLASS_LIST = f"""name,id,email
Åse Berg,1001,ase@example.org
Bo {MARKUP_NAME},1002,bo@example.org
Cy Diaz,1003,cy@example.org
Di Evans,1004,di@example.org
"""
GRADEBOOK = "name,id,Dice\nÅse Berg,1001,\nBo,1002,\nCy Diaz,1003,\nDi Evans,1004,\n"
STARTER = (REPOSITORY / "arena/languages/starters/starter.py").read_bytes()
HOPELESS = sdk_bot("return CHALLENGE if turn.bid else Bid(turn.total, 6)", before=f"print('{MARKUP_NAME}')")
DOWNLOAD = zipped({f"{MARKUP_NAME}.py": HOPELESS})  # Its name fits nobody.
REASON = f"Oral exam {MARKUP_NAME}"


@contextlib.contextmanager
def serving_an_empty_folder(folder):
    folder.mkdir()
    log_file = folder.with_suffix(".log")
    options = {"cwd": folder, "stdout": subprocess.PIPE, "text": True}
    with (
        log_file.open("w") as log,
        subprocess.Popen([*ARENA, "serve", "--port", "0"], stderr=log, **options) as process,
    ):
        try:
            yield Server(process, log_file)
        finally:
            process.kill()
    assert "Traceback" not in log_file.read_text()


def a_file(name, content):
    data = content if isinstance(content, bytes) else content.encode()
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


class Person:
    """Somebody with a browser of their own."""

    def __init__(self, browser, problems):
        self.page = browser.new_page(ignore_https_errors=True, reduced_motion="reduce")
        self.page.set_default_timeout(120_000)
        self.page.on("pageerror", problems.append)
        self.page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))

    def follow(self, words):
        with self.page.expect_navigation():
            self.page.get_by_role("link", name=words).first.click()

    def press(self, words):
        self.page.get_by_role("button", name=words).first.click()

    def accept(self):
        self.page.locator("#dialog[open] button[value=accept]").click()

    def sees(self, words):
        expect(self.page.locator("body")).to_contain_text(words, timeout=120_000, use_inner_text=True)

    def saved_after(self, click):
        with self.page.expect_download() as download:
            click()
        return download.value.path().read_bytes()


def set_up(teacher, first_link):
    page = teacher.page
    page.goto(first_link)
    page.get_by_label("Your name").fill(f"Tess {MARKUP_NAME}")
    teacher.press("Sign in as the teacher")
    teacher.follow("Set up the league")
    page.locator("[name=name]").fill(f"Dice {MARKUP_NAME}")
    page.locator("[name=deadline]").fill("2099-03-01T23:59")
    page.get_by_label("Time zone").fill("Europe/Oslo")
    for baseline in "starter", "reader", "guide":
        page.get_by_role("checkbox", name=baseline, exact=True).uncheck()
    page.get_by_label("Points for beating honest").fill("70")
    page.locator("[name=rank]").fill("0")  # It would depend on the dice, which the two leagues don't share.
    page.get_by_text("More options", exact=True).click()
    page.locator("[name=games]").fill("40")
    teacher.press("Save, and invite the class")
    page.wait_for_url("**/console/joining.html")


def invite_the_class(teacher):
    teacher.page.get_by_label("Drop the class list here").set_input_files(a_file("class.csv", CLASS_LIST))
    teacher.accept()
    teacher.sees("has 4 students")
    teacher.press("Make a link")
    return teacher.page.locator("#link a[data-spell-out]").filter(has_text="https://").inner_text()


def join_and_enter_the_starter(student, link):
    student.page.goto(link)
    student.page.get_by_label("Your name").fill("Åse Berg")
    student.page.get_by_label("Your student id").fill("1001")
    student.press("Join")
    student.follow("Open the workbench")
    student.press("Enter in the league")
    student.sees("joined the league")


def decide_about_students(teacher):
    page = teacher.page
    teacher.follow(re.compile("^Class$"))
    teacher.follow("Cy Diaz")
    page.locator("summary", has_text="Hand in work for them").click()
    page.locator("[name=bot]").set_input_files(a_file("mailed.py", STARTER))
    page.get_by_label("Late, at an unknown time").check()
    teacher.press("Hand it in")
    teacher.sees("Version 1")

    teacher.follow(re.compile("^Class$"))
    teacher.follow("Di Evans")
    page.locator("summary", has_text="A mark of your own").click()
    page.get_by_label("Points, out of").fill("42,5")
    page.get_by_label("Reason").fill(REASON)
    teacher.press("Give this mark")
    teacher.sees("now has 42.5")
    page.locator("summary", has_text="Comment in their feedback").click()
    page.get_by_label("The comment").fill(MARKUP_NAME)
    teacher.press("Save the comment")
    teacher.sees("will have this comment")


def end_the_term(teacher):
    """Go through the steps in order. Gives the filled gradebook and the backup."""
    page = teacher.page
    teacher.follow("End of term")
    page.get_by_label("The download").first.set_input_files(a_file("submissions.zip", DOWNLOAD))
    teacher.press("Import")
    expect(page.locator("#report")).to_contain_text("Joined")
    teacher.follow("Choose the student")
    page.get_by_role("checkbox", name="1002").check()
    teacher.press("Credit the work")
    teacher.accept()
    page.wait_for_url("**/console/import.html")

    teacher.follow("Next step: Audit")
    teacher.press("Run the audit")
    teacher.sees("Copies among")

    teacher.follow("Next step: Final")
    teacher.press("Play the final")
    teacher.accept()  # although the deadline has not passed
    teacher.sees(re.compile("The final is under way|Final 1 is finished"))
    page.reload()
    teacher.sees("Final 1 is finished")

    teacher.follow("Next step: Marks")
    teacher.sees(REASON)
    teacher.follow("Next step: Gradebook")
    page.get_by_label("Drop your course site's gradebook").set_input_files(a_file("gradebook.csv", GRADEBOOK))
    page.get_by_label("Which column").select_option("Dice")
    expect(page.locator("#cells")).to_contain_text("42.5")
    gradebook = teacher.saved_after(lambda: teacher.press("Save the filled gradebook"))

    teacher.follow("Next step: Feedback")
    teacher.press("Release…")
    teacher.accept()
    teacher.sees("4 students can read their feedback")

    teacher.follow("Next step: Playoff")
    teacher.press("Play the playoff")
    teacher.sees("Playoff 1 is ready")

    teacher.follow("Next step: Backup")
    teacher.press("Take a backup")
    backup = teacher.saved_after(page.get_by_role("link", name="Download the backup").click)
    return gradebook, backup


def every_console_page(teacher, site):
    """Follow the console's links from its first page, and give each page's HTML."""
    pages = {}
    waiting = [f"{site}console.html"]
    while waiting:
        address = waiting.pop()
        if address in pages or not address.startswith(f"{site}console") or not address.endswith(".html"):
            continue
        response = teacher.page.request.get(address, headers={"Accept": "text/html"})
        assert response.ok, address
        pages[address] = response.text()
        links = re.findall(r'href="([^"?]*)', pages[address])
        waiting += [urldefrag(urljoin(address, link)).url for link in links]
    return pages


def gradebook_by_commands(folder, settings):
    """Give the same facts to a league of its own, on the command line."""
    file = write(folder / "tournaments" / "class.yaml", settings)
    starter = write(folder / "bot.py", STARTER)
    command("entrants", "sync", file, write(folder / "class.csv", CLASS_LIST))
    command("submit", starter, "--to", file, "--name", "1001")
    command("submit", starter, "--to", file, "--name", "1003", "--late")
    command("entrants", "mark", file, "1004", "42.5", "--reason", REASON)
    command("import", write(folder / "submissions.zip", DOWNLOAD), "--to", file, "--credit", MARKUP_NAME, "1002")
    command("final", file, "-j", 1)
    book = write(folder / "gradebook.csv", GRADEBOOK)
    command("grades", file, "--into", book, "--column", "Dice", "--output", folder / "filled.csv")
    return (folder / "filled.csv").read_bytes()


def test_a_whole_term_gives_the_same_gradebook_as_the_commands(browser, tmp_path):
    problems = []
    teacher = Person(browser, problems)
    student = Person(browser, problems)
    with serving_an_empty_folder(tmp_path / "course") as server, caddy(tmp_path, server.address, "/dice") as site:
        first_link = wait_until(lambda: re.search(r"welcome\.html\S+", server.log_file.read_text()))[0]
        set_up(teacher, site + first_link)
        join_and_enter_the_starter(student, invite_the_class(teacher))
        teacher.press("Confirm 1 clear claim")
        teacher.sees("Confirmed")
        decide_about_students(teacher)
        gradebook, backup = end_the_term(teacher)

        student.page.goto(f"{site}feedback")
        student.sees("80 of 80")
        pages = every_console_page(teacher, site)
    assert not problems

    assert len(pages) > 30
    assert [address for address, html in pages.items() if MARKUP_NAME in html] == []
    terminal_words = re.compile(r"(?<![\w-])--[a-z]+|\barena (?:run|final|grades|entrants|import|invite)\b")
    without_sources = {address: re.sub(r"(?s)<(pre|code).*?</\1>", "", html) for address, html in pages.items()}
    assert {
        address: found for address, html in without_sources.items() if (found := terminal_words.findall(html))
    } == {}

    marks = [row["Dice"] for row in csv.DictReader(io.StringIO(gradebook.decode("utf-8-sig")))]
    assert marks == ["80", "10", "72", "42.5"]
    settings = (tmp_path / "course" / "tournaments" / "class.yaml").read_bytes()
    assert gradebook == gradebook_by_commands(tmp_path / "by_commands", settings)
    assert zipfile.ZipFile(io.BytesIO(backup)).testzip() is None
