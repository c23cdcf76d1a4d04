"""Each site's lines. `layout.py` says what the fields in braces match."""

from cardhall.poker_histories.sites.layouts.closed import ABSOLUTE, FULL_TILT, ONGAME
from cardhall.poker_histories.sites.layouts.partypoker import PARTYPOKER, POKER_888
from cardhall.poker_histories.sites.layouts.pokerstars import POKERSTARS
from cardhall.poker_histories.sites.layouts.winamax import WINAMAX
from cardhall.poker_histories.sites.layouts.wpn import WPN, WPN_CLASSIC

LAYOUTS = (
    POKERSTARS,
    FULL_TILT,
    WINAMAX,
    WPN,
    WPN_CLASSIC,
    PARTYPOKER,
    POKER_888,
    ONGAME,
    ABSOLUTE,
)
