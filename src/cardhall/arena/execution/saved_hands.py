"""Saving a slow start's hands as they finish, and taking it up again after a stop.

The file is a hand log. Each line ends with one more key, which has what else the hand gave.
"""

import copy
import dataclasses
import functools
import json
import logging
import math
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from cardhall.arena.execution.hand_runner import HandRunner, SeatedBot
from cardhall.arena.outcome import BotStats
from cardhall.arena.plan import Block, Plan, is_built_in, is_model, is_python, is_remote
from cardhall.arena.stats.intervals import Floats
from cardhall.arena.storage.run_folder import unfinished_name, writing
from cardhall.bots.loading.global_generators import plain_states, restore_plain_states
from cardhall.bots.turns import ask
from cardhall.core.state import State
from cardhall.core.view import View
from cardhall.records.log import header_line
from cardhall.support.errors import CardhallError, printable

SLOW_SECONDS = 0.01
"""A bot that takes this long for a move is not asked for it twice."""
_SLOW_FOR_A_BUILT_IN = 0.25  # which costs only time
_SLOW_HAND = 0.1  # seconds for which one hand among quick ones is saved
_QUICK_HANDS = 1000  # so many in a row, and the start is saved no more
_KEY = ',"resume":'
_log = logging.getLogger("cardhall.runs")


class SavedHands:
    def __init__(self, plan: Plan, block: Block, rotation: int, stats: dict[int, BotStats]) -> None:
        assert plan.unfinished is not None
        self._plan, self._entries = plan, [plan.entries[entry] for entry in block.entries]
        self._path = plan.unfinished / unfinished_name(block, rotation)
        self._stats = [*stats.values()]
        self._restarts_before = [each.restarts_used for each in self._stats]
        self._moves_saved = [0] * len(stats)
        self._generators: Any = None
        self._unsaved: list[tuple[Callable[[], str], Floats | None]] = []
        self._is_paid = any(map(is_model, self._entries))
        self._earlier = self._read() if self._path.exists() else deque()
        self._last_hand = time.perf_counter()
        self._last_saved = self._last_hand + SLOW_SECONDS * (not self._earlier)  # to warm up

    def add(self, line: Callable[[], str], luck: Floats | None) -> None:
        """A finished hand. Quick ones wait, since playing them again costs less than saving."""
        if len(self._unsaved) < _QUICK_HANDS:
            self._unsaved.append((line, luck))
            now = time.perf_counter()
            usual = (now - self._last_saved) / len(self._unsaved)
            if self._is_paid or usual > SLOW_SECONDS / 2 or now - self._last_hand > _SLOW_HAND:
                self._save()
                self._last_saved = now = time.perf_counter()
            self._last_hand = now

    def _save(self) -> None:
        tails = [{"luck": luck is not None and luck.tolist()} for _, luck in self._unsaved]
        tails[-1] |= self._progress()
        text = "".join(
            f"{line()[:-2]}{_KEY}{json.dumps(tail)}}}\n"
            for (line, _), tail in zip(self._unsaved, tails, strict=True)
        )
        with writing(self._path.parent.parent):
            self._path.parent.mkdir(exist_ok=True)
            with self._path.open("ab") as file:
                file.write((("" if file.tell() else header_line(self._plan.game)) + text).encode())
        self._unsaved.clear()

    def _progress(self) -> dict[str, Any]:
        """What the start has come to, but for what earlier lines have."""
        conduct = []
        for place, stats in enumerate(self._stats):
            restarts = stats.restarts_used - self._restarts_before[place]
            moves = stats.moves[self._moves_saved[place] :]
            conduct.append(dataclasses.replace(stats, restarts_used=restarts, moves=moves))
            self._moves_saved[place] = len(stats.moves)
        before, is_here = self._generators or {}, not self._plan.isolate
        self._generators = plain_states() if is_here and any(map(is_python, self._entries)) else {}
        changed = {name: now for name, now in self._generators.items() if now != before.get(name)}
        return {"conduct": [each.to_dict() for each in conduct], "generators": changed}

    def _read(self) -> deque[tuple[str, dict[str, Any]]]:
        """The file is cut back to the last line that tells the start's progress."""
        hands, whole, size = [], 0, 0
        with writing(self._path.parent.parent), self._path.open("rb+") as file:
            file.readline()
            while (raw := file.readline()).endswith(b"\n"):
                try:
                    line, _, tail = raw.decode().rpartition(_KEY)
                    hands.append((line + "}\n", dict(json.loads(tail[:-2]))))
                except (ValueError, TypeError):
                    break
                if "conduct" in hands[-1][1]:
                    whole, size = len(hands), file.tell()
            file.truncate(size)
        return deque(hands[:whole])

    @property
    def has_earlier(self) -> bool:
        return bool(self._earlier)

    def retell(
        self, hand_runner: HandRunner, state: State, players: Sequence[SeatedBot]
    ) -> tuple[str, Floats | None]:
        """Play the next saved hand as it went. Returns its line of the log, and its luck."""
        try:
            if self._generators is None:
                self._take_up()
            line, tail = self._earlier.popleft()
            actions = json.loads(line)["actions"]
            script = iter(actions)
            hand_runner.play(state, [self._stand_in(player, script) for player in players])
            if list(state.actions) != actions:
                raise ValueError
            self._note_progress(tail)
        except (ValueError, LookupError, TypeError, AttributeError):
            name = printable(str(self._path))
            raise CardhallError(f"{name} is damaged; delete it to play its hands again") from None
        if not self._earlier:
            for player in players:
                hand_runner.dismiss_if_due(player, state.game)
        return line, np.array(tail["luck"]) if tail["luck"] else None

    def _take_up(self) -> None:
        """Quick bots are asked again, which leaves them exactly as they were."""
        self._generators, self._asked = {}, []
        for entry, conduct in zip(self._entries, self._earlier[-1][1]["conduct"], strict=True):
            limit = _SLOW_FOR_A_BUILT_IN if is_built_in(entry) else SLOW_SECONDS
            is_slow = BotStats.from_dict(conduct).pace >= limit
            self._asked.append(not (is_slow or is_model(entry) or is_remote(entry)))
            if is_slow and not (is_model(entry) or is_remote(entry)):
                _warn_once(entry.name)

    def _stand_in(self, player: SeatedBot, script: Iterator[str]) -> SeatedBot:
        def act(view: View) -> str:
            if self._asked[player.place]:
                ask(player.act, view)
            return next(script)

        twin = copy.copy(player)
        twin.act, twin.stats, twin.allowance = act, BotStats(), math.inf
        if is_remote(self._entries[player.place]):  # it has seen the hand
            twin.observe = None
        return twin

    def _note_progress(self, tail: dict[str, Any]) -> None:
        self._generators |= tail.get("generators", {})
        for place, conduct in enumerate(tail.get("conduct", ())):
            stats, saved = self._stats[place], BotStats.from_dict(conduct)
            stats.moves += saved.moves
            self._moves_saved[place] = len(stats.moves)
            if not self._earlier:
                stats.add(saved)
        # A bot that was asked again has drawn its numbers again, in whichever process it is now.
        skipped = (
            each for each, asked in zip(self._entries, self._asked, strict=True) if not asked
        )
        if not self._earlier and any(map(is_python, skipped)):
            restore_plain_states(self._generators)


@functools.cache
def _warn_once(bot: str) -> None:
    _log.warning(
        "%s is slow, so it is not asked about its saved hands again, but only shown how they "
        "ended. Anything that its act had kept of them is gone.",
        bot,
    )
