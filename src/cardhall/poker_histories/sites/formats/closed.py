"""The lines of sites that have closed: Full Tilt, Ongame and Absolute."""

from cardhall.poker_histories.sites.formats.common import MOVES, STREETS, SUMMARY, WHICH_POT
from cardhall.poker_histories.sites.text_format import TextFormat
from cardhall.poker_histories.sites.transcript import Transcript as T

FULL_TILT = TextFormat(
    "Full Tilt",
    start=r"Full ?Tilt ?Poker Game #\d",
    hand_id=r"#(\d+)",
    seat=r"Seat {number}: {name} \({amount}\)(?P<out>, is sitting out)?",
    has_chat=True,
    player_lines={
        **MOVES,
        r" (?:wins|ties for) (?:the |high |low |main |side )*pot(?: #?\d+)? \({amount}\).*": (
            T.collects
        ),
        r" shows {cards}.*": T.shows,
        r" mucks": T.mucks,
        r" posts the small blind of {amount}(?:, and is all in)?": T.small_blind,
        r" posts the big blind of {amount}(?:, and is all in)?": T.big_blind,
        r" antes {amount}(?:, and is all in)?": T.ante,
        r" posts a dead small blind of {amount}": T.dead_blind,
        r" posts {amount}(?:, and is all in)?": T.entry_blind,
        r" (?:is sitting out|stands up)": T.leaves,
        r" adds {money}| has \d+ seconds (?:left to act|to reconnect)": None,
        r" shows [a-z ,]+(?: for high and [2-8A,]+ for low)?": None,
        r" (?:sits down|has (?:re|been|timed)[a-z ]+|is feeling \w+)": None,
    },
    table_lines={
        **STREETS,
        r"The button is in seat #{number}": T.button_at,
        r"Hand #\d+ has been cancell?ed": T.cancelled,
        r"\d+ seconds left to act|The blinds are now .*|Duration \d+s|.+ \(Observer\): .*": None,
    },
    summary_lines=SUMMARY,
)

ONGAME = TextFormat(
    "Ongame",
    start=r"\*{5} History for hand ",
    hand_id=r"hand (\S+)",
    title="Table:",
    seat=r"Seat {number}: {name} \({amount}\)",
    player_lines={
        **MOVES,
        r" posts small blind \({amount}\)(?: \[all in\])?": T.small_blind,
        r" posts big blind \({amount}\)(?: \[all in\])?": T.big_blind,
        r" posts ante {amount}(?: \[all in\])?": T.ante,
        r" posts dead blind \({amount}\)": T.dead_blind,
    },
    table_lines={
        r"--- Dealing {street}{board}": T.street,
        r"Dealing to {name}: {cards}": T.dealt,
        r"Summary:": T.summary,
    },
    summary_lines={
        r"Seat \d+: {name} \({money}\), net: (?P<sign>[+-]?){amount}(?:, {cards}.*)?": T.net,
        r"(?:Main pot|Side pot \d+): {amount} won by (?P<shares>.+)": T.pot_won,
        r"Rake taken: {amount}": T.fee,
        r"\*{5} End of hand .*": T.end,
        r"Seat \d+: .+ \({money}\)": None,
    },
)

_NOTE = r"(?: \((?:Preselection|Timeout)\))?"
ABSOLUTE = TextFormat(
    "Absolute",
    start=r"Stage #\w",
    hand_id=r"#(\w+)",
    seat=r"Seat {number} - {name} \({amount} in chips\)",
    after_name=" - ",
    player_lines={
        r" - Folds(?: \(Fold & Show {cards}\))?" + _NOTE: T.folds,
        r" - Checks" + _NOTE: T.checks,
        r" - Calls {amount}" + _NOTE: T.calls,
        r" - (?:Bets|All-In|Raises|All-In\(Raise\)) {amount}(?: to {money})?" + _NOTE: T.bets,
        r" - Posts small blind {amount}": T.small_blind,
        r" - Posts big blind {amount}": T.big_blind,
        r" - Ante {amount}": T.ante,
        r" - Posts dead {amount} dead {money}": T.entry_blind,
        r" - Posts {amount}(?: dead {dead})?": T.entry_blind,
        r" - returned \({amount}\) : not called": T.takes_back,
        r" - Shows {cards}.*": T.shows,
        r" - (?:Mucks|Does not show)": T.mucks,
        r" - sitout.*": T.leaves,
        rf" Collects {{amount}} from {WHICH_POT}": T.collects,
    },
    table_lines=STREETS,
    summary_lines=SUMMARY,
)
