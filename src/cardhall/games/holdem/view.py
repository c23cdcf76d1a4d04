"""What a seat knows at a hold'em table."""

from cardhall.poker_table.view import HoldemView as HoldemView
