"""The rows of the queue of jobs. `arena.jobs` says what they mean, and does the work."""

from collections.abc import Sequence
from datetime import datetime

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from arena.database import DamagedStore, Database
from arena.program import File
from arena.register.ledger.facts import Maker
from arena.register.storage.format import checksum
from arena.register.storage.shelf import Shelf

NOTHING = Raw(b"null")


class Job(Struct, frozen=True, kw_only=True):
    """This shape is stored."""

    id: int = 0
    task: Raw  # what is to be done, as JSON
    added: datetime
    person: int | None = None  # whose it is. It goes when they are erased.
    address: str = ""  # at which that person can read its outcome
    by: Maker = "organiser"  # who makes the decisions that it records
    is_open: bool = True
    is_called_off: bool = False  # Whoever is doing it is to stop.
    failures: int = 0
    not_before: datetime | None = None
    outcome: Raw = NOTHING


class JobTable:
    def __init__(self, database: Database, notes: Shelf) -> None:
        self._database = database
        self._notes = notes

    def add(self, job: Job, files: Sequence[File] = ()) -> Job:
        """Store a job, with any files that it needs until it is done. Returns it with its id."""
        with self._database.transaction() as sql:
            row = sql.execute("INSERT INTO jobs VALUES (NULL, 1, NULL, x'', 0)").lastrowid
            job = replace(job, id=row)
            self.update(job)
            if files:
                self._notes.put(f"job {job.id}", files)
        return job

    def files_of(self, job: Job) -> list[File]:
        return self._notes.get(f"job {job.id}", list[File]) or []

    def close(self, job: Job, outcome: object, *, is_for_staff: bool = False, keeps_files: bool = False) -> None:
        """End a job. It is kept, with its outcome, only if it has an address or staff are to read that."""
        with self._database.transaction():
            if job.address or is_for_staff:
                if not keeps_files:
                    self._notes.remove(f"job {job.id}")
                self.update(replace(job, is_open=False, outcome=Raw(msgspec.json.encode(outcome))))
            else:
                self.remove(job)

    def update(self, job: Job) -> None:
        """Store a job's new state, unless it has been removed meanwhile."""
        body = msgspec.json.encode(job)
        statement = "UPDATE jobs SET is_open = ?, person = ?, body = ?, checksum = ? WHERE id = ?"
        self._database.query(statement, [job.is_open, job.person, body, checksum(job.id, body), job.id])

    def remove(self, job: Job) -> None:
        with self._database.transaction():
            self._notes.remove(f"job {job.id}")
            self._database.query("DELETE FROM jobs WHERE id = ?", [job.id])

    def get(self, job_id: int) -> Job | None:
        return next(iter(self._where("id = ?", job_id)), None)

    def open(self) -> list[Job]:
        """List those that are waiting or running, the oldest first."""
        return self._where("is_open")

    def of_person(self, person: int) -> list[Job]:
        return self._where("person = ?", person)

    def kept_for_staff(self) -> list[Job]:
        """List those that have ended and are no entrant's, the oldest first."""
        return self._where("person IS NULL AND NOT is_open")

    def all(self) -> list[Job]:
        return self._where("1")

    def verify(self) -> None:
        self.all()

    def _where(self, condition: str, *parameters: object) -> list[Job]:
        jobs = []
        query = f"SELECT id, body, checksum FROM jobs WHERE {condition} ORDER BY id"
        for job_id, body, stored_checksum in self._database.query(query, parameters):
            if not isinstance(body, bytes) or checksum(job_id, body) != stored_checksum:
                raise DamagedStore(self._database.path, f"job {job_id} fails its checksum")
            jobs.append(msgspec.json.decode(body, type=Job))
        return jobs
