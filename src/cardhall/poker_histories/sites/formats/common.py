"""Lines that several sites share."""

from cardhall.poker_histories.sites.text_format import Lines
from cardhall.poker_histories.sites.transcript import Transcript as T

ALL_IN = r"(?:,? and is all[ -]in| \[all in\]|,? and (?P<cap>is capped|has reached the .+ cap))?"
WHICH_POT = r"(?:the )?(?:main |side )?pot(?:[ -]#?\d+)?"
_RUN = "(?P<run>(?a:first|second|third))"
MOVES: Lines = {
    r" folds": T.folds,
    r" checks": T.checks,
    r" calls {amount}" + ALL_IN: T.calls,
    r" bets {amount}" + ALL_IN: T.bets,
    r" raises (?:{money} )?to {amount}" + ALL_IN: T.raises_to,
}
STREETS: Lines = {
    rf"\*\*\* (?:{_RUN} )?{{street}} \*\*\*:?{{board}}(?: \(Total Pot.*)?": T.street,
    r"\*\*\* {street} (?P<run>[123]) \*\*\*{board}(?: \(Total Pot.*)?": T.street,
    r"\*\*\* SUMMARY(?: \d)? \*\*\*": T.summary,
    r"\*\*\* [a-z /-]+(?: \d)? \*\*\*": None,
    r"Dealt to {name}(?: {cards})?": T.dealt,
    r"Uncalled bet (?:of )?\(?{amount}\)? returned to {name}": T.takes_back,
}
SUMMARY: Lines = {
    r"Seat {number}: (?P<result>[^\[(]+ collected \([^()]+\))": T.seat_result,  # the usual, first
    r"Seat {number}: .+ folded (?:before|on)[a-z ]+(?:\(didn.t bet\))?": T.seat_folded,
    r"Seat \d+: .+ (?:\(folded\)|is sitting out|didn.t show)": None,
    r"Seat {number}: (?P<result>.+ (?:showed|mucked|\[Mucked\]) {cards}.*)": T.seat_result,
    r"Seat {number}: (?P<result>.+[ :](?:won|collected|mucked|lost|folded|did not show)\b.*)": (
        T.seat_result
    ),
    r"Total pot:? [\d.,]+ ?[kM](?P<fees> *\|.*)?": T.rounded_pot,
    r"Total pot:? ?\(?{amount}(?::[\d,.]+)?\)?(?: (?:Main|Side) pot[^|]*?)?(?P<fees> *\|.*)?": (
        T.closing_pot
    ),
    r"Board:? {cards}": T.final_board,
    r"(?:(?:first|second|third) Board|Board \d) .*|Pot \d {money}": None,
}
