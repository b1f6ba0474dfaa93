"""The peak memory of this process."""

import resource
from pathlib import Path


def peak_mb() -> float:
    """Linux carries getrusage's peak over from the parent process, so ask /proc where there is one."""
    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024**2
