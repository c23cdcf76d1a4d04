"""The lines of Ignition, Bovada and Bodog, whose players are known only by their positions."""

import dataclasses

from cardhall.poker_histories.sites.formats.common import STREETS
from cardhall.poker_histories.sites.text_format import Lines, TextFormat
from cardhall.poker_histories.sites.transcript import Conventions
from cardhall.poker_histories.sites.transcript import Transcript as T

_ME = r"(?: +\[ME\])?"
_WHY = r" ?(?:\([a-z ]+\))?"  # such as (timeout)
_SAYINGS: Lines = {
    r"Card dealt to a spot {cards}": T.shows,
    r"Folds?(?: & shows \[.*\])?" + _WHY: T.folds,
    r"Checks?" + _WHY: T.checks,
    rf"Calls?{_WHY} {{amount}}": T.calls,
    r"(?:Raises|All-in\(raise[a-z -]*\)) {money} to {amount}": T.raises_to,
    r"(?:Bets|Raises) {amount}": T.bets,
    rf"All-in{_WHY} {{amount}}": T.all_in,
    r"(?:Ante/)?Small blind {amount}": T.small_blind,
    r"Big blind(?:/Bring in)? {amount}": T.big_blind,
    r"Ante chip {amount}": T.ante,
    r"Posts (?:dead )?chip {amount}": T.entry_blind,
    r"Return uncalled portion of bet {amount}": T.takes_back,
    r"Hand result(?:-Side pot)? {amount}": T.collects,
    # All hole cards are given at the deal, and a showdown lists the best five.
    r"(?:Showdown|Does not show|Mucks|Set dealer|Draw for dealer)\b.*": None,
    r"(?:Table|Seat|Enter|Leave|Stand|Sit ?(?:out|down)|Re-?join|Ranking|Prize|Bounty)\b.*": None,
}

IGNITION = TextFormat(
    "Ignition",
    start=r"Ignition Hand #\d",
    hand_id=r"#(\d+)",
    seat=rf"Seat (\d{{1,5}}): {{name}}{_ME} \({{amount}} in chips\)",
    after_name=" : ",
    conventions=Conventions(names_are_positions=True),
    player_lines={
        r" +\[ME\] : Card dealt to a spot {cards}": T.dealt,
        **{f"{_ME} : {saying}": action for saying, action in _SAYINGS.items()},
    },
    table_lines={**STREETS, r"(?:Set dealer|Table deposit) .*": None},
    summary_lines={
        r"Total Pot ?\({amount}\)": T.closing_pot,
        r"Board {cards}": T.final_board,
        r"Seat\+\d+: {name} {amount} +(?:with |\[).*": T.totals,
        r"Seat\+\d+: .*": None,
    },
)
BOVADA = dataclasses.replace(IGNITION, site="Bovada", start=r"Bovada Hand #\d")
BODOG = dataclasses.replace(IGNITION, site="Bodog", start=r"Bodog(?:\.\w+| UK| Canada)? Hand #\d")
