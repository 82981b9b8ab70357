"""What heavy jobs may use: the host's settings, or else a share of what the machine or container has."""

import os
from pathlib import Path

import psutil

SERVER_MEGABYTES = 700  # the server itself, after many visits
LEAST_MEGABYTES = 400  # a worker needs most of this to start
AMPLE_MEGABYTES = 2000
# A container's limit, under version 2 and version 1 of Linux's control groups.
_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


def machine_megabytes() -> float:
    limits = [path.read_text(encoding="ascii").strip() for path in _LIMITS if path.exists()]
    return min([psutil.virtual_memory().total, *(int(limit) for limit in limits if limit != "max")]) / 1e6


def share_out(megabytes: float, cores: int) -> tuple[int, float]:
    """How many workers there are, and the megabytes of each. A quarter of the memory is left to others."""
    spare = 0.75 * megabytes - SERVER_MEGABYTES
    workers = int(os.environ.get("MDP_WORKERS", 2 if cores > 1 and spare >= 2 * AMPLE_MEGABYTES else 1))
    each = max(LEAST_MEGABYTES, round(spare / workers, -2))
    return workers, float(os.environ.get("MDP_JOB_MEGABYTES", each))


WORKERS, JOB_MEGABYTES = share_out(machine_megabytes(), os.cpu_count() or 1)
JOB_SECONDS = float(os.environ.get("MDP_JOB_SECONDS", 120))
