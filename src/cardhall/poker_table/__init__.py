"""A poker table, for any variant: betting, pots, stakes, the view and the felt."""
