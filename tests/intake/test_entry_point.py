"""Which file starts a bot, what is built with it, and what is left out of a project."""

import pytest

from arena.intake.bots import load_bot
from arena.register.names import file_name_for
from arena.register.programs import as_kept, named_after
from tests.commands import sdk_bot, write
from tests.intake.helpers import Symlink, handed_in, paths_of, tar_of, why_refused, zip_of

PLAYS, HELPER = sdk_bot(), "import random\nrandom.seed(1)\ndef odds(): ..."
SCRIPT = "import rusty\nif __name__ == '__main__':\n    print(1)"
NODE = "require('readline').createInterface({input: process.stdin});"
C_MAIN, C_HELPER = "int\nmain(void) {}", '// int main() {}\nchar *s = "int main()";'
JAVA_MAIN, GO_MAIN = "class A { public static void main(String[] a) {} }", "package main\nfunc main() {}"
JAVA_BOT = "class Bot { public static void main(String[] a) { new Scanner(System.in); } }"
INTELLIJS = """//TIP To <b>Run</b> code, click the icon in the gutter.
public class Main { public static void main(String[] args) {
    System.out.printf("Hello and welcome!");
    for (int i = 1; i <= 5; i++) { System.out.println("i = " + i); }
} }"""
ELF, JAR = "\x7fELF", zip_of({"META-INF/MANIFEST.MF": "Manifest-Version: 1.0\r\nMain-Class: Bot\r\n"})

PROJECTS = [
    ({"Bot.py": "x", "w.npz": zip_of({"a": ""})}, "python Bot.py"),
    ({"bot.py": "x", "main.py": PLAYS, "more.zip": zip_of({"a": ""})}, "python bot.py"),
    ({"rusty.py": PLAYS, "odds.py": HELPER, "train.py": PLAYS, "tests/a.py": PLAYS}, "python rusty.py"),
    ({"rusty.py": PLAYS, "experiment.py": SCRIPT}, "python rusty.py"),
    ({"test.py": PLAYS, "odds.py": "def odds(): ..."}, "python test.py"),
    ({"main.py": "import engine\nengine.go()", "engine.py": "def go(): sys.stdin"}, "python main.py"),
    ({"main.py": "from Bot import play\n" + PLAYS, "Bot.py": PLAYS}, "python main.py"),
    ({"a.py": "from lib.b import x\n" + PLAYS, "lib/b.py": PLAYS}, "python a.py"),
    ({"main.py": PLAYS, "rival.py": PLAYS, "v1/main.py": PLAYS}, "python main.py"),
    ({"src/rusty.py": PLAYS, "weights.txt": ""}, "python src/rusty.py"),
    ({"a.py": PLAYS, "run.sh": "#!/bin/sh", "fast.so": ELF}, "python a.py"),
    ({"index.js": "require('./io')", "io.js": NODE, "node_modules/a/main.js": NODE}, "node ./index.js"),
    ({"rusty.mjs": NODE, "odds.mjs": "", "package.json": "{}"}, "node ./rusty.mjs"),
    ({"rusty": ELF, "train.py": SCRIPT, "tables.py": SCRIPT}, "./rusty"),
    ({"x.jar": JAR}, "java -jar ./x.jar"),
    ({"x.jar": JAR, "lib/y.jar": zip_of({"Y.class": ""})}, "java -jar ./x.jar"),
    ({"a.c": "no main"}, "C: a.c"),
    ({"z.c": C_MAIN, "lib/odds.c": C_HELPER, "test_odds.c": C_MAIN, "a.out": ELF, "z.o": ELF}, "C: z.c lib/odds.c"),
    ({"a.c": '#include "b.c"\n' + C_MAIN, "b.c": ""}, "C: a.c"),
    ({"a.c": C_MAIN, "b.c": f"#ifdef TEST\n{C_MAIN}\n#endif"}, "C: a.c b.c"),
    ({"main.cpp": C_MAIN, "sim.cc": C_MAIN, "b.cxx": "", "json.c": "", "b.h": ""}, "C++: main.cpp b.cxx json.c"),
    ({"main.c": C_MAIN, "b.cpp": ""}, "C++: main.c b.cpp"),
    ({"a.c": C_MAIN, "b.c": C_MAIN, "c.c": "", "bot.yaml": "command: b.c"}, "C: b.c c.c"),
    ({"a.c": C_MAIN, "a.out": ELF, "bot.yaml": "command: ./a.out"}, "./a.out"),
    ({"a.rs": "#![allow(unused)]\nfn main() {}"}, "Rust: a.rs"),
    (
        {"Cargo.toml": "", "build.rs": "fn main() {}", "src/main.rs": "fn main() {}", "src/a.rs": ""},
        "Rust: src/main.rs",
    ),
    ({"z.go": GO_MAIN, "a.go": "package main", "a_test.go": "package main", "b/b.go": "package b"}, "Go: z.go a.go"),
    ({"Z.java": JAVA_MAIN, "A.java": "", "ZTest.java": "", "Z.class": "", "z.jar": JAR}, "Java: Z.java A.java"),
    ({"Main.java": JAVA_MAIN + "Odds o;", "Odds.java": JAVA_MAIN, "Sim.java": JAVA_MAIN}, "Java: Main.java Odds.java"),
    ({".idea/misc.xml": "", "a.iml": "", "src/Main.java": INTELLIJS, "src/Bot.java": JAVA_BOT}, "Java: src/Bot.java"),
    ({"Main.java": INTELLIJS, "Rusty.java": JAVA_BOT}, "Java: Rusty.java"),
    ({"Main.java": INTELLIJS + "Rusty r;", "Rusty.java": JAVA_BOT}, "Java: Main.java Rusty.java"),
    (
        {"pom.xml": "", "src/com/example/A.java": JAVA_MAIN, "src/B.java": "", "src/test/C.java": ""},
        "Java: src/com/example/A.java src/B.java",
    ),
]


