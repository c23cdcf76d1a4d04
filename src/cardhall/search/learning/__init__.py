"""Learning to play any game by self-play: a small network, its features and its trainer."""
