"""What can't play is named, with what to hand in instead."""

import pytest

from arena.intake.bots import load_bot
from tests.commands import write
from tests.config.helpers import error_from
from tests.intake.helpers import why_refused, zip_of

MISTAKES = [
    ("bot.py.txt", b"print(1)", "has .txt at the end", "ends in .py"),
    ("bot.ipynb", b'{"metadata": {}}', "Jupyter notebook", "hand in the .py file"),
    ("bot.rar", b"Rar!\x1a\x07\0", "RAR archive", "as a .zip"),
    ("bot.7z", b"7z\xbc\xaf\x27\x1c", "7-Zip archive", "as a .zip"),
    ("bot.tar.xz", b"\xfd7zXZ\0", "compressed in a way", "as a .zip"),
    ("bot.exe", b"MZ\x90\0", "Windows program", "source code"),
    ("a.out", b"\xcf\xfa\xed\xfe\x0c", "macOS program", "source code"),
    ("universal", b"\xca\xfe\xba\xbe\0\0\0\2", "macOS program", "source code"),
    ("Bot.class", b"\xca\xfe\xba\xbe\0\0\0\x3d", "Java class", ".java files"),
    ("bot.jar", zip_of({"META-INF/MANIFEST.MF": "Manifest-Version: 1.0"}), "no Main-Class", "runnable jar"),
    ("report.pdf", b"%PDF-1.7", "PDF", "source code"),
    ("report.docx", zip_of({"word/document.xml": ""}), "Word", "source code"),
    ("bot.tsx", b"let a: number", "TypeScript with JSX", ".ts files"),
    ("Program.cs", b"using System;", "C# or .NET, which Arena does not support", "Python"),
    ("bot.dll", b"MZ\x90\0", ".NET", "Python"),
    ("bot.rb", b"puts 1", "doesn't say what runs it", "#!/usr/bin/env ruby"),
    ("bot.c", b"", "is empty", "Save"),
    ("bot.zip", b"", "is empty", "Save"),
    ("bot.zip", b"Rar!\x1a\x07\0", "RAR archive", "as a .zip"),
]


@pytest.mark.parametrize(("name", "data", "what", "instead"), MISTAKES, ids=[each[0] for each in MISTAKES])
def test_a_mistake_is_named_alone_or_in_an_archive(tmp_path, name, data, what, instead):
    for refusal in (
        why_refused({name: data}),
        why_refused({"a.zip": zip_of({f"a/{name}": data, "a/notes.txt": "x", "z.png": "x"})}),
        error_from(load_bot, write(tmp_path / name, data, executable=True)),  # On a Windows disk, all files are so.
    ):
        assert name in refusal or refusal.startswith("It ")
        assert what in refusal and instead in refusal and "chmod" not in refusal


@pytest.mark.parametrize(
    ("data", "what"), [(b'{\n "cells": []}', "notebook"), (b"{\\rtf1 x}", "rich text"), (b" \r\n", "empty")]
)
def test_renaming_does_not_make_it_python(data, what):
    assert what in why_refused({"bot.py": data})


def test_the_bot_is_named_rather_than_what_lies_beside_it():
    files = {"a.pdf": "%PDF-", "bin/a.exe": b"MZ\0", "bot.tsx": "x", "jest.config.js": "x"}
    assert why_refused(files).startswith("It: bot.tsx is not a bot that can play: it is TypeScript")
