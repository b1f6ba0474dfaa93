"""Has the C library keep the memory that frames are made in."""

import ctypes
import platform

# These are the numbers of glibc's settings, from malloc.h.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
LARGEST_FRAME_BYTES, KEPT_BYTES = 32 << 20, 64 << 20


def keep_freed_memory() -> None:
    """Call this before any thread starts. It does nothing off Linux.

    Left alone, glibc often hands a freed frame back to the kernel. The next frame then takes a thousand page
    faults, which cost more than looking at it. And with one pool for all threads, the memory that the reader
    has finished with can hold the camera's frames.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_ARENA_MAX, 1)
        mallopt(M_MMAP_THRESHOLD, LARGEST_FRAME_BYTES)
        mallopt(M_TRIM_THRESHOLD, KEPT_BYTES)
