"""Waiting out the outage of a service that a bot needs."""

import itertools
import logging
import math
import secrets
import time
from collections.abc import Callable
from typing import Any

from cardhall.bots.outages import Halt
from cardhall.bots.turns import Fault

_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 15.0
_QUIET_SECONDS = 30
_log = logging.getLogger("cardhall.runs")


class Patience:
    """Hands in play at once share it: an outage is over when any of them gets through."""

    def __init__(self, seconds: float) -> None:
        """With no seconds, an outage is the bot's fault."""
        self._seconds = seconds
        self._since: dict[str, float] = {}
        self._last_told = -math.inf

    def excuses(self, answer: Any) -> bool:
        """Whether an answer is a fault that does not count against its bot."""
        cause = answer.halt if isinstance(answer, Fault) else None
        return cause == "budget" or bool(cause and self._seconds)

    def persist(
        self, bot: str, answer: Any, ask_again: Callable[[], Any], sleep: Callable[[float], object]
    ) -> Any:
        """The first answer that counts, from this one on. Halt says why there is none."""
        for pauses in itertools.count():
            if not self.excuses(answer):
                break
            sleep(self._pause(bot, answer, pauses))
            answer = ask_again()
        if pauses:
            self._since.pop(bot, None)
        return answer

    def _pause(self, bot: str, fault: Fault, earlier: int) -> float:
        if fault.halt != "outage":
            raise Halt(f"{bot} cannot go on: {fault.reason}", fault.halt or "refused")
        now = time.monotonic()
        left = self._since.setdefault(bot, now) + self._seconds - now
        if left <= fault.retry_after:
            raise Halt(f"{bot} has an outage of more than {self._seconds:g} s: {fault.reason}")
        if now > self._last_told + _QUIET_SECONDS:
            self._last_told = now
            _log.warning("Waiting up to %.0f s for %s: %s", left, bot, fault.reason)
        # At random, so that the hands in play do not all ask again at the same moment.
        pause = min(_FIRST_PAUSE * 2 ** min(earlier, 10), _LONGEST_PAUSE)
        pause *= secrets.SystemRandom().uniform(0.5, 1)
        return min(max(pause, fault.retry_after), left)
