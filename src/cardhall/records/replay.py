"""Playing a recorded hand again, to check it and to tell it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from cardhall.core.cards import Card
from cardhall.core.events import Event
from cardhall.core.state import State
from cardhall.records.details import details_of
from cardhall.records.hand import BadHand, Cause, RecordedHand
from cardhall.support.errors import CardhallError, printable

_LABELS = ("deal", "rotation", "site", "id")


@dataclass(slots=True)
class Replay:
    """A hand whose actions were all legal."""

    hand: RecordedHand
    state: State

    @property
    def decided(self) -> bool:
        return self.hand.decided and self.state.over

    @property
    def problem(self) -> str | None:
        if self.hand.cut_short:
            return "it is cut short: the record stops before the pot is paid and summed up"
        # A site's reader has checked the result, and its adjustments say how the two differ.
        if (self.hand.checked and "site" in self.hand.notes) or self.hand.agrees_with(self.state):
            return None
        if not self.state.over:
            return "the actions stop before the hand is over"
        recorded, found = (self._money(each) for each in (self.hand.payoffs, self.state.payoffs))
        return f"the record gives the payoffs {recorded}, but the play gives {found}"

    @property
    def cause(self) -> Cause:
        """The kind of `problem`, if there is one."""
        return Cause.CUT_SHORT if self.hand.cut_short else Cause.WRONG

    @property
    def number(self) -> int:
        return self.hand.number

    @property
    def payoffs(self) -> tuple[float, ...] | None:
        return self.hand.payoffs_after(self.state)

    def _money(self, chips: Any) -> list[float]:
        return list(map(self.hand.in_units, chips))

    def to_dict(self) -> dict[str, Any]:
        hand, problem, payoffs = self.hand, self.problem, self.payoffs
        return {
            "hand": hand.number,
            "game": hand.game.name,
            **{key: hand.notes[key] for key in _LABELS if key in hand.notes},
            "ok": problem is None,
            "error": problem,
            "players": list(hand.players),
            "actions": list(hand.actions),
            **({"action_notes": self._notes()} if "action_notes" in hand.notes else {}),
            "payoffs": None if payoffs is None else self._money(payoffs),
            **details_of(hand.game).summary(hand, self.state),
        }

    def story(self) -> list[str]:
        """The hand in words, with every card that the record gives."""
        hand = self.hand
        names = [printable(name) for name in hand.players]
        labels = [f"{key} {hand.notes[key]}" for key in _LABELS if key in hand.notes]
        lines = [printable(" · ".join([f"Hand {hand.number}", hand.game.name, *labels]))]
        lines += self._play_in_words(names)
        lines += [f"  {printable(line)}" for line in details_of(hand.game).remarks(hand)]
        faults = hand.notes.get("faults")
        for fault in faults if isinstance(faults, list) else ():
            lines.append(f"  Fault: {_fault_text(fault, names)}")
        if not self.decided:
            return [*lines, "  Result: the record does not decide the winner"]
        results = zip(names, self._money(self.payoffs), strict=True)
        return [*lines, "  Result: " + ", ".join(f"{name} {won:+,}" for name, won in results)]

    def _notes(self) -> list[str | None]:
        return [self.hand.note_on(step) for step in range(len(self.hand.actions))]

    def _play_in_words(self, names: list[str]) -> list[str]:
        """Each note is quoted below the first event that its action caused."""
        events, lines, done = self.state.events, [], 0
        if any(notes := self._notes()):
            state = self.hand.start()
            for action, note in zip(self.hand.actions, notes, strict=True):
                end = len(state.events) + 1
                state.play(action)
                if note:
                    end = min(end, len(state.events))
                    lines += [f"  {event.say(names)}" for event in self.told(events[done:end])]
                    lines += [f"    | {printable(line)}" for line in note.splitlines()]
                    done = end
        return lines + [f"  {event.say(names)}" for event in self.told(events[done:])]

    def told(self, events: Iterable[Event]) -> list[Event]:
        """The events that the record bears out, as it gives them."""
        keeps = details_of(self.hand.game).is_recorded
        return [self.as_recorded(event) for event in events if keeps(event, self.hand, self.state)]

    def as_recorded(self, event: Event) -> Event:
        """The event in the record's money, and without the cards that merely stand in."""
        text, scale = event.text, self.hand.chips_per_unit
        if isinstance(event.value, tuple | Card):
            unknown = self.hand.unknown_cards
            text = " ".join("??" if word in unknown else word for word in text.split(" "))
        elif isinstance(event.value, int) and scale > 1:
            places = len(str(scale)) - 1
            text = text.replace(f"{event.value:,}", f"{event.value / scale:,.{places}f}")
        return Event(event.kind, event.seat, event.value, text, event.audience)


def _fault_text(fault: Any, names: list[str]) -> str:
    if not isinstance(fault, dict):
        return printable(str(fault))
    who = names[fault["seat"]] if fault.get("seat") in range(len(names)) else "a bot"
    return printable(f"{who} ({fault.get('kind')}): {fault.get('reason')}")


def replay(hand: RecordedHand | BadHand) -> Replay | BadHand:
    if isinstance(hand, BadHand):
        return hand
    if hand.checked:
        return Replay(hand, hand.checked)
    place = "the deal"
    try:
        state = hand.start()
        for number, action in enumerate(hand.actions, 1):
            place = f"action {number}"
            state.play(action)
    except CardhallError as error:
        return BadHand(hand.number, f"{place}: {error}")
    return Replay(hand, state)
