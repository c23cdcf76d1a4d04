"""The lines of PokerStars, GGPoker, CoinPoker and the brands that share their layout."""

import dataclasses

from cardhall.poker_histories.sites.formats.common import ALL_IN, STREETS, SUMMARY, WHICH_POT
from cardhall.poker_histories.sites.text_format import TextFormat
from cardhall.poker_histories.sites.transcript import Conventions
from cardhall.poker_histories.sites.transcript import Transcript as T

POKERSTARS = TextFormat(
    "PokerStars",
    start=r"(?:Poker(?:Stars|Master|Bros)?|PPPoker|Full Tilt(?! Poker)|Run It Once Poker)"
    r"(?: [a-z]+){0,2} (?:Hand|Game) #\w",
    hand_id=r"#(\w+)",
    seat=r"Seat {number}: {name} \({amount} in chips(?:, [^()]+)?\)"
    r"(?: (?P<out>is sitting out|out of hand.*)| \[hero\])?",
    idle_line=r"Seat \d+: .+ folded (?:before|on the) \w+(?: \(didn't bet\))?",
    after_name=": ",
    player_lines={
        r": folds(?: {cards}| \(disconnect\))?": T.folds,
        r": checks": T.checks,
        r": calls {amount}" + ALL_IN: T.calls,
        r": bets {amount}" + ALL_IN: T.bets,
        r": raises {money} to {amount}" + ALL_IN: T.raises_to,
        rf" collected {{amount}} from {WHICH_POT}": T.collects,
        r":? shows {cards}.*": T.shows,
        r": (?:mucks|doesn.t show) hand": T.mucks,
        r": posts small blind {amount}(?: and is all-in)?": T.small_blind,
        r": posts (?:big|button) blind {amount}(?: and is all-in)?": T.big_blind,
        r": posts the ante {amount}(?: and is all-in)?": T.ante,
        r": posts small & big blinds {amount}(?: and is all-in)?": T.entry_blind,
        r": posts missed blind {amount}(?: and is all-in)?": T.dead_blind,
        r": (?:posts )?straddles? {amount}(?: and is all-in)?": T.straddle,
        r" cashed out the hand for {amount}(?: \| Cash Out Fee {money})?": T.cashes_out,
        r": Receives Cashout \({amount}\)": T.receives,
        r": (?:Pays Cashout Risk|pay premium of all-in insurance) \({amount}\)": T.pays_site,
        r": (?:Chooses to EV Cashout|get an all-in insurance .*)": None,
        r":? (?:sits out|is sitting out|leaves the table)": T.leaves,
        r' said, ".*| joins the table at seat #\d+| will be allowed to play after the button': None,
        r" (?:has timed out|has returned|is (?:dis)?connected|was removed from)[a-z ]*": None,
        # Prizes, bounties and chips bought for the next hand are no part of this one.
        r" (?:finished|wins) the tournament.*| (?:re-buys|takes the add-on) and receives .*": None,
        r"(?: wins|,.+ split) (?:the )?{money} (?:bounty )?for (?:eliminat|splitting).*": None,
    },
    table_lines={
        **STREETS,
        r"(?:Cash Drop to Pot ?: total|STP added:) {amount}": T.adds_to_pot,
        r"Hand cancell?ed": T.cancelled,
    },
    summary_lines=SUMMARY,
)

COINPOKER = dataclasses.replace(
    POKERSTARS,
    site="CoinPoker",
    start=r"CoinPoker Hand #\w",
    conventions=Conventions(hides_cash_outs=True, summary_gives_one_pot=True),
    game_names={"NLH": "No Limit Hold'em"},
    stakes=r"(?<=\(){money}/{money}",  # a third amount is the ante
    player_lines={
        **POKERSTARS.player_lines,
        r": ALLIN {amount}": T.bets,
        r": RETURN {amount}": T.takes_back,
        r": posts ante {amount}": T.ante,
        r": posts auto big blind {amount}": T.entry_blind,
    },
    table_lines={
        **POKERSTARS.table_lines,
        r"SPLASH dropped {amount}": T.splashes,
        r"Game ended: .*": None,
    },
)
