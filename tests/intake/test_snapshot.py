"""Every form of bot: how it is read, what its hash covers, and its limits."""

import os
import shutil

import pytest

from arena.intake.bots import house_bots, load_bot
from arena.intake.reading import snapshot
from arena.program import File
from tests.commands import command, sdk_bot, write
from tests.config.helpers import WAYS_TO_SAVE, error_from
from tests.support import REPOSITORY, raw_bot, require_tool


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "rusty.v2/bot.py", "code")
    write(tmp_path / "rusty.v2/data/table.txt", "data")
    return tmp_path / "rusty.v2"


def hash_of(path):
    return load_bot(path).identity.hash


@pytest.mark.parametrize(
    ("file", "text", "executable", "name", "runs_as"),
    [
        ("a.py", "", False, "a", ("python", "a.py")),
        ("a.b.PY", "", True, "a.b", ("python", "a.b.PY")),
        ("a.js", "", False, "a", ("node", "./a.js")),
        ("a.mjs", "", True, "a", ("node", "./a.mjs")),
        ("a", "\x7fELF", True, "a", ("./a",)),
        ("a.sh", "#!/bin/sh", True, "a", ("./a.sh",)),
        ("a", "\ufeff#!/usr/bin/env python3\r\n", True, "a", ("python", "a")),
    ],
)
def test_a_single_file(tmp_path, file, text, executable, name, runs_as):
    bot = load_bot(write(tmp_path / file, text.encode(), executable=executable))
    assert (bot.name, bot.program.command) == (name, runs_as)
    assert [(each.path, each.executable, each.data) for each in bot.program.files] == [
        (file, executable, text.encode())
    ]


def test_a_folder_has_one_name_however_it_is_reached(folder, monkeypatch):
    monkeypatch.chdir(folder)
    bots = [load_bot(path) for path in (folder, ".", "./", "data/..", "../rusty.v2/")]
    assert {bot.identity for bot in bots} == {bots[0].identity}
    assert (bots[0].name, bots[0].program.command) == ("rusty.v2", ("python", "bot.py"))
    assert [file.path for file in bots[0].program.files] == ["bot.py", "data/table.txt"]


def test_a_house_bot_is_the_same_as_its_copy(tmp_path):
    assert {"threshold", "champion"} < set(house_bots())
    assert load_bot("house:raw").identity == load_bot(shutil.copy(REPOSITORY / "bots/raw.py", tmp_path)).identity


def test_the_hash_ignores_place_times_and_litter(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "elsewhere")
    os.utime(copy / "bot.py", (0, 0))
    (copy / "bot.py").chmod(0o600)
    for litter in ".git/HEAD", "data/__pycache__/x.pyc", ".mypy_cache/x", ".DS_Store", "._bot.py", ".bot.py.swp":
        write(copy / litter, "litter")
    (copy / ".#bot.py").symlink_to("me@host.123")
    assert load_bot(copy).program == load_bot(folder).program
    assert hash_of(copy) == hash_of(folder)


