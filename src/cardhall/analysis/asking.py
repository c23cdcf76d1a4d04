"""Measuring a bot that does not give its probabilities, by asking what it would do."""

import collections
from collections.abc import Callable
from typing import Any

from cardhall.core.state import split_note
from cardhall.core.view import View
from cardhall.support.errors import CardhallError, printable, quoted
from cardhall.support.user_code import explain

_FIRST_ASKS, _ASKS_IF_MIXED = 20, 500
_REPEAT_EVERY = 10


class AskedBot:
    """Gives `probabilities` from the answers of `act`.

    For an `exact` best response it asks many times about each view. Otherwise there is a view for
    each hand of a range, so it asks once, and now and then again to see if the answer changes.
    """

    def __init__(self, act: Callable[[View], Any], *, exact: bool) -> None:
        self._act, self._exact, self._views = act, exact, 0
        self.mixes = False
        """Whether some view got two different answers."""

    def probabilities(self, view: View) -> dict[str, float]:
        self._views += 1
        if self._exact:
            asks = _FIRST_ASKS
        elif self._views % _REPEAT_EVERY == 0:
            asks = 2
        else:
            asks = 1
        answers = [self._ask(view) for _ in range(asks)]
        if len(set(answers)) > 1:
            self.mixes = True
            if self._exact:
                answers += [self._ask(view) for _ in range(_ASKS_IF_MIXED - asks)]
        return {action: n / len(answers) for action, n in collections.Counter(answers).items()}

    def _ask(self, view: View) -> str:
        try:
            answer, _ = split_note(self._act(view))
        except (Exception, SystemExit) as error:
            problem = f"failed with {explain(error)}"
        else:
            if isinstance(answer, str):
                return answer
            problem = f"gave {quoted(answer)}, not an action"
        story = ", ".join(map(str, view.events))
        raise CardhallError(f"the bot's act(view) {problem}, after: {story}")

    def measured(self, measure: Callable[[], Any]) -> Any:
        """The result of `measure`, whose refusals then name the method that the bot has."""
        try:
            return measure()
        except CardhallError as error:
            raise CardhallError(str(error).replace("probabilities(view)", "act(view)")) from error

    def assumption(self) -> str:
        text = (
            "The bot has no probabilities(view), so it was asked what it would do with each hand. "
            "That assumes that its choice depends on the view alone, not on what it remembers."
        )
        if not self.mixes:
            return text
        sampled = f"{_ASKS_IF_MIXED} answers a view" if self._exact else "about one answer a hand"
        return (
            f"{text} Its answers to one view varied, so its chances were estimated from {sampled}. "
            "The responder gains from the errors in those, so this figure is likely too high."
        )


class Assumed:
    """A result with the assumption behind it. It has all the result's attributes."""

    def __init__(self, result: Any, asked: AskedBot) -> None:
        self._result, self.assumption, self.mixes = result, asked.assumption(), asked.mixes

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_result"), name)

    def to_dict(self) -> dict[str, Any]:
        return {**self._result.to_dict(), "assumption": self.assumption, "mixes": self.mixes}

    def __str__(self) -> str:
        return f"{self._result}\n\n{printable(self.assumption)}"
