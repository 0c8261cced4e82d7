"""Random numbers and other arithmetic for the compiled search.

The *primitives* at the top are the only functions whose working may pass 32 bits. A
target that lacks 64-bit integers has its own version of each, in `translation`.
"""

from typing import Any

from gamecarlo.search.engine.interface import COUNTER, STRIDE

LOW_BITS = 30  # in the lower part of a number that is held in two


def scramble(x: int) -> int:
    """Hash 31 bits to 31 bits that look unrelated."""
    x = int(x)
    x = ((x ^ x >> 16) * 0x21F0AAAD) & 0xFFFFFFFF
    x = ((x ^ x >> 15) * 0x735A2D97) & 0xFFFFFFFF
    return (x ^ x >> 15) >> 1


def multiply_shift(a: int, b: int, bits: int) -> int:
    """The product of two numbers of 0 or more, without its lowest 16 to 31 bits."""
    return int(a) * int(b) >> bits


def fixed_point(part: int, whole: int) -> int:
    """The fraction part / whole, from 0 to 1, in 65,536ths."""
    return int(part) * 65536 // int(whole)


def wide_remainder(a: int, b: int, high: int, low: int, upper: bool) -> int:
    """The upper or lower part of (a * 2**31 + b) % (high * 2**30 + low)."""
    rest = (int(a) << 31 | int(b)) % (int(high) << LOW_BITS | int(low))
    return rest >> LOW_BITS if upper else rest & (1 << LOW_BITS) - 1


def count_bits(x: int) -> int:
    """How many bits are set in a number of 0 or more."""
    x -= x >> 1 & 0x55555555
    x = (x & 0x33333333) + (x >> 2 & 0x33333333)
    x = (x + (x >> 4)) & 0x0F0F0F0F
    return (int(x) * 0x01010101) >> 24 & 63


PRIMITIVES = {
    function.__code__
    for function in (scramble, multiply_shift, fixed_point, wide_remainder, count_bits)
}


def nth_bit(mask: int, n: int) -> int:
    """The place of the set bit that has n set bits below it."""
    for _ in range(n):
        mask &= mask - 1
    return count_bits((mask & -mask) - 1)


def random_bits(rng: Any) -> int:
    """31 random bits: the hash of a counter."""
    rng[COUNTER] = (int(rng[COUNTER]) + int(rng[STRIDE])) & 0x7FFFFFFF
    return scramble(rng[COUNTER])


def random_below(rng: Any, n: int) -> int:
    """A random whole number from 0 to n - 1."""
    return multiply_shift(random_bits(rng), n, 31)
