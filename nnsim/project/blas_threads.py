"""How many cores the app's matrix products use."""

from threadpoolctl import threadpool_limits


def use_one_core() -> None:
    """BLAS threads wait for each other, so one busy core made training ten times slower."""
    threadpool_limits(1, "blas")
