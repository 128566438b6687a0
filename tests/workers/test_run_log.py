import signal
import subprocess
import sys

KILLED_WITH_A_WORKERS_LOG = """
import multiprocessing, os, pathlib, signal, sys
multiprocessing.set_start_method("forkserver")  # The default since Python 3.14.
from arena.workers.run_log import WorkerLog
log = WorkerLog(pathlib.Path(sys.argv[1]))
os.kill(os.getpid(), signal.SIGKILL)
"""


def test_a_kill_leaks_no_semaphore(tmp_path):
    command = [sys.executable, "-c", KILLED_WITH_A_WORKERS_LOG, tmp_path / "run.log"]
    killed = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (killed.returncode, killed.stderr) == (-signal.SIGKILL, "")
