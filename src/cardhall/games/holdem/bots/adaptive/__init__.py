"""Hold'em's `adaptive`: a model of each opponent, and a response that is learnt against them."""
