"""The search of one street for any number of players, with side pots, ties and prizes."""
