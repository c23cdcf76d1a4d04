"""Checking what a site paid out against what the play gives."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cardhall.poker_histories.rake import most_rake
from cardhall.poker_histories.sites.betting import Bets
from cardhall.poker_histories.sites.notation import money_text
from cardhall.poker_histories.sites.seating import SiteSeating
from cardhall.poker_histories.sites.transcript import Transcript
from cardhall.records.hand import Cause, WrongHand
from cardhall.support.errors import quoted

_JACKPOT_FEE = 25
"""In cents, where the big blind is less."""


class Payouts(NamedTuple):
    payoffs: list[int]
    """What each seat really won or lost, in hundredths."""
    rake: int


def winnings_of(hand: Transcript) -> Mapping[str, int]:
    """What each player collected, which a summary may repeat or be alone in giving."""
    if not hand.collected:
        return hand.summary_winnings
    for name, amount in hand.summary_winnings.items():
        is_first = hand.conventions.summary_gives_one_pot and amount == hand.first_pots.get(name)
        if amount != hand.collected.get(name) and not (hand.side_payments or is_first):
            raise WrongHand(
                f"{quoted(name)} collects {money_text(hand.collected.get(name, 0))}, "
                f"but the summary gives {money_text(amount)}"
            )
    return hand.collected


def check_payouts(
    hand: Transcript, seating: SiteSeating, bets: Bets, due: Sequence[float] | None, odd: int
) -> Payouts:
    """`due` is each seat's share of the pots by the engine, or None if unseen cards decide that.

    `odd` is how far odd chips may move a share.
    """
    if hand.returned:
        returned = [hand.returned.get(name, 0) for name in seating.names]
        return _check(hand, seating, bets, due, odd, returned)
    # An uncalled bet is either among the winnings or handed back in silence. Sites keep to one
    # way, but have changed it over the years, and only one way adds up.
    usual, other = [0] * len(bets.paid), bets.uncalled
    if not hand.conventions.collects_uncalled:
        usual, other = other, usual
    try:
        return _check(hand, seating, bets, due, odd, usual)
    except WrongHand as error:
        try:
            return _check(hand, seating, bets, due, odd, other)
        except WrongHand:
            raise error from None


def _check(
    hand: Transcript,
    seating: SiteSeating,
    bets: Bets,
    due: Sequence[float] | None,
    odd: int,
    returned: list[int],
) -> Payouts:
    names, winnings = seating.names, winnings_of(hand)
    if strangers := [name for name in winnings if winnings[name] and name not in names]:
        raise WrongHand(f"{quoted(strangers[0])} collects, but is not in the hand")
    pot = sum(bets.paid) - sum(returned) + hand.bonus
    for name, amount in hand.side_payments.items():
        if not -winnings.get(name, 0) <= amount <= pot:
            raise WrongHand(f"{quoted(name)} cannot be paid {money_text(amount)} outside the pot")
    kept = pot - sum(winnings.values())
    # The site keeps the share of a winner who has cashed out, and that is no rake.
    sold = hand.sold and any(
        name in hand.sold and (due is None or due[seat]) for seat, name in enumerate(names)
    )
    rake = (hand.rake or 0) if sold else kept
    if hand.pot not in (None, pot + hand.splash, pot + hand.splash - rake):
        raise WrongHand(
            f"the site gives a pot of {money_text(hand.pot or 0)}, "
            f"but the bets make {money_text(pot)}"
        )
    _check_rake(hand, pot, rake, kept, seating.big_blind)
    payoffs = []
    for seat, name in enumerate(names):
        taken = winnings.get(name, 0) + returned[seat]
        won = taken - bets.uncalled[seat]
        if due is not None and (won or (due[seat] and name not in hand.sold)):
            _check_share(name, won, due[seat], rake + odd, hand.bonus + odd)
        payoffs.append(taken - bets.paid[seat] + hand.side_payments.get(name, 0))
    if hand.splash:
        winners = [name for name in names if winnings.get(name)]
        if len(winners) != 1:
            raise WrongHand("it does not say how the winners share the splash", Cause.UNREADABLE)
        payoffs[names.index(winners[0])] += hand.splash
    if hand.stated_bets or hand.stated_nets:
        _check_totals(hand, seating, bets, payoffs)
    return Payouts(payoffs, rake)


def _check_totals(hand: Transcript, seating: SiteSeating, bets: Bets, payoffs: list[int]) -> None:
    """Some sites sum up what each player bet, or won."""
    for seat, (name, paid, payoff) in enumerate(
        zip(seating.names, bets.paid, payoffs, strict=True)
    ):
        # iPoker may count the ante of a player who is all-in twice.
        twice = paid + seating.antes[seat] * (paid == seating.stacks[seat])
        if hand.stated_bets.get(name, paid) not in (paid, paid - bets.uncalled[seat], twice):
            raise _disagreement(name, "bets", hand.stated_bets[name], paid)
        if hand.stated_nets.get(name, payoff) != payoff:
            raise _disagreement(name, "a result", hand.stated_nets[name], payoff)


def _check_rake(hand: Transcript, pot: int, rake: int, kept: int, big_blind: int) -> None:
    if hand.rake is not None:
        least = hand.rake - hand.tax
        most = hand.rake + hand.conventions.hides_jackpot_fee * max(big_blind, _JACKPOT_FEE)
        if hand.conventions.hides_cash_outs and _is_dealt_out(hand):
            most = pot
    else:
        least = 0
        most = 0 if hand.tournament else most_rake(pot, big_blind)
    if not least <= rake <= min(most, kept):
        stated = "" if hand.rake is None else f" with a rake of {money_text(hand.rake)}"
        raise WrongHand(
            f"the players collect {money_text(pot - kept)} from a pot of {money_text(pot)}{stated}"
        )


def _is_dealt_out(hand: Transcript) -> bool:
    """Whether the betting ended before the river, and yet the river was dealt."""
    return bool(hand.moves) and hand.moves[-1][3] < len(hand.boards[0]) == 5


def _check_share(name: str, won: int, due: float, less: int, more: int) -> None:
    if not (due and won > 0 and due - less <= won <= due + more):
        raise WrongHand(
            f"{quoted(name)} is paid {money_text(won)} from the pot, "
            f"but the play gives them {money_text(due)}"
        )


def _disagreement(name: str, what: str, stated: int, found: int) -> WrongHand:
    return WrongHand(
        f"the site gives {quoted(name)} {what} of {money_text(stated)}, "
        f"but the play gives {money_text(found)}"
    )
