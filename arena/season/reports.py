"""What each upload was told, kept so that it has an address of its own, and a place on its entrant's page."""

import datetime
import re
import secrets
from pathlib import Path

import msgspec

from arena.entrants.bots import name_key
from arena.files import write_whole
from arena.text import slug

MOST_KEPT = 50  # for each bot
_ID = re.compile(r"\d{20}-[0-9a-f]{32}")


class Report(msgspec.Struct, frozen=True):
    """This shape is stored: add fields only with defaults. It quotes the bot's log, so its id can't be guessed."""

    id: str
    bot: str
    time: str
    accepted: bool
    message: str
    details: str = ""
    hash: str | None = None  # of the version, if it got as far as its check


class Reports:
    def __init__(self, results: Path) -> None:
        self._folder = results / "uploads"
        self.added = 0  # since the server started, by which open pages notice a new one

    def add(self, bot: str, accepted: bool, message: str, details: str = "", content_hash: str | None = None) -> Report:
        now = datetime.datetime.now(datetime.UTC)
        identity = f"{now:%Y%m%d%H%M%S%f}-{secrets.token_hex(16)}"
        report = Report(identity, bot, f"{now:%Y-%m-%dT%H:%M:%SZ}", accepted, message, details, content_hash)
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder_of(bot).mkdir(exist_ok=True)
        write_whole(self._folder_of(bot) / f"{identity}.json", msgspec.json.encode(report))
        for old in self._files_of(bot)[MOST_KEPT:]:
            old.unlink(missing_ok=True)
        self.added += 1
        return report

    def of(self, bot: str) -> list[Report]:
        """The newest first."""
        return list(filter(None, map(_read, self._files_of(bot))))

    def find(self, identity: str) -> Report | None:
        return next(map(_read, self._folder.glob(f"*/{identity}.json")), None) if _ID.fullmatch(identity) else None

    def _folder_of(self, bot: str) -> Path:
        return self._folder / slug(name_key(bot))

    def _files_of(self, bot: str) -> list[Path]:
        return sorted(self._folder_of(bot).glob("[0-9]*.json"), reverse=True)


def _read(file: Path) -> Report | None:
    try:
        return msgspec.json.decode(file.read_bytes(), type=Report)
    except (OSError, ValueError, msgspec.DecodeError):
        return None
