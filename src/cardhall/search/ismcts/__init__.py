"""Information-set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012)."""
