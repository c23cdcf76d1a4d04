"""Who was dealt into a transcript's hand, in what order, and what they had to post."""

import bisect
import operator
from dataclasses import dataclass

from cardhall.core.compiled.rules import MAX_SEATS
from cardhall.poker_histories.sites.notation import money_text, stated_big_blind
from cardhall.poker_histories.sites.transcript import Transcript
from cardhall.poker_table.record import MAX_CHIPS
from cardhall.records.hand import Cause, WrongHand
from cardhall.support.errors import quoted

_NAME = operator.itemgetter(1)


@dataclass(slots=True)
class SiteSeating:
    """Lists run clockwise, with the button last. Amounts are in hundredths."""

    names: list[str]
    stacks: list[int]
    antes: list[int]
    """With dead blinds."""
    live: list[int]
    """The blinds and straddles that were paid, and count towards a call."""
    blinds: list[int]
    """The same, but with the whole big blind even if its seat could not pay it."""
    big_blind: int
    last_blind: int
    """The seat after it opens the betting."""
    antes_are_dead: bool
    """Antes that all pay alike are matched like bets. Any others go to the main pot."""
    unknown_stacks: tuple[int, ...] = ()
    """The seats of newcomers whom the text does not list."""


def seat_players(hand: Transcript) -> SiteSeating:
    names = _dealt_in(hand)
    stacks = [hand.stacks.get(name, MAX_CHIPS) for name in names]
    antes, live = [0] * len(names), [0] * len(names)
    posts = [(kind, names.index(name), amount) for kind, name, amount in hand.posts]
    for kind, seat, amount in posts:
        if kind in ("ante", "dead"):
            antes[seat] += amount
    if hand.level and not any(kind in ("small", "big") for kind, _, _ in posts):
        payers = (1, 0) if len(names) == 2 else (0, 1)
        for kind, seat, amount in zip(("small", "big"), payers, hand.level, strict=True):
            posts.append((kind, seat, min(amount, stacks[seat] - antes[seat])))
    only_antes = all(antes) and all(kind == "ante" for kind, _, _ in posts)
    if only_antes:
        small_seat, big_seat = None, len(names) - 1
        big_blind = stated_big_blind(hand.header, hand.betting) or min(antes)
    else:
        small_seat, big_seat = _blind_seats(posts, antes, stacks)
        big_blind = next((n for kind, seat, n in posts if (kind, seat) == ("big", big_seat)), 0)
        if big_blind + antes[big_seat] >= stacks[big_seat]:
            big_blind = hand.level[1] if hand.level else _full_big_blind(hand, big_blind)
    last_blind, extra_is_live = big_seat, hand.conventions.extra_small_blind_is_live
    for kind, seat, amount in posts:
        # Some brands write a straddle as a further, larger big blind.
        doubles = kind == "big" and seat == last_blind + 1 and amount >= 2 * big_blind
        if kind == "straddle" or doubles:
            live[seat], last_blind = amount, seat
        elif kind == "small" and not (seat == small_seat or extra_is_live):
            antes[seat] += amount
        elif kind in ("small", "big", "entry"):
            matches_straddle = kind == "entry" and amount == live[last_blind]
            price = amount if matches_straddle else big_blind
            counts = amount if kind == "small" else min(amount, max(0, price - live[seat]))
            live[seat] += counts
            antes[seat] += amount - counts
    for name, stack, ante, blind in zip(names, stacks, antes, live, strict=True):
        if not stack or ante + blind > stack:
            raise WrongHand(f"{quoted(name)} cannot play with a stack of {money_text(stack)}")
    blinds = live.copy()
    if not only_antes:
        blinds[big_seat] = max(live[big_seat], big_blind)
    most = max(antes)
    dead = most > 0 and any(a < min(most, stack) for a, stack in zip(antes, stacks, strict=True))
    unknown = tuple([seat for seat, name in enumerate(names) if name not in hand.stacks])
    return SiteSeating(names, stacks, antes, live, blinds, big_blind, last_blind, dead, unknown)


