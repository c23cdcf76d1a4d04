"""A trained function as a bot."""

from collections.abc import Callable, Mapping
from typing import Any

from cardhall.core.game import Game
from cardhall.core.view import View
from cardhall.rl.encodings import VERSION, Encoding, Mask, Observation, encoder_options
from cardhall.support.errors import CardhallError, quoted


def bot(
    policy: Callable[[Observation, Mask], Any],
    *,
    name: str | None = None,
    version: int = VERSION,
    **options: Any,
) -> "AgentBot":
    """A bot from `policy(observation, mask) -> index`, with the encoder's options that it had.

    Give the `version` of the observations that it learned from, to be refused if they change.
    """
    if not callable(policy):
        raise CardhallError(f"a policy is a function of observation and mask, not {quoted(policy)}")
    if version != VERSION:
        raise CardhallError(
            f"this policy is for version {quoted(version)} of the observations, "
            f"and this Cardhall has version {VERSION}"
        )
    return AgentBot(policy, name or getattr(policy, "__name__", "agent"), options)


class AgentBot:
    def __init__(
        self, policy: Callable[[Observation, Mask], Any], name: str, options: Mapping[str, Any]
    ) -> None:
        self.policy, self.name = policy, name
        self.options = encoder_options(options)
        self._encodings: dict[Game, Encoding] = {}

    def act(self, view: View) -> str:
        code = self._encodings.get(view.game)
        if code is None:
            code = self._encodings[view.game] = Encoding(view.game, self.options)
        observation, mask, codes = code.encode_with_codes(view)
        return code.text_of(codes, self.policy(observation, mask))
