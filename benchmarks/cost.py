"""What a command costs with all the processes that it starts, such as a browser. For Linux."""

import contextlib
import ctypes
import os
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

_ADOPT_ORPHANS = 36
"""PR_SET_CHILD_SUBREAPER. A browser does not wait for its renderers, whose time would otherwise be lost."""


class Cost(NamedTuple):
    status: int
    seconds: float
    processor_seconds: float
    megabytes: float
    """At the peak, with shared memory counted once."""


def cost_of(*command: str, cwd: Path | None = None) -> Cost:
    """The caller must have no other child process."""
    ctypes.CDLL(None).prctl(_ADOPT_ORPHANS, 1)
    before, peak = os.times(), 0.0
    with subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, _megabytes(process.pid))
            time.sleep(0.1)
    seconds = os.times().elapsed - before.elapsed
    with contextlib.suppress(ChildProcessError):
        while os.wait():
            pass
    after = os.times()
    used = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(process.returncode, seconds, used, peak)


def _megabytes(process: int) -> float:
    """Of a process and its descendants."""
    try:
        rollup = Path(f"/proc/{process}/smaps_rollup").read_text()
        children = [
            each for file in Path(f"/proc/{process}/task").glob("*/children") for each in file.read_text().split()
        ]
        return int(rollup.partition("Pss:")[2].split()[0]) / 1024 + sum(_megabytes(int(child)) for child in children)
    except (OSError, IndexError):
        return 0
