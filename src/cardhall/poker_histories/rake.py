"""How much of a pot may go missing, in a record that does not state its rake."""

_SHARE = 0.12


def most_rake(pot: float, big_blind: float) -> int:
    """A share of the pot above any usual rake, and a jackpot fee of up to a big blind."""
    return int(_SHARE * pot + min(big_blind, pot / 5))
