import io
import zipfile

import pytest

from arena.config.paths import LeaguePaths
from arena.course.downloads.download import open_download
from arena.course.people.sender import Sender
from arena.errors import ArenaError, NotABot
from tests.commands import sdk_bot, write

BOT = sdk_bot()


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return packed.getvalue()


@pytest.fixture(params=["folder", "zip", "zip of a folder"])
def sorted_out(request, tmp_path, league):
    """Each sender's files by path, from a download of these files."""

    def sort_out(files):
        source = tmp_path / "download"
        if request.param == "folder":
            for path, content in files.items():
                write(source / path, content)
        else:
            top = "" if request.param == "zip" else "week 1/"
            write(source, zipped({top + path: each for path, each in files.items()} | {"__MACOSX/._x": ""}))
        with open_download(source, LeaguePaths(league.write().file)) as submissions:
            programs = {submission.sender: submission.latest.program() for submission in submissions}
        return {sender: {file.path: file.data for file in program.files} for sender, program in programs.items()}

    return sort_out


def paths(sorted_out):
    return {sender: sorted(files) for sender, files in sorted_out.items()}


def test_canvass_names(sorted_out):
    files = {
        "leeann_1001_5001_bot.py": BOT,
        "leeann_1002_5002_my_2_3_bot-1.py": BOT,
        "raybob_LATE_1003_5003_bot-12.py": BOT + "open('table-3.bin')",
        "raybob_1003_5004_helper-1.py": "",
        "raybob_1003_5005_table-3.bin": "",
        "raybob_1003_5006_layer-1.npy": "",
        "raybob_1003_5007_layer-2.npy": "",
        "LATE_1004_5008_all-1.zip": zipped({"mine/bot.py": BOT, "mine/part-1.txt": ""}),
    }
    assert paths(sorted_out(files)) == {
        Sender("leeann", "canvas", "1001"): ["bot.py"],
        Sender("leeann", "canvas", "1002"): ["my_2_3_bot.py"],
        Sender("raybob", "canvas", "1003", True): ["bot.py", "helper.py", "layer-1.npy", "layer-2.npy", "table-3.bin"],
        Sender("anonymous", "canvas", "1004", True): ["bot.py", "part-1.txt"],
    }


def test_canvass_ninth_upload_and_names_with_several_dots(sorted_out):
    files = {
        "leeann_1001_5009_bot-0b9f6c1e-7d2a-4c3b-9e55-1a2b3c4d5e6f.py": BOT,
        "leeann_1001_5010_weights-1.v2.json": "{}",
    }
    assert list(paths(sorted_out(files)).values()) == [["bot.py", "weights.v2.json"]]


def test_the_newest_of_a_resubmitted_file_counts(sorted_out):
    (files,) = sorted_out({"leeann_1001_999_bot.py": "old", "leeann_1001_1000_bot-1.py": BOT}).values()
    assert files == {"bot.py": BOT.encode()}


def test_moodles_names(sorted_out):
    long = "Maximiliana " * 6 + "Lee"
    files = {
        "Ann Lee_101_assignsubmission_file_/bot.py": BOT,
        "Ann Lee_101_assignsubmission_onlinetext_/onlinetext.html": "Hello",
        f"{long}_102_assignsubmission_file/main.py": BOT,
        "Zoe\u0308 Ray_103_assignsubmission_file_bot.py": BOT,
        "Zoe\u0308 Ray_103_assignsubmission_file_my_data.txt": "",
    }
    assert paths(sorted_out(files)) == {
        Sender("Ann Lee", "moodle", "101"): ["bot.py"],
        Sender(long, "moodle", "102"): ["main.py"],
        Sender("Zoë Ray", "moodle", "103"): ["bot.py", "my_data.txt"],
    }


@pytest.mark.parametrize("joint", ["_/", "_"])
def test_an_older_moodles_copies_are_one_submission(sorted_out, joint):
    work = {
        "Team-A-Ada Voss_901": "a",
        "Team-A-Jean-Luc Roy_902": "a",
        "Team-B-Bo Li_903": "a",
        "Team-B-Cy Ng_904": "a",
        "Gruppe 3-Anne-Marie Po_905": "b",
    }
    files = {f"{name}_assignsubmission_file{joint}bot.py": f"{BOT}# {text}" for name, text in work.items()}
    assert [sender.name for sender in sorted_out(files)] == ["Ada Voss", "Anne-Marie Po", "Bo Li"]


@pytest.mark.parametrize(
    "work", [{"Anne-Marie Po": "a", "Anne-Sophie Li": "b"}, {"Anne-Marie Po": "a", "Anne-Sophie Li": "a", "Bo": "a"}]
)
def test_a_hyphen_in_a_name_makes_no_group(sorted_out, work):
    files = {
        f"{name}_{number}_assignsubmission_file/bot.py": f"{BOT}# {text}"
        for number, (name, text) in enumerate(work.items())
    }
    assert [sender.name for sender in sorted_out(files)] == list(work)


def test_one_entry_for_each_entrant(sorted_out):
    files = {"ann.lee.py": BOT, "ann.lee.pdf": "%PDF", "bob/src/main.py": BOT, "cy.zip": zipped({"bot.py": BOT})}
    dated = {"di_2027_10_15.py": BOT, "ed_2027_10_15.py": BOT, ".hidden": ""}
    assert list(sorted_out(files | dated)) == list(
        map(Sender, ["ann.lee", "bob", "cy", "di_2027_10_15", "ed_2027_10_15"])
    )


def test_a_class_of_one_is_not_taken_for_a_wrapping_folder(sorted_out):
    assert paths(sorted_out({"ann/bot.py": BOT, "ann/helper.py": ""})) == {Sender("ann"): ["bot.py", "helper.py"]}


def test_a_link_to_a_classmates_file_is_refused(tmp_path, league):
    write(tmp_path / "class" / "ann" / "bot.py", BOT)
    write(tmp_path / "class" / "bob" / "bot.py", BOT).with_name("hers.py").symlink_to("../ann/bot.py")
    paths = LeaguePaths(league.write().file)
    with open_download(tmp_path / "class", paths) as (_, bob), pytest.raises(NotABot, match="symlink that leaves"):
        bob.latest.program()


def test_the_leagues_own_folder_is_no_download(league):
    with (
        pytest.raises(ArenaError, match="holds the league's own"),
        open_download(league.root, LeaguePaths(league.write().file)),
    ):
        pass
