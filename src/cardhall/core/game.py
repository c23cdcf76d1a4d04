"""A game with its options chosen: the dealer of hands, and the reader of actions."""

import base64
import functools
import inspect
import random
import struct
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, ClassVar

import numpy as np

from cardhall.core.card_sets import card_set, cards_in
from cardhall.core.cards import Card, cards_text
from cardhall.core.compiled.kernels import kernels_of
from cardhall.core.compiled.layout import SPECTATOR
from cardhall.core.compiled.rules import Rules
from cardhall.core.events import Event, EventKind, decode_event
from cardhall.core.options import Option, read_options
from cardhall.core.spec import GameSpec
from cardhall.core.state import State
from cardhall.core.table import Table
from cardhall.core.view import View
from cardhall.jit.compiler import Record, RecordBytes
from cardhall.jit.streams import stream_bytes
from cardhall.support.errors import CardhallError, quoted, unknown

_MAX_ACTION_LENGTH = 200
_MAX_REMEMBERED = 4096


class Game:
    """A game subclasses this, sets the class attributes and overrides the hooks that it needs.

    >>> game = cardhall.game("kuhn")
    >>> state = game.deal(seed=1)
    >>> game.replay(state.setup, ["bet", "fold"]).payoffs
    (1, -1)
    """

    rules: ClassVar[Rules]
    """The compiled functions that deal and play a hand."""
    version: ClassVar[int] = 1
    """Goes up when the same setup and actions would give another hand."""
    actions: ClassVar[Sequence[str]] = ()
    """Each action's text. Its index is the number that the rules use."""
    first_amount: ClassVar[int | None] = None
    """In a game with bets of any size, the action for an amount is this number plus the amount."""
    events: ClassVar[Sequence[EventKind]] = ()
    """The kinds of event. A kind's index is the number that the rules use."""
    accepts: ClassVar[Mapping[str, Option]] = {}
    """The game's options, by name."""
    view_type: ClassVar[type[View]] = View
    """The class of its views, which may add fields."""
    table_type: ClassVar[type[Table]] = Table
    """The class that plays one hand after another."""
    spec: ClassVar[GameSpec] = GameSpec()
    """Its bots, its encoder and the other parts that go beyond the rules."""
    how_to_play: ClassVar[str] = ""
    """The rules in a few lines, which `help` at the terminal shows after the class's docstring."""
    unit: ClassVar[str] = "points/hand"
    """What a match reports: the mean payoff times `unit_scale`."""
    branch_on_hands: ClassVar[bool] = False
    """Whether search lets an opponent's tree branch on its sampled hand, as suits poker."""
    even_payoff: float = 0.0
    """A seat's mean payoff among equals."""
    unit_scale: float = 1.0
    """What turns a payoff into `unit`."""
    payoff_bounds: tuple[float, float] | None = None
    """The least and the most that a seat can get from one deal, if that is known.

    With them, an interval allows for a big result that has not happened yet.
    """

    def __init__(self, /, **options: Any) -> None:
        self.name = self.rules.name
        self.options = MappingProxyType(read_options(self.name, self.accepts, options))
        self.seats: int = self.options.get("seats", self.rules.max_seats)
        self.layout = self.rules.layout
        self.kernels = kernels_of(self.rules)
        self.visible_words = self.layout.visible_size // 8
        self.codes: dict[str, int] = {}
        self.event = functools.lru_cache(_MAX_REMEMBERED)(
            functools.partial(decode_event, self.events)
        )
        self.menus: dict[bytes, tuple[str, ...]] = {}
        self.menu_part = slice(self.layout.menu_size)
        self._read_menu = struct.Struct(f"{self.layout.menu_size // 8}q").unpack
        listed = type(self).action_text is Game.action_text
        self._text_of = list(self.actions).__getitem__ if listed else self.action_text
        self._payoffs = struct.Struct(f"{self.layout.offset('payoffs')}x{self.seats}d")
        self.template: Record = np.zeros(1, self.layout.dtype)[0]
        """The record before the shuffle. Copy it; never change it."""
        self.template["seats"] = self.seats
        self.configure(self.template)
        self._template_bytes = self.template.tobytes()

    # Hooks. A record here is a NumPy record: use `record["pot"]`.

    def configure(self, record: Record) -> None:
        """Check the options together, and write them into the template."""
        for name in self.options.keys() & self.layout.declared.keys():
            record[name] = self.options[name]

    def arrange(self, record: Record, rng: random.Random, **setup: Any) -> None:
        """Change a shuffled record to hold the chosen cards. By default, set fields by name."""
        for name, value in setup.items():
            if name not in self.layout.declared:
                raise unknown(f"{self.name} field", name, self.layout.declared)
            try:
                if name in self.layout.card_sets:
                    value = _read_sets(name, value, self.layout.dtype[name].shape)
                record[name] = value
            except (TypeError, ValueError, OverflowError) as error:
                raise CardhallError(f"{name} cannot be {quoted(value)}: {error}") from None

    def setup_of(self, record: Record) -> dict[str, Any]:
        """The JSON with which `arrange` turns any shuffled record into this one."""
        setup = {name: record[name].tolist() for name in self.layout.declared}
        return setup | {name: _write_sets(setup[name]) for name in self.layout.card_sets}

    def retell(self, view: View, world: Record) -> tuple[dict[str, Any], Iterable[str]] | None:
        """A setup and actions that lead to a sampled world, if the game can tell them."""
        return None

    def all_deals(self) -> Iterable[tuple[dict[str, Any], float]] | None:
        """Every setup with its probability, if the game is small enough to solve exactly."""
        return None

    def action_text(self, code: int) -> str:
        """The text of the action with this number."""
        return self.actions[code]

    def parse_action(self, text: str) -> int:
        """The number of an action, given in lower case with single spaces."""
        for code, name in enumerate(self.actions):
            if name.lower().replace(" ", "") == text.replace(" ", ""):
                return code
        raise CardhallError(f"it is not an action of {self.name}")

    def why_not(self, view: View, code: int) -> str:
        """Why the rules refused an action."""
        return "it is not allowed now"

    def default_action(self, view: View) -> str:
        """The safe action to play for a seat that faults or runs out of time."""
        return view.legal[0]

    def further_rules(self) -> str:
        """What `view.describe()` adds to `how_to_play`, for a reader who sees no table."""
        return ""

    def choices_text(self, view: View) -> str:
        """The legal actions in words, for `view.describe()`."""
        return ", ".join(view.legal)

    def terms(self) -> list[str]:
        """What a result's heading adds to the options, such as the depth of the stacks."""
        return []

    @property
    def teams(self) -> tuple[tuple[int, ...], ...]:
        """The seats that win together."""
        return tuple((seat,) for seat in range(self.seats))

    # What every game gets.

    @functools.cached_property
    def calls(self) -> tuple[Any, type[View], Any]:
        """What a state needs at each decision, to spare it the looking up."""
        return self.kernels.view, self.view_type, self.kernels.step

    def deal(self, *, seed: int | None = None, **setup: Any) -> State:
        """A new hand, with any chosen cards. Without a seed, the operating system shuffles."""
        return self.deal_from(stream_bytes(seed, "deals"), 0, setup)

    def deal_from(
        self, deals: RecordBytes, number: int, setup: Mapping[str, Any] | None = None
    ) -> State:
        """Deal `number` of the stream `stream_bytes(seed, "deals")`."""
        record = RecordBytes(self._template_bytes)
        self.kernels.shuffle(record, deals, number)
        if setup:
            self._check_setup(setup)
            rng = random.Random(bytes(deals) + number.to_bytes(8, "little"))
            self.arrange(np.frombuffer(record, self.layout.dtype)[0], rng, **setup)
        return State(self, record)

    def _check_setup(self, setup: Mapping[str, Any]) -> None:
        names = _setup_names(type(self).arrange)
        for name in setup:
            if name not in (names or self.layout.declared):
                raise unknown(f"{self.name} deal keyword", name, names or self.layout.declared)

    def sample(self, view: View, *, seed: int | None = None) -> State:
        """A state that this view could have come from."""
        if not isinstance(view, View) or view.game != self:
            raise CardhallError(f"{quoted(view)} is not a view of {self!r}")
        record = view.buffer()
        viewer = SPECTATOR if view.seat is None else view.seat
        self.kernels.resample(record, viewer, stream_bytes(seed, "sample"))
        story = self.retell(view, np.frombuffer(record, self.layout.dtype)[0])
        if story is None:
            return State(self, record, view.history())
        return self.replay(*story)

    def replay(self, setup: Mapping[str, Any], actions: Iterable[str]) -> State:
        """The hand that a state's `setup` and `actions` describe."""
        state = self.deal_from(RecordBytes(32), 0, setup)
        for action in actions:
            state.play(action)
        return state

    def table(self, *, seed: int | None = None, **options: Any) -> Table:
        """A table that plays hand after hand."""
        return self.table_type(self, seed=seed, **options)

    def read_action(self, action: object) -> int:
        if isinstance(action, Card):
            action = str(action)
        if not isinstance(action, str):
            hint = "; is a `return` missing?" if action is None else ""
            raise CardhallError(f"an action is text, not {type(action).__name__}{hint}")
        if len(action) > _MAX_ACTION_LENGTH:
            raise CardhallError(f"an action has at most {_MAX_ACTION_LENGTH} characters")
        if len(self.codes) > _MAX_REMEMBERED:
            self.codes.clear()
        code = self.codes[action] = self.parse_action(" ".join(action.lower().split()))
        return code

    def menu(self, view_data: bytes) -> tuple[str, ...]:
        key = view_data[self.menu_part]
        return self.menus.get(key) or self.new_menu(key)

    def new_menu(self, key: bytes) -> tuple[str, ...]:
        words = self._read_menu(key)  # a count, then the actions
        menu = tuple(map(self._text_of, words[1 : words[0] + 1]))
        if len(self.menus) < _MAX_REMEMBERED:  # the common ones come early
            self.menus[key] = menu
        return menu

    def events_in(self, history: bytes) -> tuple[Event, ...]:
        """The events that a history's pairs of numbers stand for."""
        kinds, events, street = self.events, [], None
        for head, code in struct.iter_unpack("2q", history):
            street = kinds[head & 0xFF].street or street
            events.append(self.event(head, code, street))
        return tuple(events)

    def payoffs_in(self, data: bytes | bytearray) -> tuple[float, ...]:
        return tuple([int(p) if p.is_integer() else p for p in self._payoffs.unpack_from(data)])

    def unpack(self, packed: str) -> View:
        """The view that `view.pack()` described."""
        try:
            shape, seat_text, encoded = packed.split(":")
            seat, data = int(seat_text) if seat_text else None, base64.b64decode(encoded)
        except (ValueError, AttributeError):
            raise CardhallError(f"{quoted(packed)} is not a packed view") from None
        if shape != self.rules.shape:
            raise CardhallError(
                f"the other side has another version of {self.name}; install the same on both"
            )
        history = len(data) - self.layout.visible_size
        if history < 0 or history % 16 or (seat or 0) not in range(self.seats):
            raise CardhallError(f"{quoted(packed)} is a damaged view")
        return self.view_type(self, seat, data)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Game):
            return NotImplemented
        return self.layout.dtype == other.layout.dtype and self.options == other.options

    def __hash__(self) -> int:
        return hash((self.name, self._template_bytes))

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(type(self), **self.options), ()

    def __repr__(self) -> str:
        changed = {k: v for k, v in self.options.items() if v != self.accepts[k].default}
        return f"game({', '.join([repr(self.name), *(f'{k}={v!r}' for k, v in changed.items())])})"


def _read_sets(name: str, cards: Any, shape: tuple[int, ...]) -> Any:
    """Cards as a field of this shape holds them. A short list leaves the last sets empty."""
    if not shape:
        return card_set(cards)
    if isinstance(cards, str) or len(cards) > shape[0]:
        raise CardhallError(f"{name} is a list of {shape[0]} sets of cards, not {quoted(cards)}")
    return [_read_sets(name, each, shape[1:]) for each in (*cards, *[()] * shape[0])[: shape[0]]]


def _write_sets(sets: Any) -> Any:
    return list(map(_write_sets, sets)) if isinstance(sets, list) else cards_text(cards_in(sets))


@functools.cache
def _setup_names(arrange: Callable[..., None]) -> list[str]:
    parameters = inspect.signature(arrange).parameters.values()
    return [each.name for each in parameters if each.kind is each.KEYWORD_ONLY]
