"""Each site's lines. `text_format.py` says what the fields in braces match."""

from cardhall.poker_histories.sites.formats.closed import ABSOLUTE, FULL_TILT, ONGAME
from cardhall.poker_histories.sites.formats.ignition import BODOG, BOVADA, IGNITION
from cardhall.poker_histories.sites.formats.partypoker import PARTYPOKER, POKER_888
from cardhall.poker_histories.sites.formats.pokerstars import COINPOKER, POKERSTARS
from cardhall.poker_histories.sites.formats.winamax import WINAMAX
from cardhall.poker_histories.sites.formats.wpn import WPN, WPN_CLASSIC

TEXT_FORMATS = (
    POKERSTARS,
    FULL_TILT,
    WINAMAX,
    WPN,
    WPN_CLASSIC,
    PARTYPOKER,
    POKER_888,
    ONGAME,
    ABSOLUTE,
    COINPOKER,
    IGNITION,
    BOVADA,
    BODOG,
)