CHANGES = {
    "a byte": lambda folder: write(folder / "data/table.txt", "date"),
    "a run bit": lambda folder: (folder / "bot.py").chmod(0o755),
    "a name": lambda folder: (folder / "data").rename(folder / "date"),
    "a hidden, empty file": lambda folder: write(folder / ".settings", ""),
    "a boundary": lambda folder: (write(folder / "bot.py", "coded"), write(folder / "data/table.txt", "ata")),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_hash_covers(folder, change):
    before = hash_of(folder)
    CHANGES[change](folder)
    assert hash_of(folder) != before


def test_a_bot_can_read_only_what_its_hash_covers(folder):
    write(folder / ".git/HEAD", "litter")
    checks = "import os; assert sorted(os.listdir()) == ['bot.py', 'data'], os.listdir()"
    write(folder / "bot.py", sdk_bot(before=f"{checks}; assert os.stat('data/table.txt').st_mtime < 1e9"))
    command("check", folder)


@pytest.mark.parametrize("source", [sdk_bot(before="'Zoë'"), raw_bot(before="'Zoë'")], ids=["SDK", "raw"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"], ids=["CRLF", "CR"])
def test_a_python_bot_may_have_a_bom_and_any_line_ends(league, source, line_end):
    bot = write(league.root / "a.py", source.replace("\n", line_end).encode("utf-8-sig"))
    command("check", bot, "--for", league.write(rules={"dice": 1}).file)


def test_so_may_a_javascript_bot(league):
    require_tool("node")
    source = (REPOSITORY / "bots/examples/node_bot.js").read_text().replace("\n", "\r\n").encode("utf-8-sig")
    command("check", write(league.root / "a.js", source), "--for", league.write(rules={"dice": 1}).file)


SHELL_BOT = """#!/bin/sh
while read -r line; do
  case $line in
    *'"hello"'*) echo '{"ready":true}' ;;
    *'"turn"'*'"bids":[]'*) echo '{"action":"bid","quantity":1,"face":6}' ;;
    *'"turn"'*) echo '{"action":"challenge"}' ;;
  esac
done
"""


@pytest.mark.parametrize("executable", [False, True])
@pytest.mark.parametrize(("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8"), ("\r\n", "utf-8-sig")])
def test_a_script_is_the_same_bot_however_it_is_saved(tmp_path, line_end, encoding, executable):
    saved = write(tmp_path / "a", SHELL_BOT.replace("\n", line_end).encode(encoding), executable=executable)
    assert load_bot(saved).program.files == (File("a", True, SHELL_BOT.encode()),)


def test_a_script_saved_on_windows_plays(league):
    write(league.root / "a/play.sh", SHELL_BOT.replace("\n", "\r\n").encode("utf-8-sig"))
    command("check", league.root / "a", "--for", league.write(rules={"dice": 1}).file)


@pytest.mark.parametrize(
    ("name", "data", "executable"),
    [
        ("a.py", b"#!/usr/bin/env python3\r\n", False),
        ("a.js", b"\xef\xbb\xbf#!/usr/bin/env node\r\n", False),
        ("a", b"#!/usr/bin/perl -w\r\n1;\r\n", True),
        ("a", b"#!/bin/sh\necho '\r\n'", True),
        ("a.zip", b"\x7fELF\r\n", True),
        ("a.c", b"#!/usr/bin/tcc -run\n", True),
    ],
)
def test_what_could_already_start_is_not_mended(tmp_path, name, data, executable):
    program = load_bot(write(tmp_path / name, data, executable=executable)).program
    assert (program.files, program.language) == ((File(name, executable, data),), None)


BOT_YAML = "command:\n  - java\n  - -jar\n  - Zoë's bot.jar\n  - 007\n  - no\n"


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_bot_yaml_means_the_same_however_it_is_saved(folder, way):
    write(folder / "bot.yaml", WAYS_TO_SAVE[way](BOT_YAML))
    assert load_bot(folder).program.command == ("java", "-jar", "Zoë's bot.jar", "007", "no")


@pytest.mark.parametrize(
    ("text", "runs_as"),
    [
        ("Command: java -jar 'my bot.jar'", ("java", "-jar", "my bot.jar")),
        ("command: [python3, -u, bot.py, --depth, 3]", ("python", "bot.py", "--depth", "3")),
        ("command: [bot.py, fast]", ("python", "bot.py", "fast")),
        ("command: [/usr/bin/python3, bot.py]", ("/usr/bin/python3", "bot.py")),
        ("command: [python, ./bot.py]", ("python", "./bot.py")),
        (r"command: [python, '.\bot.py']", ("python", "bot.py")),
        ("command: main.js", ("node", "./main.js")),
        ("command: [run]", ("./run",)),
        ("command: ./run -v", ("./run", "-v")),
    ],
)
def test_a_command_may_be_written_in_several_ways(folder, text, runs_as):
    write(folder / "run", "", executable=True)
    write(folder / "main.js", "")
    write(folder / "bot.yaml", text)
    assert load_bot(folder).program.command == runs_as


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", " is empty"),
        ("command: []", ", line 1: there is no command"),
        ("command: ['']", ", line 1: there is no command"),
        ("\ncomand: [java]", ", line 2: unknown key 'comand'; did you mean 'command'?"),
        ("command: a\ncommand: b", ", line 2: command is already set on line 1"),
        ("command:\n\t- java", ", line 2: while scanning for the next token, found character '\\t'"),
        ("command: java 'bot", ", line 1: command has an open quote"),
        ("command: [[java]]", ", line 1: an entry of command must be a single value"),
        ("command: [python, main.py]", ", line 1: python must be followed by a script in the bot's folder"),
        ("command: [python, ../other.py]", ", line 1: python must be followed by a script in the bot's folder"),
        ("command: [../other]", ", line 1: there is no file ../other"),
        ("command: [data/table.txt]", ", line 1: data/table.txt is not a bot"),
        ("command: [gcc, bot.c]", ", line 1: a command can't run gcc. Arena builds C, C++, Go, Java and Rust itself"),
        ("command: go run .", ", line 1: a command can't run go. Arena builds"),
        ("command: [/usr/bin/make]", ", line 1: a command can't run make. Arena builds"),
        ("command: [dotnet, bot.dll]", ", line 1: C# and .NET are not supported"),
        (
            "command: [/some/venv/bin/python, bot.py]",
            ", line 1: /some/venv/bin/python isn't allowed, since a bot can't",
        ),
        ("command: [.venv/bin/python3, bot.py]", ", line 1: .venv/bin/python3 isn't allowed"),
        (r"command: ['C:\Python\python.exe', bot.py]", r", line 1: C:\Python\python.exe isn't allowed"),
        ("command: [/opt/jdk/bin/java, Bot]", ", line 1: /opt/jdk/bin/java isn't allowed"),
        ("command: &self [*self]", ", line 1: an alias refers"),
        ("command: " + "[" * 99, ", line 1: values are nested"),
        ("#" * 200_000, " is larger than 128 KiB"),
    ],
    ids=lambda text: text[:24],
)
def test_a_mistake_in_bot_yaml_names_the_file_and_the_line(folder, text, words):
    assert error_from(load_bot, write(folder / "bot.yaml", text.encode()).parent).startswith(
        f"{folder}/bot.yaml{words}"
    )


