"""The headers of libcu++."""

FOLDERS = ("cuda/", "nv/")
EXTRA = 'hipify-nvcc uses NVIDIA\'s own libcu++ once you pip install "hipify-build[libcu]"'
# libhipcxx lacks most of these, and ours are built on one another.
_WAITS = frozenset(("atomic", "barrier", "latch", "pipeline", "semaphore"))


def is_left_to(library: str, header: str) -> bool:
    """Whether an include of `header` stays as it is, for that libcu++ to answer."""
    if library == "ours" or not header.startswith(FOLDERS):
        return False
    return library != "libhipcxx" or header.rpartition("/")[2] not in _WAITS
