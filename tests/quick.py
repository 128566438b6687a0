"""The option `--quick`, which runs every test except what `slow.txt` leaves out."""

from collections import Counter
from functools import cache
from pathlib import Path

SLOW_LIST = Path(__file__).with_name("slow.txt")


@cache
def tests_kept():
    """Read how many tests each slow file keeps."""
    kept = {}
    for line in SLOW_LIST.read_text().splitlines():
        if line and not line.startswith("#"):
            count, name = line.split()
            kept[SLOW_LIST.parent / name] = int(count)
    return kept


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Leave out the slow tests, which tests/slow.txt lists.")


def pytest_ignore_collect(collection_path, config):
    """Skip a file that keeps no test, since its imports may be slow too. None leaves the choice to pytest."""
    if config.getoption("quick") and tests_kept().get(collection_path) == 0:
        return True
    return None


def pytest_collection_modifyitems(config, items):
    if not config.getoption("quick"):
        return
    seen = Counter()
    chosen = []
    left_out = []
    for item in items:
        seen[item.path] += 1
        if item.path in tests_kept() and seen[item.path] > tests_kept()[item.path]:
            left_out.append(item)
        else:
            chosen.append(item)
    items[:] = chosen
    config.hook.pytest_deselected(items=left_out)


def pytest_terminal_summary(terminalreporter, config):
    """Name the listed files that are gone, since one that has moved now runs whole."""
    if not config.getoption("quick"):
        return
    for file in tests_kept():
        if not file.exists():
            terminalreporter.write_line(f"{SLOW_LIST.name} lists {file}, which doesn't exist.", yellow=True)