@pytest.mark.parametrize("name", ["bot.yml", "Bot.YAML", "bot.yaml.txt"])
def test_a_misnamed_bot_yaml_is_not_silently_ignored(folder, name):
    write(folder / name, "command: [python, bot.py, --strong]")
    assert f"{name} would be ignored; rename it to bot.yaml" in error_from(load_bot, folder)


def test_a_folder_that_is_no_bot(folder):
    assert error_from(load_bot, folder / "data").startswith(f"{folder}/data is not a bot: it holds no program")


def test_a_wrapping_folder_is_no_part_of_the_bot(folder):
    assert load_bot(folder.parent).program == load_bot(folder).program


def test_the_size_limit_counts_all_files(folder):
    with (folder / "big.py").open("wb") as big:
        big.truncate(snapshot.MAX_BOT_BYTES)
    assert len(load_bot(folder / "big.py").program.files[0].data) == 50 * 1024 * 1024
    assert "larger than 50 MB" in error_from(load_bot, folder)
    os.truncate(folder / "big.py", snapshot.MAX_BOT_BYTES + 1)
    assert "larger than 50 MB" in error_from(load_bot, folder / "big.py")


def test_the_file_limit_counts_folders_too(folder):
    for number in range(997):
        (folder / str(number)).touch()
    assert len(load_bot(folder).program.files) == 999
    (folder / "one more").mkdir()
    (folder / "0").rename(folder / "one more/0")
    assert "more than 1,000 files" in error_from(load_bot, folder)


def test_a_symlink_inside_the_folder_becomes_a_copy(folder, tmp_path):
    (folder / "same.txt").symlink_to("data/table.txt")
    (tmp_path / "link").symlink_to(folder)
    assert {file.path: file.data for file in load_bot(tmp_path / "link").program.files}["same.txt"] == b"data"


@pytest.mark.parametrize(
    "target", ["../../secret.txt", "{tmp}/secret.txt", "../..", "../../rusty.v2-other", "/nowhere"]
)
def test_a_symlink_that_leaves_the_folder_is_refused(folder, tmp_path, target):
    write(tmp_path / "secret.txt", "secret")
    write(tmp_path / "rusty.v2-other", "secret")
    (folder / "data/link").symlink_to(target.format(tmp=tmp_path))
    assert "data/link is a symlink that leaves the bot's folder" in error_from(load_bot, folder)


ODDITIES = {
    "a loop of symlinks": lambda path: path.symlink_to("."),
    "can't be read": lambda path: path.symlink_to("gone"),
    "is not an ordinary file": os.mkfifo,
    "holds a control character": lambda path: path.with_name("a\nb").touch(),
    "is not UTF-8": lambda path: path.with_name(os.fsdecode(b"\xe9")).touch(),
}


@pytest.mark.parametrize("words", ODDITIES)
def test_what_cannot_be_copied_is_refused(folder, words):
    ODDITIES[words](folder / "odd")
    assert words in error_from(load_bot, folder)
