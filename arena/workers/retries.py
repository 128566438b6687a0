"""A few more tries for work that the host spoilt."""

from collections import Counter

from arena.errors import HostError
from arena.workers.jobs import Job
from arena.workers.run_log import log

MAX_ATTEMPTS = 4


class Retries:
    def __init__(self) -> None:
        self._failures: Counter[str] = Counter()

    def allow(self, job: Job, cause: str) -> None:
        """Raises once it has had its tries."""
        self._failures[str(job)] += 1
        log.warning("%s was spoilt by the host: %s", job, cause)
        if self._failures[str(job)] >= MAX_ATTEMPTS:
            raise HostError(f"{job} was tried {MAX_ATTEMPTS} times, and no bot is to blame: {cause}")
