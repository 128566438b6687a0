"""How much longer a league takes when all its bots import scipy.stats."""

from statistics import median

from arena.cores import available_cores
from benchmarks.common import BOTS, scratch_folder, write_league
from benchmarks.speed import fresh_run


def main() -> None:
    with scratch_folder() as folder:
        plain, heavy = BOTS / "trivial_sdk.py", folder / "heavy.py"
        heavy.write_text(f"import scipy.stats\n{plain.read_text()}")
        for bots in 3, 8:
            files = [
                write_league(folder / f"{bot.stem}.yaml", [bot] * bots, packages=["scipy"]) for bot in (plain, heavy)
            ]
            runs = [[fresh_run(file, available_cores()) for file in files] for _ in range(3)]
            without, with_import = map(median, zip(*runs, strict=True))
            ratio = median(second / first for first, second in runs)
            print(f"{bots} bots: {without:.1f} s without the import, {with_import:.1f} s with it; {ratio:.2f} times")


if __name__ == "__main__":
    main()
