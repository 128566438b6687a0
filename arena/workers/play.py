"""What a worker does with a job, wherever it runs."""

import time
from collections.abc import Mapping

from arena.program import Program
from arena.referee.play import BlockPlay
from arena.sandbox.host import Host
from arena.store.codec import pack
from arena.store.packing import pack_block
from arena.workers.jobs import Job, Played, Progress, Tried
from arena.workers.start_trial import try_starting


class JobInPlay:
    """One thread calls `do`. Others may ask for its progress meanwhile, and pause or abandon its host."""

    def __init__(self, job: Job, programs: Mapping[str, Program], host: Host) -> None:
        self.job, self.host = job, host
        self._programs = programs
        self._play = BlockPlay(job.block, programs, host, job.known_failures)
        self._started = time.monotonic()

    def do(self) -> Played | Tried:
        job = self.job
        if job.trial_of is not None:
            program = self._programs[job.block.bots[job.trial_of].hash]
            return Tried(job.id, try_starting(program, job.block, self.host))
        with self.host.sharing_a_core():
            records, notes = self._play.play(job.legs)
        is_whole = len(job.legs) == job.block.seats
        packed = pack_block(job.block, records, notes) if is_whole else (pack(records), pack(notes), b"")
        return Played(self.progress(), (packed[0], packed[1], packed[2]))

    def progress(self) -> Progress:
        seconds = time.monotonic() - self._started - self.host.seconds_paused
        return Progress(self.job.id, len(self._play.records), seconds, self._play.paces())
