"""Lets commands take turns at a file, and write files whole or not at all.

All is first written in a draft, a hidden folder on the same disk, and then renamed into place. Its writer holds a lock
beside a draft, so the next one can tell what a kill left behind, and remove it.
"""

import contextlib
import os
import re
import secrets
import shutil
import stat
import sys
from collections.abc import Iterator
from pathlib import Path

DRAFT_PREFIX = ".arena-draft-"

# On Windows a file takes its access list from the folder in which it is made, and keeps it when it is moved.
_FILES_INHERIT_ACCESS = sys.platform == "win32"


def locked(lock_file: Path, *, wait: bool = True) -> contextlib.AbstractContextManager[object]:
    """Without `wait`, a lock that is taken raises TimeoutError."""
    from filelock import FileLock  # It is slow to import, and `arena --help` needs none.

    return FileLock(lock_file).acquire(blocking=wait, poll_interval=0.01)


def write_whole(path: Path, data: bytes, mode: int = 0o666) -> None:
    """After a kill or on a full disk, `path` holds what it held before, or all of `data`."""
    is_private = not mode & (stat.S_IRWXG | stat.S_IRWXO)
    with errors_naming(path), draft_in(path.parent, private=is_private) as draft:
        write_durably(draft / path.name, data, mode)
        (draft / path.name).replace(path)


def write_durably(new_file: Path, data: bytes, mode: int = 0o666) -> None:
    with open(new_file, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


@contextlib.contextmanager
def creating(*paths: Path, private: bool = False) -> Iterator[list[Path]]:
    """Gives a place to write each of these new files or folders. They then appear in order, each whole.

    Those that share a new folder appear together with it. After an error, none is left. `private` is as for
    `draft_in`.
    """
    with errors_naming(paths[-1]), contextlib.ExitStack() as stack:
        drafts: dict[Path, Path] = {}
        moves: dict[Path, Path] = {}
        places = []
        for path in paths:
            with errors_naming(path):
                real = Path(os.path.realpath(path.parent), path.name)
                top = next(each for each in (real, *real.parents) if os.path.lexists(each.parent))
                if top.parent not in drafts:
                    drafts[top.parent] = stack.enter_context(draft_in(top.parent, private=private))
                moves[top] = drafts[top.parent] / top.name
                places.append(moves[top] / real.relative_to(top))
                places[-1].parent.mkdir(parents=True, exist_ok=True)
        yield places
        with contextlib.ExitStack() as undo:
            for top, drafted in moves.items():
                _move_to_free_name(drafted, top)
                undo.callback(remove, top)
            undo.pop_all()


def _move_to_free_name(source: Path, target: Path) -> None:
    try:
        os.link(source, target)  # A rename would overwrite a file that has appeared meanwhile.
    except FileExistsError:
        raise
    except OSError:  # It is a folder, or the disk has no hard links.
        source.rename(target)


@contextlib.contextmanager
def draft_in(folder: Path, *, private: bool = False) -> Iterator[Path]:
    """Give a new folder, which is removed afterwards.

    On Windows, where a file's mode hides nothing, what is made in a `private` draft stays its owner's alone. Anything
    else gets the access that `folder` gives. Python makes a folder of mode 0o700 for its owner and the administrators,
    and in an administrator's shell the owner is that group, so the user's own editor couldn't open such a file.
    """
    remove_abandoned_drafts(folder)
    draft = folder / f"{DRAFT_PREFIX}{secrets.token_hex(8)}"
    draft.with_suffix(".lock").touch(exist_ok=False)  # filelock would create a folder that is missing.
    with _claiming(draft, wait=True):
        draft.mkdir(mode=0o777 if _FILES_INHERIT_ACCESS and not private else 0o700)
        yield draft


def remove_abandoned_drafts(folder: Path) -> None:
    with contextlib.suppress(OSError):
        for draft in {path.with_suffix("") for path in folder.glob(f"{DRAFT_PREFIX}*")}:
            with contextlib.suppress(OSError), _claiming(draft, wait=False):
                pass


@contextlib.contextmanager
def _claiming(draft: Path, *, wait: bool) -> Iterator[None]:
    """Holds a draft's lock, and at the end removes both. It lies outside, as Windows can't remove an open file."""
    with locked(lock_file := draft.with_suffix(".lock"), wait=wait):
        try:
            yield
        finally:
            with contextlib.suppress(OSError):  # The next writer tries again.
                remove(draft)
                lock_file.unlink()


def leads_inside(name: str) -> bool:
    """Say whether a path that somebody else wrote, with slashes, can only name something under a folder."""
    parts = name.split("/")
    if os.name == "nt":  # It also has drives, streams and devices, and drops the dots and spaces that end a name.
        return not any(re.search(r"[\0\\:]|[. ]$", part) or not part or Path(part).is_reserved() for part in parts)
    return "\0" not in name and not {"", ".", ".."}.intersection(parts)


def is_real_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def remove(path: Path) -> None:
    """Removes a file, a link, or a folder with all that it holds."""
    if not is_real_folder(path):
        return path.unlink(missing_ok=True)
    try:
        shutil.rmtree(path)
    except PermissionError:  # A read-only folder can't be emptied.
        for folder, _, _ in os.walk(path):
            Path(folder).chmod(stat.S_IRWXU)
        shutil.rmtree(path)


@contextlib.contextmanager
def errors_naming(path: Path) -> Iterator[None]:
    """A failed write names no file, or a draft that the user has never heard of."""
    try:
        yield
    except OSError as error:
        if error.errno and (error.filename is None or DRAFT_PREFIX in str(error.filename)):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
