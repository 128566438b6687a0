"""Reads a person's tries from the queue, which keeps each as a job with its code and its result."""

from typing import NamedTuple

import msgspec

from arena.jobs.tasks import PlayTry
from arena.lab.tries.result import TryResult
from arena.register.ledger.people import Person
from arena.register.storage.jobs import Job
from arena.register.storage.register import Register


class Try(NamedTuple):
    job: Job

    @property
    def task(self) -> PlayTry:
        return msgspec.json.decode(self.job.task, type=PlayTry)

    @property
    def result(self) -> TryResult | None:
        """None while it waits or is being played, and once it has been forgotten."""
        result: TryResult | None = msgspec.json.decode(self.job.outcome, type=TryResult | None)
        return result

    @property
    def can_be_played(self) -> bool:
        """Whether its code is kept, and has played games."""
        result = self.result
        return self.task.keeps_code and result is not None and result.score is not None


def tries_of(register: Register, person: Person) -> list[Try]:
    """List their tries and their requests for more games, the oldest first."""
    jobs = [job for alias in person.selves for job in register.jobs.of_person(alias.id) if job.address]
    return [Try(job) for job in sorted(jobs, key=lambda job: job.id)]
