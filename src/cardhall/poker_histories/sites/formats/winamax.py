"""Winamax's lines."""

from cardhall.poker_histories.sites.formats.common import MOVES, STREETS, SUMMARY, WHICH_POT
from cardhall.poker_histories.sites.text_format import TextFormat
from cardhall.poker_histories.sites.transcript import Conventions
from cardhall.poker_histories.sites.transcript import Transcript as T

WINAMAX = TextFormat(
    "Winamax",
    start=r"Winamax Poker - ",
    hand_id=r"HandId: #([\d-]+)",
    seat=r"Seat {number}: {name} \({amount}(?:, [^()]+ bounty)?\)",
    conventions=Conventions(collects_uncalled=True, raises_count_dead_blinds=True),
    player_lines={
        **MOVES,
        rf" collected {{amount}} from {WHICH_POT}": T.collects,
        r" shows {cards}.*": T.shows,
        r" posts small blind {amount} out of position": T.dead_blind,
        r" posts big blind {amount} out of position": T.entry_blind,
        r" posts small blind {amount}(?: and is all-in)?": T.small_blind,
        r" posts big blind {amount}(?: and is all-in)?": T.big_blind,
        r" posts ante {amount}(?: and is all-in)?": T.ante,
        r" denies (?:big|small) blind": T.leaves,
    },
    table_lines={**STREETS, r"Escape to Pot ?: total {amount}": T.adds_to_pot},
    summary_lines=SUMMARY,
)
