"""The lines of partypoker and of 888poker, which are much alike."""

from cardhall.poker_histories.sites.text_format import Lines, TextFormat
from cardhall.poker_histories.sites.transcript import Conventions
from cardhall.poker_histories.sites.transcript import Transcript as T

_BRACKETED = r" *[\[(] *{amount} *[\])]\.?"
_WINS = r" wins (?:Lo \()?{amount}\)?(?: +from +(?:the )?(?:main|side) pot[^$€£]*)?\.?"
_DEALING: Lines = {
    r"\*\* Dealing {street} \*\* *:?{board}": T.street,
    r"Dealt to {name} {cards}": T.dealt,
    r"\*\* Summary \*\*": T.summary,
}
_BRACKETED_MOVES: Lines = {
    r" checks\.?": T.checks,
    r" calls" + _BRACKETED: T.calls,
    r" (?:bets|raises|is all-In)" + _BRACKETED: T.bets,
    r" posts small blind" + _BRACKETED: T.small_blind,
    r" posts (?:big|button) blind" + _BRACKETED: T.big_blind,
    r" posts ante(?: of)?" + _BRACKETED: T.ante,
    r" (?:posts )?straddles?" + _BRACKETED: T.straddle,
    r" shows *{cards}.*": T.shows,
    r" (?:mucks|doesn.t show) *{cards}.*": T.mucks,
    r" (?:does not show cards\.|did not show his hand)": T.mucks,
}

PARTYPOKER = TextFormat(
    "partypoker",
    start=r"\*{5} Hand History for Game \w",
    hand_id=r"Game (\w+)",
    title=r"[^*]",
    usual_betting="limit",
    seat=r"Seat ?{number}: {name} \( *{amount} *\)(?: - .*)?",
    has_chat=True,
    has_end=False,
    conventions=Conventions(collects_uncalled=True, extra_small_blind_is_live=True),
    player_lines={
        **_BRACKETED_MOVES,
        r" raises {money} to {amount}": T.raises_to,
        r" (?:forward )?folds\.?": T.folds,
        r" posts big blind \+ dead" + _BRACKETED: T.entry_blind,
        _WINS: T.collects,
        r" does not show cards\. ?(?P<winner>.+?)" + _WINS: T.mucks_and_pays,
        r" balance {money}, (?:bet {money}, collected {amount}, net [+-]?{money}|lost {money}"
        r"|didn.t bet|sits out)(?: \(folded\))? ?(?:{cards}.*)?": T.totals,
        r" (?:has left the table\.|is sitting out)": T.leaves,
        r" has joined the table.*": T.joins,
        r" (?:is disconnected|has (?:been )?reconnected|has been disconnected).*": None,
        r" Cashed out +balance[^\[]*{cards}.*": T.shows,
        r" (?:(?:did|could) not respond|will be using|is all-In\.).*": None,
        r" Cashout Amount is {amount}": T.cashes_out,
        r" (?:opted for cash-out|Cash-out Premium % is|probabilty is|Cashed out +balance).*": None,
        r" shows ?[2-8A, ]+ for low\.": None,
        r" finished in \d+.*": None,
    },
    table_lines={
        **_DEALING,
        r"Main Pot: .*?(?: Rake: {amount})": T.fee,
        r"Board: {cards}": T.final_board,
        r"Blinds(?:-Antes)?\({small}/{amount}(?: -{money})?\)": T.blinds_are,
        r"Stakes\({small}/{amount}\)": T.stakes_are,
        r"(?:Trny:|Stakes|Your time bank|Creating (?:Main|Side) Pot|Main Pot: ).*": None,
        r"(?:Congratulations to player|>You have options|Game #\d+ starts).*": None,
    },
)

POKER_888 = TextFormat(
    "888poker",
    start=r"\*{5} \S.{0,40} Hand History for Game \d",
    hand_id=r"Game (\d+)",
    title=r"[^*]",
    seat=r"Seat {number}: {name} \( *{amount} *\)",
    has_end=False,
    player_lines={
        **_BRACKETED_MOVES,
        r" folds": T.folds_or_declines,
        r" posts dead blind \[ *{dead} \+ {amount} *\]": T.entry_blind,
        r" collected" + _BRACKETED: T.collects,
    },
    table_lines={**_DEALING, r"\((?:Hi|Lo): .*\)": None},
)
