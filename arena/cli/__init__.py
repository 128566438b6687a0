"""The `arena` command. Each command imports its machinery when it runs, so that help is instant."""

import atexit
import errno
import gc
import io
import os
import signal
import sys
from typing import Any

import click

import arena
from arena.cli import authors, backups, entrants, grading, hosting, inviting, lab, organisers, playoff, readers
from arena.cli.common import warn, warn_of_remedies
from arena.cli.no_sandbox import way_without_a_sandbox
from arena.errors import ArenaError, HostError, SandboxUnavailable

COMMANDS_BY_AUDIENCE: dict[str, list[click.Command]] = {
    "For organisers": [
        organisers.init,
        organisers.doctor,
        entrants.entrants,
        organisers.import_,
        organisers.run,
        organisers.withdraw,
        organisers.verify,
        backups.backup,
        backups.restore,
        organisers.next_,
        hosting.report,
        hosting.serve,
        inviting.invite,
        grading.final,
        grading.grades,
        grading.audit,
        playoff.playoff,
    ],
    "For a bot's author": [
        authors.new,
        authors.check,
        lab.duel,
        lab.measure,
        lab.tune,
        authors.submit,
        readers.review,
        readers.stats,
        authors.source,
        authors.play,
    ],
    "For readers": [readers.table, readers.history, readers.replay, readers.export],
}


class _Arena(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for audience, commands in COMMANDS_BY_AUDIENCE.items():
            with formatter.section(audience):
                formatter.write_dl([(f"{each.name:{width}}", each.get_short_help_str(80)) for each in commands])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["typed"] = list(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        _prepare_process()
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
            return result
        except KeyboardInterrupt:
            warn(f"\nInterrupted. {ctx.meta.get('how_to_go_on', '')}".rstrip())
            sys.exit(130)
        except BrokenPipeError:  # Whoever read the output, such as `head`, has seen enough.
            _drop_stdout()
            sys.exit(0)
        except HostError as error:
            _explain(f"{error}. {ctx.meta.get('how_to_go_on', '')}".rstrip(), error)
            sys.exit(1)
        except SandboxUnavailable as error:
            _explain(str(error), error)
            warn(way_without_a_sandbox(ctx))
            sys.exit(2)
        except ArenaError as error:
            _explain(str(error), error)
            sys.exit(2)
        except OSError as error:
            warn(f"Error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
            _drop_stdout()
            sys.exit(1 if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO) else 2)


def _explain(message: str, error: ArenaError) -> None:
    """Say what went wrong, and under it the commands that put it right."""
    warn(f"Error: {message}")
    warn_of_remedies(error.remedies)


class _Stderr(io.FileIO):
    """A run goes on when nobody can read its progress any more."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


def _drop_stdout() -> None:
    """Python would otherwise try again, as it exits, to write what is left."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def _prepare_process() -> None:
    # The matrices are small: more threads would only cost time to start, and make forking workers less safe.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and games make many objects and almost no cycles, so most collections would be wasted, the last one too.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if (original := sys.__stderr__) and sys.stderr is original and os.name == "posix":
        raw = _Stderr(2, "w", closefd=False)
        sys.stderr = io.TextIOWrapper(raw, original.encoding, "backslashreplace", write_through=True)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")


@click.group(
    cls=_Arena, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100, "show_default": True}
)
@click.version_option(arena.__version__, prog_name="arena", message="%(prog)s %(version)s")
def main() -> None:
    """Run Liar's Dice tournaments between sandboxed bots.

    In every command, FILE is a tournament file, which describes a league. BOT is the path of a bot, or house:NAME for
    one that comes with Arena. It may end in params, as in mybot.py@doubt=0.4,bluff=0.1. WHO is a bot's name, or a
    person's id, address or name.

    \b
    Run a league:
      arena init
      arena run tournaments/spring.yaml

    \b
    Write a bot and enter it:
      arena new mybot.py
      arena duel mybot.py house:reader
      arena submit mybot.py --to tournaments/spring.yaml
    """


for _commands in COMMANDS_BY_AUDIENCE.values():
    for _command in _commands:
        main.add_command(_command)
