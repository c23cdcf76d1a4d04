"""How many hands were read, and why the others were not."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from cardhall.records.hand import Cause
from cardhall.support.words import plural


@dataclass
class Tally:
    """The counts so far. `str` gives them as a sentence.

    >>> Tally(verified=3, refused=Counter([Cause.CUT_SHORT])).hands
    4
    """

    verified: int = 0
    """Hands whose actions are legal and whose result agrees with them."""
    rake_inferred: int = 0
    """Hands that agree likewise if what the winners were not paid is rake, which is not stated."""
    undecided: int = 0
    """Legal hands that stop early, or whose winner hangs on cards that the record lacks."""
    unchecked: int = 0
    """A run's hands that were taken at their word."""
    refused: Counter[Cause] = field(default_factory=Counter)
    """Hands that cannot be used, by cause."""
    repeats: int = 0
    """Further copies of hands, which are counted nowhere else."""
    unread_files: int = 0
    """Files that are no histories, or are damaged."""

    @property
    def hands(self) -> int:
        """How many different hands there were, usable or not."""
        usable = self.verified + self.rake_inferred + self.undecided + self.unchecked
        return usable + self.refused.total()

    def to_dict(self) -> dict[str, Any]:
        """The counts as JSON."""
        refused = {cause.name.lower(): count for cause, count in self.refused.items()}
        return {"hands": self.hands, **vars(self), "refused": refused}

    def __str__(self) -> str:
        usable = {
            "verified": self.verified,
            "with the rake inferred": self.rake_inferred,
            "read as logged": self.unchecked,
            "legal but not decided by the record": self.undecided,
        }
        parts = [] if self.verified or self.unchecked else ["0 verified"]
        parts += [f"{count:,} {words}" for words, count in usable.items() if count]
        parts += [f"{count:,} {cause}" for cause, count in self.refused.most_common()]
        text = f"{plural(self.hands, 'hand')}: {', '.join(parts)}."
        if self.repeats:
            text += f" {plural(self.repeats, 'repeat')} left out."
        if self.unread_files:
            text += f" {plural(self.unread_files, 'file')} not read."
        return text
