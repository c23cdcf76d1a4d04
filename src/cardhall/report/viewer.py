"""The site's hand viewer, packed with some hands into a page that opens as a plain file."""

import base64
import gzip
import hashlib
import json
import posixpath
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from markupsafe import Markup

import cardhall
from cardhall.poker_table.spec import FELT
from cardhall.records.hand import RecordedHand
from cardhall.records.replay import Replay
from cardhall.records.steps import stepped

_PACKAGE = Path(cardhall.__file__).parent
_STYLES = [f"/static/css/{name}.css" for name in ("base", "cards", "room", "plain", "replay")]
_REFERENCE = re.compile(rb"""(from |import |resolve\(|url\()(["']?)([./][\w./-]+\.\w+)\2""")


class Viewer:
    """Gathers the hands that a page links to. `templates/page.js` unpacks and shows them."""

    def __init__(self) -> None:
        self.hands: list[dict[str, Any]] = []
        self._folders: dict[str, Path | None] = {
            "/static/poker/": FELT,
            "/static/": _PACKAGE / "net/server/static",
        }
        self.script = Markup((_PACKAGE / "report/templates/page.js").read_text("utf-8"))
        self.digest = base64.b64encode(hashlib.sha256(self.script.encode()).digest()).decode()

    def link(self, hand: RecordedHand, title: str, step: int = 0, seat: int | None = None) -> str:
        """The address that opens a hand at a step. By default it faces the seat to act then."""
        if seat is None:
            state = hand.start()
            for action in hand.actions[:step]:
                state.play(action)
            seat = state.turn
        replay = stepped(Replay(hand, hand.replay()), seat, face_up=True)
        replay["players"] = _told_apart(hand.players)
        self.hands.append({"name": title, "replay": replay, "start": step})
        self._folders[f"/games/{hand.game.name}/"] = hand.game.spec.browser_table
        return f"#hand-{len(self.hands)}"

    def packed(self) -> str:
        """The hands, and every file that drawing them needs, by its address on the site."""
        games = [folder for folder in self._folders if folder.startswith("/games/")]
        tables = [game + name for game in games for name in ("table.js", "table.css")]
        files: dict[str, str] = {}
        for address in ("/static/js/replay/stepper.js", *_STYLES, *tables):
            self._gather(address, files)
        whole = json.dumps({"files": files, "styles": _STYLES, "hands": self.hands})
        return base64.b64encode(gzip.compress(whole.encode(), mtime=0)).decode()

    def _gather(self, address: str, files: dict[str, str]) -> None:
        """Add a file, after those that it refers to. Each character stands for a byte."""

        def absolute(found: re.Match[bytes]) -> bytes:
            other = posixpath.join(posixpath.dirname(address), found[3].decode())
            self._gather(other := posixpath.normpath(other), files)
            return b'%b"%b"' % (found[1], other.encode())

        if address not in files:
            files[address] = ""  # so that a cycle ends
            content = self._read(address)
            if address.endswith((".js", ".css")):
                content = _REFERENCE.sub(absolute, content)
            del files[address]
            files[address] = content.decode("latin-1")

    def _read(self, address: str) -> bytes:
        for prefix, folder in self._folders.items():
            if folder and address.startswith(prefix):
                file = Path(folder, address.removeprefix(prefix))
                return file.read_bytes() if file.is_file() else b""
        return b""


def _told_apart(names: Sequence[str]) -> list[str]:
    repeats = len(set(names)) < len(names)
    return [f"{name} #{seat}" if repeats else name for seat, name in enumerate(names, 1)]
