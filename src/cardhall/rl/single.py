"""One seat against any bots, as a Gymnasium environment. An episode is one hand."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from cardhall.bots import turns
from cardhall.bots.interface import Bot, BotLike
from cardhall.bots.lineup import fill_seats
from cardhall.bots.loading.entry import Entry
from cardhall.core.state import State
from cardhall.rl import spaces
from cardhall.rl.action_spaces import LegalActions, Sampled
from cardhall.rl.agent import warn_of
from cardhall.rl.encodings import Encoding
from cardhall.support.errors import CardhallError, IllegalAction, whole_number


class SeatEnv(gymnasium.Env[dict[str, Any], Any]):
    metadata = {"render_modes": spaces.RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        code: Encoding,
        bots: BotLike | Sequence[BotLike],
        seat: int | None,
        forgive: bool,
        render_mode: str | None,
    ) -> None:
        self.encoding, self.game = code, code.game
        self.render_mode = spaces.checked_render_mode(render_mode)
        self.observation_space = spaces.observation_space(code)
        self.action_space = self._actions = LegalActions(len(code.actions))
        others = self.game.seats - 1
        specs = list(bots) if isinstance(bots, list | tuple) else [bots]
        if not 1 <= len(specs) <= max(others, 1):
            raise CardhallError(f"this table takes 1 to {others} bots, not {len(specs)}")
        entries = [Entry(spec) for spec in specs]  # type: ignore[arg-type]
        self._entries = fill_seats(entries, others)
        self._fixed_seat = None if seat is None else whole_number("seat", seat, 0, others)
        self._forgive = forgive
        self._bots: list[Bot] = []
        self._state: State | None = None
        self._paid = True

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """A seed also starts the bots afresh. If they end the hand, the next step pays for it."""
        super().reset(seed=seed)
        if seed is not None or not self._bots:
            self.close()
            self._bots = [entry.make(self.game, self._draw(2**62)) for entry in self._entries]
        fixed = self._fixed_seat
        self._seat = self._draw(self.game.seats) if fixed is None else fixed
        self._state = state = self.game.deal(seed=self._draw(2**62))
        self._let_bots_play(state)
        self._paid = False
        return self._observe(state), {"seat": self._seat}

    def step(self, action: Any) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        state = self._state
        if state is None or self._paid:
            raise CardhallError("call reset() before step()")
        info = {"seat": self._seat}
        if not state.over:
            try:
                text = self.encoding.text_of(self._codes, action)
            except IllegalAction:
                if not (self._forgive or isinstance(action, Sampled)):
                    raise
                text, info["illegal"] = self.game.default_action(state.view(self._seat)), True
            state.play(text)
            self._let_bots_play(state)
        self._paid = state.over
        return self._observe(state), float(state.payoffs[self._seat]), state.over, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The present mask, where libraries that mask actions look for it."""
        return np.array(self._actions.legal, np.bool_)

    def render(self) -> Any:
        if self._state is None:
            raise CardhallError("call reset() before render()")
        return spaces.rendered(self._state.view(self._seat), self.render_mode)

    def close(self) -> None:
        while self._bots:
            turns.close(self._bots.pop())

    def _draw(self, count: int) -> int:
        return int(self.np_random.integers(count))

    def _let_bots_play(self, state: State) -> None:
        seats = self.game.seats
        for seat in turns.bot_turns(state):
            if seat == self._seat:
                return
            place = (seat - self._seat - 1) % seats
            self._warn(place, turns.take_turn(self._bots[place], state, state.view(seat)))
        for place, bot in enumerate(self._bots):
            last = state.view((self._seat + place + 1) % seats)
            self._warn(place, turns.notify(bot, "observe", last))

    def _warn(self, place: int, fault: turns.Fault | None) -> None:
        warn_of(self._entries[place].name, fault)

    def _observe(self, state: State) -> dict[str, Any]:
        observation, mask, self._codes = self.encoding.encode_with_codes(state.view(self._seat))
        if state.over:  # an empty mask breaks a softmax, and a vector env ignores the next action
            mask[:] = 1
        self._actions.legal = mask.copy()
        if self.render_mode == "human":
            self.render()
        return {"observation": observation, "action_mask": mask}
