"""Sites' sample histories, their results, and random damage to them."""

import re

from support import ROOT

from cardhall.records.replay import replay

TEXTS = {
    path.name: path.read_text(encoding="utf-8")
    for folder in ("histories", "sites")
    for path in sorted((ROOT / "tests" / "samples" / folder).iterdir())
}


def results(hand):
    """By name, or None for a hand that is not verified."""
    found = replay(hand).to_dict()
    if not (found["ok"] and found["payoffs"]):
        return None
    return dict(zip(found["players"], found["payoffs"], strict=True))


def damaged(text, rng):
    lines = text.splitlines(keepends=True) if text.count("\n") > 3 else re.split("(?<=,)", text)
    at = rng.randrange(len(lines))
    match rng.randrange(5):
        case 0:
            del lines[at]
        case 1:
            lines.insert(rng.randrange(len(lines)), lines[at])
        case 2:
            lines.insert(at, rng.choice(rng.choice(list(TEXTS.values())).splitlines(True)))
        case 3:
            number = rng.choice(["0", "1", "2", "100", "9" * 14, "9" * 30, "-1", "٣", "1e999"])
            parts = re.split(r"(\d+)", lines[at])
            parts[rng.choice(range(1, len(parts), 2) or [0])] = number
            lines[at] = "".join(parts)
        case _:
            place = rng.randrange(len(lines[at]) + 1)
            patch = "".join(rng.choices('019.,$ \n[]Ah<>"{}:İ\0\ud800', k=rng.randrange(4)))
            lines[at] = lines[at][:place] + patch + lines[at][place + rng.randrange(6) :]
    return "".join(lines)
