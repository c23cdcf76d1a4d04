"""Hold'em's `adaptive`: a model of each opponent, and a search against the models."""
