"""Audits classes of 30 real bots: 8 originals, a copy of each, 4 ports to JavaScript, and 10 followers."""

import itertools
import time
from collections import Counter
from pathlib import Path

from arena.audit.audit import check_originality
from arena.config.paths import LeaguePaths
from arena.config.tournament import read_tournament
from arena.intake.bots import house_folder, load_bot
from benchmarks.audit.disguises import DISGUISES, renamed
from benchmarks.common import scratch_folder, write_league

_ORIGINALS = sorted(Path(__file__).with_name("originals").glob("*.py"))
_PORTS = Path(__file__).with_name("ports")
_STARTERS = house_folder().parent / "arena" / "languages" / "starters"
_OWN_THRESHOLD = """
import arena.sdk as sdk

def decide(state):
    options = sorted(state.raises, key=lambda option: -state.chance(option))
    is_believable = state.bid is None or state.chance(state.bid) >= 0.3
    return options[0] if options and is_believable else "challenge"

sdk.run(decide)
"""


def main() -> None:
    found, planted, innocent, followers, started = Counter[str](), Counter[str](), 0, 0, time.monotonic()
    for turn in range(len(DISGUISES)):
        with scratch_folder() as folder:
            sources, pairs = _class(turn)
            for name, source in sources.items():
                (folder / name).write_text(source)
            league = read_tournament(LeaguePaths(write_league(folder / "class.yaml", [])))
            bots = [load_bot(folder / name) for name in sources]
            handout = load_bot(_PORTS / "protocol.js")
            audit = check_originality(bots, [handout], league, f"class {turn}", sandboxed=True, report=lambda _: None)
        flagged = {copy.bots for copy in audit.copies}
        planted.update(pairs.values())
        found.update(kind for pair, kind in pairs.items() if pair in flagged)
        # A bot's name starts with where it came from.
        innocent += sum(a.split("-")[0] != b.split("-")[0] or a.startswith("follower") for a, b in flagged)
        followers += sum(each.bot.startswith("follower") for each in audit.followers)
    print(f"{len(DISGUISES)} classes of {len(sources)}, {(time.monotonic() - started) / len(DISGUISES):.0f} s each")
    for kind, count in planted.items():
        print(f"  {kind}: {found[kind]} of {count} found")
    print(f"  innocent pairs flagged: {innocent}; followers named as such: {followers} of {10 * len(DISGUISES)}")


def _class(turn: int) -> tuple[dict[str, str], dict[tuple[str, str], str]]:
    """The sources by file name, and the planted pairs with their disguise. Each original gets each disguise in turn."""
    sources, pairs = {}, {}
    for path, kind in zip(_ORIGINALS, itertools.islice(itertools.cycle(DISGUISES), turn, None), strict=False):
        sources[path.name], sources[f"{path.stem}-copy.py"] = path.read_text(), DISGUISES[kind](path.read_text())
        pairs[path.stem, f"{path.stem}-copy"] = kind
        if (port := _PORTS / f"{path.stem}.js").exists():
            sources[f"{path.stem}-port.js"] = port.read_text() + (_PORTS / "protocol.js").read_text()
            pairs[path.stem, f"{path.stem}-port"] = "ported"
    python, javascript = ((_STARTERS / name).read_text() for name in ("starter.py", "starter.js"))
    reader = (house_folder() / "reader.py").read_text()
    in_python = [python, python, *[python.replace("0.25", "0.3")] * 2, _OWN_THRESHOLD, reader, renamed(reader)]
    in_javascript = [javascript, *[javascript.replace("< -1)", "< -0.5)")] * 2]
    sources |= {f"follower-{number}.py": source for number, source in enumerate(in_python)}
    sources |= {f"follower-js{number}.js": source for number, source in enumerate(in_javascript)}
    return sources, pairs
