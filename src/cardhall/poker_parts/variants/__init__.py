"""The parts of Omaha and short deck, which judge a hand by sampling it and not from tables."""
