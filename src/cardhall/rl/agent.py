"""A trained function as a bot, and bots in an environment."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any

from cardhall.bots.turns import Fault
from cardhall.core.game import Game
from cardhall.core.view import View
from cardhall.rl.encodings import Encoding, Mask, Observation, checked_version, encoder_options
from cardhall.support.errors import CardhallError, quoted


def bot(
    policy: Callable[[Observation, Mask], Any],
    *,
    name: str | None = None,
    version: int = 1,
    **options: Any,
) -> "AgentBot":
    """A bot from `policy(observation, mask) -> index`, with the observations that it had."""
    if not callable(policy):
        raise CardhallError(f"a policy is a function of observation and mask, not {quoted(policy)}")
    name = name or getattr(policy, "__name__", "agent")
    return AgentBot(policy, name, options, checked_version(version))


class AgentBot:
    def __init__(
        self,
        policy: Callable[[Observation, Mask], Any],
        name: str,
        options: Mapping[str, Any],
        version: int,
    ) -> None:
        self.policy, self.name, self.version = policy, name, version
        self.options = encoder_options(options)
        self._encodings: dict[Game, Encoding] = {}

    def act(self, view: View) -> str:
        code = self._encodings.get(view.game)
        if code is None:
            code = self._encodings[view.game] = Encoding(view.game, self.options, self.version)
        observation, mask, codes = code.encode_with_codes(view)
        return code.text_of(codes, self.policy(observation, mask))


def warn_of(name: str, fault: Fault | None) -> None:
    if fault:
        warnings.warn(f"{name} had a fault, and plays on: {fault.reason}", stacklevel=2)
