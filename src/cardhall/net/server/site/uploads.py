"""Reading an uploaded file of hands. The server keeps none of it."""

import itertools
from typing import Annotated, Any

from pydantic import BaseModel, Field, FiniteFloat

from cardhall.core.catalog import described_game, game_description
from cardhall.net.server.site.work_queue import checkpoint
from cardhall.records.hand import BadHand, RecordedHand
from cardhall.records.many_files import read_content
from cardhall.records.replay import Replay, replay
from cardhall.support.errors import CardhallError, printable

MAX_FILE_BYTES = 8_000_000
MAX_UNZIPPED_BYTES = 2 * MAX_FILE_BYTES
MAX_HAND_BYTES = 64_000
MAX_ACTIONS = 1000
BATCH = 200
_LONGEST_NAME = 100


class UploadedHand(BaseModel):
    """One of the hands that `POST /api/hands` answers with, sent back as it came."""

    number: int
    game: str
    rules: int
    options: dict[str, Any]
    players: list[Annotated[str, Field(max_length=_LONGEST_NAME)]]
    setup: dict[str, Any]
    actions: list[str] = Field(max_length=MAX_ACTIONS)
    payoffs: list[FiniteFloat] | None = None
    unknown_cards: list[str] = []
    decided: bool = True
    chips_per_unit: int = Field(default=1, ge=1, le=10**8)
    unlimited_stacks: list[int] = []
    rake: FiniteFloat = 0
    adjustments: list[FiniteFloat] | None = None
    hero: str | None = Field(default=None, description="Whose history it is, if a site's.")
    further_boards: list[Annotated[str, Field(max_length=14)]] = Field(default=[], max_length=2)
    bomb_pot: bool = False

    def played(self) -> Replay:
        game = described_game(self.model_dump(include={"game", "rules", "options"}))
        by_seat = self.players, self.payoffs or self.players, self.adjustments or self.players
        if set(map(len, by_seat)) != {game.seats}:
            raise CardhallError(f"the hand needs {game.seats} players and payoffs")
        hand = RecordedHand(
            self.number,
            game,
            tuple(map(printable, self.players)),
            self.setup,
            tuple(self.actions),
            tuple(self.payoffs) if self.payoffs else None,
            {"further_boards": self.further_boards, "bomb_pot": self.bomb_pot},
            rake=self.rake,
            adjustments=tuple(self.adjustments) if self.adjustments else None,
            unknown_cards=frozenset(self.unknown_cards),
            decided=self.decided,
            chips_per_unit=self.chips_per_unit,
            unlimited_stacks=tuple(self.unlimited_stacks),
        )
        played = replay(hand)
        if isinstance(played, BadHand):
            raise CardhallError(played.problem)
        return played


def read_batch(content: bytes, around: int) -> dict[str, Any]:
    """The batch of hands that holds the file's hand at this place, counted from 1."""
    skipped = (around - 1) // BATCH * BATCH
    hands = read_content(content, MAX_UNZIPPED_BYTES, checkpoint)
    count = sum(1 for _ in itertools.islice(hands, skipped))
    batch = list(itertools.islice(hands, BATCH + 1))
    count += len(batch)
    if count < around:
        size = {0: "no hands", 1: "only one hand"}.get(count, f"only {count:,} hands")
        raise CardhallError(f"the file has {size}")
    entries = [_entry(hand) for hand in batch[:BATCH]]
    # Apart from the hands, which must stay small enough to be sent back.
    notes = [_notes_in(hand) for hand in batch[:BATCH]]
    return {"first": skipped + 1, "more": len(batch) > BATCH, "hands": entries, "notes": notes}


def _notes_in(hand: RecordedHand | BadHand) -> dict[int, str]:
    """The bots' notes, each by the number of actions before it."""
    if isinstance(hand, BadHand):
        return {}
    return {step: note for step in range(len(hand.actions)) if (note := hand.note_on(step))}


def _entry(hand: RecordedHand | BadHand) -> dict[str, Any]:
    checkpoint()
    if isinstance(hand, RecordedHand) and len(hand.actions) > MAX_ACTIONS:
        hand = BadHand(hand.number, f"it has more than {MAX_ACTIONS:,} actions")
    played = replay(hand)
    if isinstance(played, BadHand) or played.hand.cut_short:
        return {"number": played.number, "error": printable(str(played.problem))}
    record, notes = played.hand, played.hand.notes if "site" in played.hand.notes else {}
    return {
        "number": record.number,
        **game_description(record.game),
        "players": [printable(name)[:_LONGEST_NAME] for name in record.players],
        "setup": played.state.setup,
        "actions": played.state.actions,
        "payoffs": record.payoffs,
        "unknown_cards": sorted(record.unknown_cards),
        "decided": record.decided,
        "chips_per_unit": record.chips_per_unit,
        "unlimited_stacks": record.unlimited_stacks,
        "rake": record.rake,
        "adjustments": record.adjustments,
        "hero": printable(str(notes["hero"]))[:_LONGEST_NAME] if "hero" in notes else None,
        "further_boards": notes.get("further_boards", []),
        "bomb_pot": record.notes.get("bomb_pot") is True,
    }
