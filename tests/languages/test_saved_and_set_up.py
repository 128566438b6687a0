"""Source as editors save it, and as npm and tutorials set it up."""

import pytest

from arena.languages.java import Java
from arena.languages.typescript import TypeScript
from tests.commands import command, write
from tests.languages.test_typescript import new_node  # noqa: F401
from tests.support import require_tool


def cause_for(path):
    return command("check", path, status=1).stdout.split("Likely cause: ")[1]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_java_from_windows_builds(tmp_path, encoding):
    require_tool("javac")
    source = Java().starter.read_text() + "\nclass Bøtte { int øyne = 'å'; int åyne; }\n"
    assert "passed." in command("check", write(tmp_path / "Bot.java", source.encode(encoding))).stdout


def test_a_stray_byte_leaves_the_rest_of_a_java_file_as_it_is(tmp_path):
    require_tool("javac")
    source = Java().starter.read_bytes() + "\nclass Terning { int øyne; }".encode() + b" // \xf8\x81\n"
    assert "passed." in command("check", write(tmp_path / "Bot.java", source)).stdout


@pytest.mark.parametrize(
    ("tool", "name", "source", "encoding"),
    [
        ("javac", "Bot.java", "class Bot { int ołówek; public static void main(String[] a) {} }", "cp1250"),
        ("cc", "bot.c", "int main(void) { int øyne; }", "cp1252"),
        ("cc", "bot.c", "int main(void) {}", "utf-16"),
        ("rustc", "bot.rs", "fn main() {} // øyne", "cp1252"),
        ("go", "bot.go", "package main\nfunc main() {} // øyne", "cp1252"),
        ("node", "bot.js", "let øyne;", "cp1252"),
        ("node", "bot.js", "let eyes;", "utf-16"),
    ],
)
def test_source_that_cannot_be_read_is_to_be_saved_as_utf8(tmp_path, tool, name, source, encoding):
    require_tool(tool)
    cause = cause_for(write(tmp_path / name, source.encode(encoding)))
    assert cause.startswith(name)
    assert "Save it as UTF-8" in cause


def test_another_error_is_not_put_down_to_the_encoding(tmp_path):
    require_tool("cc")
    source = "int main(void) { return missing; } // øyne".encode("cp1252")
    assert "doesn't compile" in cause_for(write(tmp_path / "bot.c", source))


def test_a_built_bot_reaches_its_files_through_the_folder_that_wrapped_it(tmp_path):
    require_tool("cc")
    command("new", tmp_path / "mybot/src/main.c")
    opens = '__attribute__((constructor)) static void load(void) { if (!fopen("src/table.txt", "r")) abort(); }'
    write(tmp_path / "mybot/src/load.c", f"#include <stdio.h>\n#include <stdlib.h>\n{opens}")
    write(tmp_path / "mybot/src/table.txt", "1")
    write(tmp_path / "mybot/README.md", "Run it from here.")
    assert "passed." in command("check", tmp_path / "mybot").stdout


@pytest.mark.usefixtures("new_node")
@pytest.mark.parametrize(
    ("line", "package", "words"),
    [
        ("class Hand { constructor(private dice: number[]) {} }", "{}", "parameter properties"),
        ("enum Face { One }", "{}", "can't run an enum"),
        ("namespace Odds { export const half = 0.5; }", "{}", "a namespace"),
        ("@sealed\nclass Hand {}", "{}", "a decorator"),
        ("", '{"type": "commonjs"}', 'Put "type": "module" in package.json'),
        ("require('node:fs');", '{"type": "module"}', "runs it as an ES module"),
        ("", "{,}", "package.json isn't valid JSON"),
        ("import { Odds } from './odds.ts';", "{}", "import type"),
        ("import './odds';", "{}", "the whole name"),
        ("import './odds.js';", "{}", "the whole name"),
        ("import 'lodash';", "{}", "The module lodash isn't available"),
        ("const broken: = 3;", "{}", "a syntax error"),
    ],
)
def test_typescript_that_node_cannot_run_is_told_why(tmp_path, line, package, words):
    write(tmp_path / "bot.ts", f"{line}\n{TypeScript().starter.read_text()}")
    write(tmp_path / "odds.ts", "export type Odds = number;")
    write(tmp_path / "package.json", package)
    assert words in cause_for(tmp_path)
