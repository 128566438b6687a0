import ast
import shutil

import arena
from arena.workers import remote
from tests.support import REPOSITORY


def files_behind(module):
    """The files of a module, and of all of Arena's that it imports, however indirectly or late."""
    found, waiting = set(), [module]
    while waiting:
        path = REPOSITORY / (name := waiting.pop()).replace(".", "/")
        file = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
        if name.split(".")[0] == "arena" and file.exists() and file not in found:
            found.add(file)
            waiting.append(name.rpartition(".")[0] or name)
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Import):
                    waiting += [each.name for each in node.names]
                elif isinstance(node, ast.ImportFrom):
                    waiting += [node.module, *(f"{node.module}.{each.name}" for each in node.names)]
    return found


def test_a_change_to_any_module_that_a_worker_or_its_bots_run_changes_the_build(tmp_path, monkeypatch):
    files = files_behind("arena.workers.remote") | files_behind("arena.sdk")
    files |= set(REPOSITORY.glob("arena/sandbox/inside/*.py"))  # These are started, and never imported.
    assert REPOSITORY / "arena/ratings/tally.py" in files
    shutil.copytree(REPOSITORY / "arena", tmp_path / "arena", ignore=shutil.ignore_patterns("__pycache__"))
    original = remote.build.__wrapped__()
    monkeypatch.setattr(arena, "__file__", str(tmp_path / "arena" / "__init__.py"))
    assert remote.build.__wrapped__() == original
    builds = {original}
    for file in files:
        with (tmp_path / file.relative_to(REPOSITORY)).open("a") as copy:
            copy.write("# changed\n")
        build = remote.build.__wrapped__()
        assert build not in builds, file
        builds.add(build)
