"""How much of what is planted in a class of 30 `arena audit` finds, and how often it flags the honest."""

from benchmarks.audit import collusion, copies


def main() -> None:
    copies.main()
    collusion.main()