def _dealt_in(hand: Transcript) -> list[str]:
    """Sites also list players who sit out, and do not always say so. Those never act."""
    active = set(map(_NAME, hand.posts + hand.moves))
    if hand.level:  # a big blind who is not listed as posting may win without a move
        active.update(hand.collected)
    named = active.union(hand.holes, hand.collected, hand.returned, hand.side_payments)
    unlisted = (hand.newcomers & active).difference(hand.stacks)
    if strangers := named.union(hand.summary_winnings).difference(hand.stacks, unlisted):
        raise WrongHand(f"there is no seat or stack for {quoted(min(strangers))}")
    if not hand.moves and len(active) < 2:
        if hand.in_summary:
            raise WrongHand("the site cancelled it before the deal", Cause.CANCELLED)
        raise WrongHand("it stops before the blinds are posted", Cause.CUT_SHORT)
    if not (hand.collected or hand.summary_winnings or hand.in_summary):
        active.update(name for name, stack in hand.stacks.items() if stack)
        active -= hand.absent - named
    if not 2 <= len(active) <= MAX_SEATS:
        raise WrongHand(f"a hand has 2 to {MAX_SEATS} players, not {len(active)}")
    numbers = sorted([number for number, name in hand.seats.items() if name in active])
    after = bisect.bisect(numbers, _button(hand, len(active)))
    names = [hand.seats[number] for number in numbers[after:] + numbers[:after]]
    return _with_newcomers(hand, names, unlisted) if unlisted else names


def _with_newcomers(hand: Transcript, names: list[str], unlisted: set[str]) -> list[str]:
    """One who has no seat line sits after the player whose turn came before theirs."""
    blinds = [name for kind, name, _ in hand.posts if kind in ("small", "big")][:2]
    turns = list(dict.fromkeys([*blinds, *map(_NAME, hand.moves)]))
    if lost := unlisted.difference(turns):
        raise WrongHand(f"there is no seat or stack for {quoted(min(lost))}")
    for at, name in enumerate(turns):
        if name in unlisted:
            names.insert(names.index(turns[at - 1]) + 1 if at else 0, name)
    if len(names) == 2 and len(blinds) == 2:  # heads-up the small blind has the button
        names.sort(key=blinds[0].__eq__)
    return names


def _button(hand: Transcript, players: int) -> int:
    """The site's number for its seat, which may be empty."""
    if players > 2 and hand.button is not None:
        return hand.button
    small = next((name for kind, name, _ in hand.posts if kind == "small"), None)
    number = next((number for number, name in hand.seats.items() if name == small), None)
    # Heads-up the small blind has the button, unless a third player has just left.
    first_on_the_flop = next((name for _, name, _, dealt in hand.moves if dealt), None)
    if number is not None and players == 2 and small != first_on_the_flop:
        return number
    if hand.button is not None:
        return hand.button
    if number is None and hand.conventions.names_are_positions:  # no button or small blind
        number = next((number for number, name in hand.seats.items() if name == "Big Blind"), None)
    if number is None:
        raise WrongHand("it does not say where the button is", Cause.UNREADABLE)
    return number - 1


def _blind_seats(
    posts: list[tuple[str, int, int]], antes: list[int], stacks: list[int]
) -> tuple[int | None, int]:
    """The seats of the small and the big blind, among others who post to join the game."""
    seats = len(stacks)
    smalls = [seat for kind, seat, _ in posts if kind == "small"]
    bigs = [seat for kind, seat, _ in posts if kind == "big"]
    if bigs:
        first = smalls[0] + 1 if smalls else 0
        big = first if first in bigs else min(bigs, key=lambda seat: (seat - first) % seats)
    else:
        big = (smalls[0] + 1) % seats if smalls else min(1, seats - 2)
        if antes[big] < stacks[big]:  # or else the ante took all that they had
            raise WrongHand("nobody posts the big blind")
    return next((seat for seat in smalls if seat < big or seats == 2), None), big


def _full_big_blind(hand: Transcript, posted: int) -> int:
    """What the others had to pay, when the big blind was all-in and perhaps short."""
    straddled = any(kind == "straddle" for kind, _, _ in hand.posts)
    smalls = {name: amount for kind, name, amount in hand.posts if kind == "small"}
    for kind, name, amount, board_count in hand.moves:
        if board_count or straddled or kind in ("bet", "raise"):
            break
        forced = sum(chips for _, payer, chips in hand.posts if payer == name)
        if kind == "call" and forced + amount < hand.stacks.get(name, MAX_CHIPS):
            return max(posted, amount + smalls.get(name, 0))
    small = max(smalls.values(), default=0)
    full = max(posted, small, stated_big_blind(hand.header, hand.betting) or 2 * small)
    if not full:
        raise WrongHand("it does not say what the big blind is", Cause.UNREADABLE)
    return full
