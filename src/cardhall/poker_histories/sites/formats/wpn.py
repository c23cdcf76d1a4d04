"""The Winning Poker Network's lines, in its present layout and its earlier one."""

from cardhall.poker_histories.sites.formats.common import MOVES, STREETS, SUMMARY, WHICH_POT
from cardhall.poker_histories.sites.text_format import TextFormat
from cardhall.poker_histories.sites.transcript import Conventions
from cardhall.poker_histories.sites.transcript import Transcript as T

WPN = TextFormat(
    "WPN",
    start=r"(?:Game )?Hand #\d+ - .* \d+/\d+/\d+ ",
    hand_id=r"#(\d+)",
    seat=r"Seat {number}: {name} (?:\({amount}\)(?P<out> is sitting out)?|will be allowed to .*)",
    player_lines={
        **MOVES,
        r" (?P<cap>caps) {amount}": T.bets,
        r" shows {cards}.*": T.shows,
        r" (?:does not show|mucks hand)": T.mucks,
        r" posts the small blind {amount}(?: and is all-in)?": T.small_blind,
        r" posts the big blind {amount}(?: and is all-in)?": T.big_blind,
        r" posts ante {amount}(?: and is all-in)?": T.ante,
        r" posts dead {amount}": T.entry_blind,
        r" posts {amount}": T.entry_blind,
        r" straddles? {amount}": T.straddle,
        r" (?:sits out|waits for (?:the )?big blind)": T.leaves,
        rf" collected {{money}} from {WHICH_POT}": None,  # only the summary has every winner
    },
    table_lines={**STREETS, r"(?:Main|Side) pot.*": None},
    summary_lines=SUMMARY,
)

WPN_CLASSIC = TextFormat(
    "WPN",
    start=r"Game started at: ",
    hand_id=r"Game ID: (\d+)",
    title="Game ID:",
    seat=r"Seat {number}: {name} \({amount}\)\.",
    conventions=Conventions(hides_jackpot_fee=True),
    player_lines={},
    table_lines={
        r"Player {name} received (?:a card\.|card: {cards})": T.dealt,
        r"Player {name} folds": T.folds,
        r"Player {name} checks": T.checks,
        r"Player {name} calls \({amount}\)": T.calls,
        r"Player {name} (?:bets|raises|allin|(?P<cap>caps)) \({amount}\)": T.bets,
        r"Player {name} has small blind \({amount}\)": T.small_blind,
        r"Player {name} has big blind \({amount}\)": T.big_blind,
        r"Player {name} (?:posts )?ante \({amount}\)": T.ante,
        r"Player {name} straddle \({amount}\)": T.straddle,
        r"Player {name} posts \({amount}\) as a dead bet": T.dead_blind,
        r"Player {name} posts \({amount}\)": T.entry_blind,
        r"Player {name} mucks cards": T.mucks,
        r"Player {name} (?:sitting out|wait BB)": T.leaves,
        r"Player .*(?:is timed out\.|sitting out)": None,
        r"Game ended at: .*": T.end,
        r"-+ Summary -+": T.summary,
        **STREETS,
    },
    summary_lines={
        r"\*?Player {name} (?:shows:|mucks \(|does ?n.t show)[^\[]*?(?:{cards}\)?)?\. ?"
        r"Bets: {bets}\. Collects: {amount}\. (?:Wins|Loses): {money}\.?": T.totals,
        r"Player +does not show cards\. ?Bets: 0\. Collects: 0\. Wins: 0\.": None,
        r"Pot: {amount}(?P<fees>\. .*)?": T.total_pot,
        r"Board: {cards}": T.final_board,
    },
)
