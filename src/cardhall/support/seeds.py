"""Seeds, and one-way derivations of them."""

import hashlib
import secrets

from cardhall.support.errors import whole_number

MAX_SEED = 2**128 - 1


def checked_seed(seed: object) -> int:
    return whole_number("seed", seed, 0, MAX_SEED)


def fresh_seed() -> int:
    """A seed that nobody can guess, and that JavaScript still reads exactly from JSON."""
    return secrets.randbits(53)


def derive_bytes(seed: int, *labels: int | str) -> bytes:
    """32 bytes for the purpose that the labels name. They say nothing about the seed."""
    text = "/".join(map(str, (seed, *labels)))
    return hashlib.blake2b(text.encode(), digest_size=32).digest()


def derive(seed: int, *labels: int | str) -> int:
    """A new seed for the purpose that the labels name, such as `derive(7, "bot", block)`.

    >>> derive(7, "bot", 0) == derive(7, "bot", 0) != derive(7, "bot", 1)
    True
    """
    return int.from_bytes(derive_bytes(seed, *labels)[:8], "little") >> 11
