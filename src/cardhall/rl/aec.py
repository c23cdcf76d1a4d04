"""Every seat of a game, as a PettingZoo AEC environment. An episode is one hand."""

from typing import Any

from gymnasium.spaces import Dict, Discrete
from pettingzoo import AECEnv

from cardhall.core.state import State
from cardhall.jit.streams import stream_bytes
from cardhall.rl import spaces
from cardhall.rl.encoder import Ints
from cardhall.rl.encodings import Encoding
from cardhall.support.errors import CardhallError, IllegalAction, unknown

MAX_IDLE_DEALS = 10_000


class TableEnv(AECEnv):  # type: ignore[misc]
    def __init__(self, code: Encoding, render_mode: str | None, forgive: bool = False) -> None:
        super().__init__()
        self.encoding, self.game, self._forgive = code, code.game, forgive
        self.render_mode = spaces.checked_render_mode(render_mode)
        self.metadata = {
            "name": f"cardhall_{self.game.name}_v{code.version}",
            "render_modes": spaces.RENDER_MODES,
            "is_parallelizable": False,
        }
        self._seats = {f"player_{seat}": seat for seat in range(self.game.seats)}
        self.possible_agents = list(self._seats)
        self.observation_spaces = {agent: spaces.observation_space(code) for agent in self._seats}
        self.action_spaces = {agent: Discrete(len(code.actions)) for agent in self._seats}
        self.agents: list[str] = []
        self._deals, self._dealt = stream_bytes(None), 0
        self._codes: Ints | None = None
        """Those of the seat to act, if it has observed since the last step."""

    def observation_space(self, agent: str) -> Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "Discrete[Any]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._deals, self._dealt = stream_bytes(seed, "deals"), 0
        self._state, self._codes = self._deal(), None
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[self._state.turn or 0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None

    def _deal(self) -> State:
        for _ in range(MAX_IDLE_DEALS):
            state = self.game.deal_from(self._deals, self._dealt)
            self._dealt += 1
            if not state.over:
                return state
        raise CardhallError(f"{MAX_IDLE_DEALS:,} hands ended before any seat could act")

    def observe(self, agent: str) -> dict[str, Any]:
        if not self._dealt:
            raise CardhallError("call reset() before observe()")
        if agent not in self._seats:
            raise unknown("agent", agent, self._seats)
        view = self._state.view(self._seats[agent])
        observation, mask, codes = self.encoding.encode_with_codes(view)
        if agent == self.agent_selection:
            self._codes = codes
        return {"observation": observation, "action_mask": mask}

    def step(self, action: Any) -> None:
        if not self.agents:
            raise CardhallError("call reset() before step()")
        state = self._state
        if state.over:
            self._was_dead_step(action)
            return
        if self._codes is None:
            self.observe(self.agent_selection)
        assert self._codes is not None
        try:
            text, info = self.encoding.text_of(self._codes, action), {}
        except IllegalAction:
            if not self._forgive:
                raise
            text, info = self.game.default_action(state.view(state.turn)), {"illegal": True}
        state.play(text)
        self.infos[self.agent_selection] = info
        self._codes = None
        if state.turn is None:
            self.rewards = dict(zip(self.agents, map(float, state.payoffs), strict=True))
            self._cumulative_rewards = self.rewards.copy()
            self.terminations = dict.fromkeys(self.agents, True)
        else:
            self.agent_selection = self.possible_agents[state.turn]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The view of the selected agent."""
        if not self._dealt:
            raise CardhallError("call reset() before render()")
        view = self._state.view(self._seats[self.agent_selection])
        return spaces.rendered(view, self.render_mode)

    def close(self) -> None:
        """It holds nothing to release."""
