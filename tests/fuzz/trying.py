"""What every fuzz test asks: spoilt input gives a clear message, or else something that works.

NNSIM_FUZZ=200 is a longer run. A failure names its seed, which is all that made the input.
"""

import os
import random
import re
from contextlib import contextmanager

import pytest

from nnsim import NnsimError

ROUNDS = int(os.environ.get("NNSIM_FUZZ", "1"))
each_round = pytest.mark.parametrize("round_", range(ROUNDS))
JARGON = re.compile(r"Traceback|\w+Error\b|NoneType|np\.\w+\(|object at 0x|`\$")


def assert_clear(message):
    assert 10 < len(message) < 700, message[:900]
    assert message.isprintable(), ascii(message)
    assert not JARGON.search(message), message
    assert message.endswith((".", "?")) and not message.endswith(".."), message


@contextmanager
def clear_errors():
    try:
        yield
    except NnsimError as error:
        assert_clear(str(error))


def in_two_tries(read):
    """What it gives, or None. Most spoilt files are refused, and would test nothing further."""
    for _ in range(2):
        with clear_errors():
            return read()
    return None


def try_seeds(attempt, cases, round_, *arguments):
    """`attempt` takes a random.Random first, and says whether its input was accepted."""
    accepted = 0
    for seed in range(round_ * cases, (round_ + 1) * cases):
        try:
            accepted += attempt(random.Random(seed), *arguments)
        except Exception as error:
            error.add_note(f"{attempt.__name__}, seed {seed}")
            raise
    assert cases / 10 < accepted < cases * 0.9, "both outcomes are tried"
