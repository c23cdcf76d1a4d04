"""How a player bets and calls in a toy game, in which hands differ by strength alone.

A bet is defended just often enough that a bluff breaks even. It comes from hands that beat about
half of those that defend, and from nearly enough bluffs to make the worst call break even.
"""

from typing import Any

from cardhall.poker.vectors import kernel

LOOSE_CROWD = 0.3
"""A loose player counts its rivals to this power, and weighs its hand against all hands."""
USUAL_SIZE = 0.6

# By street: the hands that bet for value, for each that defends; the share of the bluffs made; how
# often a strong hand bets. From the flop on they were fitted to Pluribus's odd-numbered hands.
_VALUE_BETS = (0.5, 0.42, 0.28, 0.27)
_BLUFFS = (0.3, 0.8, 0.9, 0.65)
_BETS = (0.65, 0.35, 0.35, 0.7)
_BLUFF_RAISES = 0.65  # beside bluffs that bet
_WILD_SIZE = 6  # in pots: a bet of this size has half as many
_FEWEST = 0.12  # of a range, that make or call a tiny bet for value. It falls slowly with the size
_RAISES = 0.4  # how often a strong hand does, from the flop on


@kernel
def toy_chances(
    stronger: Any, street: int, rivals: float, faced: float, size: float
) -> tuple[Any, Any]:
    """The chance of a raise of `size`, and failing that of staying in against the bet `faced`.

    `stronger` is the share of the range that beats the hand. Sizes are shares of the pot. With
    `py_func` it takes an array of hands, and else a vector.
    """
    defending = 1 - (size / (1 + size)) ** (1 / rivals)
    for_value = _VALUE_BETS[street] * defending * (0.5 if faced and street else 1.0)
    for_value = max(for_value, _FEWEST / (1 + size) ** 0.4)
    # The worst hand that defends beats only bluffs, and these give it about the pot odds.
    beaten = _BLUFFS[street] * size / (1 + 2 * size) / (1 + size / _WILD_SIZE)
    beaten *= _BLUFF_RAISES if faced and street else 1.0
    bluffing = min(beaten * for_value / max(1 - defending - beaten, 1e-9), 1.0)
    square = stronger * stronger
    # From the flop on, the weakest hands bluff the most: the others may win a showdown.
    bluffs = min(3 * bluffing, 1.0) * square if street else bluffing + 0 * square
    raising = bluffs + (1 - bluffs) / (1 + square * square / for_value**4)
    if not faced:
        return _BETS[street] * raising, 1 + 0 * stronger
    calling = max(1 - (faced / (1 + faced)) ** (1 / rivals), _FEWEST / (1 + faced) ** 0.4)
    return (_RAISES if street else _BETS[0]) * raising, 1 / (1 + square * square / calling**4)
