import compileall
import importlib
import sys
from pathlib import Path

import arena
from benchmarks.common import machine

# The last exits when it is done.
ALL = [
    "speed",
    "cores",
    "layers",
    "startup",
    "imports",
    "classroom",
    "scale",
    "cluster",
    "clocks",
    "coverage",
    "final",
    "rank_points",
    "duel",
    "tune",
    "env",
    "site",
    "tables",
    "ledger",
    "marks",
    "console",
    "deadline",
    "backup",
    "workbench",
    "audit",
    "review",
    "advice",
    "variants",
    "ladder",
]

chosen, sys.argv = sys.argv[1:] or ALL, sys.argv[:1]
if unknown := set(chosen) - set(ALL):
    sys.exit(f"There is no benchmark {min(unknown)}. The choices are {', '.join(ALL)}.")
# An installed package has its bytecode. A checkout under PYTHONDONTWRITEBYTECODE would compile at every start.
compileall.compile_dir(Path(arena.__file__).parent, quiet=1)
print(machine())
for name in chosen:
    print(f"\n== {name}", flush=True)
    importlib.import_module(f"benchmarks.{name}").main()
