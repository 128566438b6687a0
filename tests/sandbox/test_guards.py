"""Each guard, for Python and for an executable, as this user and as an ordinary one, beside an unsandboxed control."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import msgspec
import pyseccomp
import pytest

from tests.support import REPOSITORY, require_tool

FORBIDDEN = """
    read list environ cmdline write write_own create truncate open_trunc chmod utime unlink lock inotify
    tcp udp unix signal trace renice affinity prlimit fork memfd shared_memory stack_memory vfork_thread
""".split()  # noqa: SIM905
HOG = "#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\nint main() { memset(malloc(1 << 27), 1, 1 << 27); sleep(9); }"  # noqa: E501
NOBODY = 65534


@pytest.fixture(scope="module")
def kit():
    """The sandbox's code and the trespassers, in a folder that any user can read."""
    with tempfile.TemporaryDirectory() as name:
        folder, here, compiler = Path(name), Path(__file__).parent, require_tool("cc")
        for package in REPOSITORY / "arena", Path(msgspec.__file__).parent:
            shutil.copytree(package, folder / package.name)
        for file in pyseccomp.__file__, here / "try_guards.py", here / "trespasser.py":
            shutil.copy(file, folder)
        subprocess.run([compiler, "-o", folder / "trespasser", here / "trespasser.c"], check=True)
        subprocess.run([compiler, "-o", folder / "hog", "-x", "c", "-"], input=HOG, text=True, check=True)
        subprocess.run(["chmod", "-R", "a+rX", folder], check=True)
        yield folder


def as_nobody():
    """Options for running Python as an ordinary user, who may be unable to reach the Python that runs the tests."""
    options = {"user": NOBODY, "group": NOBODY, "extra_groups": [], "env": {"PATH": os.defpath}}
    same_version = f"import sys; assert sys.version_info[:2] == {sys.version_info[:2]}"
    for python in sys.executable, "/usr/bin/python3":
        if not subprocess.run(["env", python, "-c", same_version], capture_output=True, cwd="/", **options).returncode:
            return python, options
    return (pytest.fail if os.environ.get("CI") else pytest.skip)("an ordinary user can run no Python of this version")


@pytest.mark.parametrize(
    ("user", "landlock"), [("this user", "newest"), ("an ordinary user", "newest"), ("this user", "oldest")]
)
def test_what_works_without_the_sandbox_is_refused_inside_it(kit, user, landlock):
    python, options = as_nobody() if user != "this user" and os.geteuid() == 0 else (sys.executable, {})
    command = [python, "try_guards.py", landlock, "own_file", *FORBIDDEN]
    outcomes = json.loads(subprocess.check_output(command, cwd=kit, timeout=120, **options))
    for language in "python", "c":
        for place, expected in ("outside", "worked"), ("inside", "refused"):
            found = {attempt: outcomes[place][f"{language} {attempt}"] for attempt in FORBIDDEN}
            assert found == dict.fromkeys(FORBIDDEN, expected), f"{language}, {place}"
        assert outcomes["inside"][f"{language} own_file"] == "worked"
        assert outcomes["inside"][f"{language} hog"] == "memory"
