import importlib
import sys

from benchmarks.common import machine

ALL = ["speed", "startup", "scale", "cluster", "clocks", "coverage", "duel", "site", "ladder"]

chosen, sys.argv = sys.argv[1:] or ALL, sys.argv[:1]
if unknown := set(chosen) - set(ALL):
    sys.exit(f"There is no benchmark {min(unknown)}. The choices are {', '.join(ALL)}.")
print(machine())
for name in chosen:
    print(f"\n== {name}", flush=True)
    importlib.import_module(f"benchmarks.{name}").main()
