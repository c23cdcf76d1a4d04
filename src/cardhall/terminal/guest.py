"""A person at the terminal whose table is on a server."""

from collections.abc import Mapping
from typing import Any

from cardhall.core.view import View
from cardhall.terminal.person import Person


class Guest(Person):
    """Also tells who comes and goes, and where each hand starts."""

    instructions = "Type ? for help, quit to leave."
    may_ask_for_hints = False

    def __init__(self, address: str | None = None, token: str | None = None) -> None:
        super().__init__()
        self._way_back = address and token and f"cardhall join {address} --token {token}"
        self._states: dict[str, str] | None = None
        self._hands = 0
        self._in_hand = False

    def follow_table(self, table: Mapping[str, Any], seat: int) -> None:
        self.names = [each["name"] if each else "" for each in table["seats"]]
        self.may_ask_for_hints = table.get("insight", False)
        out = table.get("out", ())
        states = {e["name"]: _state(e, n in out) for n, e in enumerate(table["seats"]) if e}
        if self._states is None:
            self._welcome(table, seat)
        elif table["status"] != "finished":
            for name in self._states | states:
                if (state := states.get(name, "left")) != self._states.get(name):
                    self.screen.show(f"  ({name} {state})", "yellow")
            if seat in out and self._states[self.names[seat]] != states[self.names[seat]]:
                self.screen.show("You are out. Watch the rest, or press Ctrl-C to leave.", "yellow")
        self._states, self._hands = states, table["hands"]

    def _welcome(self, table: Mapping[str, Any], seat: int) -> None:
        names = ", ".join(each["name"] if each else "(open)" for each in table["seats"])
        self.screen.show(f"{table['game']}: {names}. You are {table['seats'][seat]['name']}.")
        self.screen.show(f"A turn lasts {table['clock']:g} s. {self.instructions}")
        if self._way_back:
            self.screen.show(f"If this window closes, return with: {self._way_back}", "dim")
        if table["status"] == "waiting":
            self.screen.show(f"Waiting for {table['seats'].count(None)} more...")

    def follow(self, view: View) -> None:
        if not self._in_hand:
            self._in_hand = True
            self.screen.heading(f"Hand {self._hands + 1}")
        super().follow(view)

    def observe(self, view: View) -> None:
        super().observe(view)
        self._in_hand = False
        self._hands += 1


def _state(seat: Mapping[str, Any], out: bool) -> str:
    if out:
        return "is out of the game"
    if seat["left"]:
        return "left, and a bot plays the seat"
    return "is here" if seat["connected"] else "lost the connection"