@pytest.mark.parametrize(("files", "runs_as"), PROJECTS, ids=[runs_as for _, runs_as in PROJECTS])
def test_the_evident_entry_point_is_found_and_survives_being_stored(tmp_path, files, runs_as):
    program = handed_in(files)
    assert f"{program.language}: " * bool(program.language) + " ".join(program.command) == runs_as
    name = "my test v1.2"
    kept = named_after(as_kept(program, "It"), name)
    place = tmp_path / file_name_for(kept, name)
    kept.write_into(place if kept.is_folder else tmp_path)
    stored = load_bot(place)
    assert (stored.name, stored.program, stored.program.language) == (name, kept, program.language)


@pytest.mark.parametrize(
    ("files", "candidates"),
    [
        ({"a: 1.py": PLAYS, "b.py": PLAYS, "odds.py": HELPER}, "a: 1.py and b.py"),
        ({"v1/bot.py": PLAYS, "v2/bot.py": PLAYS}, "v1/bot.py and v2/bot.py"),
        ({"Bot.java": JAVA_BOT, "Main.java": JAVA_MAIN}, "Bot.java and Main.java"),
        ({"bot.c": C_MAIN, "main.py": PLAYS}, "bot.c and main.py"),
    ],
)
def test_otherwise_the_candidates_are_listed_with_a_way_to_choose(files, candidates):
    refusal = why_refused(files)
    assert f"could start the bot: {candidates}." in refusal
    chosen = handed_in(files | {"bot.yaml": refusal.split("`")[1]})
    assert chosen.command[-1] == candidates.partition(" and ")[0]


def test_a_bot_yaml_further_down_is_not_silently_ignored():
    files = {"a/bot.py": PLAYS, "a/bot.yaml": "command: [python, bot.py, --strong]", "results.csv": ""}
    assert "a/bot.yaml would be ignored" in why_refused(files)


CLUTTER = {
    "env/pyvenv.cfg": "",
    "env/lib/main.py": PLAYS,
    ".idea/workspace.xml": "",
    "Cargo.toml": "",
    "target/debug/main": ELF,
    "out/CMakeCache.txt": "",
    "out/main.c": C_MAIN,
    "report.pdf": "",
}


def test_what_tools_leave_in_a_project_is_no_part_of_the_bot():
    assert paths_of(handed_in({"rusty.py": PLAYS} | CLUTTER)) == ["Cargo.toml", "rusty.py"]


def test_but_a_folder_with_bot_py_is_taken_whole_if_it_can_be(tmp_path):
    files = {"bot.py": PLAYS, "desktop.ini": "", "e\u0301": ""} | CLUTTER
    for path, text in files.items():
        write(tmp_path / path, text)
    assert paths_of(load_bot(tmp_path).program) == sorted(files)
    (tmp_path / "env/python").symlink_to("../../python")
    assert paths_of(load_bot(tmp_path).program) == ["Cargo.toml", "bot.py", "é"]


def test_a_tools_folder_is_left_out_of_an_archive_that_it_would_spoil():
    many = {f"venv/{number}.py": "" for number in range(1000)}
    for clutter in many, {"venv/bin/python": Symlink("/usr/bin/python3")}:
        assert paths_of(handed_in({"a.tgz": tar_of({"bot.py": PLAYS} | clutter)})) == ["bot.py"]


def test_what_bot_yaml_names_is_kept_all_the_same():
    files = {"bot.yaml": "command: java -jar target/bot.jar", "pom.xml": "", "target/bot.jar": JAR}
    assert paths_of(handed_in(files | {f"target/{number}.class": "" for number in range(1000)})) == sorted(files)


def test_node_modules_is_kept_if_it_fits():
    assert len(handed_in({"a.js": NODE, "node_modules/a.js": ""}).files) == 2
    assert paths_of(handed_in({"a.js": NODE} | {f"node_modules/{n}.js": "" for n in range(1000)})) == ["a.js"]


def test_a_file_beside_an_archive_joins_the_bot():
    files = {"a.zip": zip_of({"a/main.py": PLAYS}), "w.npy": "", "report.pdf": ""}
    assert paths_of(handed_in(files)) == ["main.py", "w.npy"]
