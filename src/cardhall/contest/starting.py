"""Making a contest's folder, and the starter kit that is handed out."""

import dataclasses
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from cardhall.arena.storage.run_folder import write_handouts
from cardhall.bots.starter import starter
from cardhall.contest.folder import COMMAND_FILE, ContestFolder
from cardhall.contest.intake.uploads import MAX_ENTRY_BYTES, MAX_ENTRY_FILES
from cardhall.contest.ladder.field import anchored, house_bots
from cardhall.contest.settings import FILE_NAME, checked, settings_text
from cardhall.core.options import as_typed
from cardhall.support.errors import CardhallError, printable
from cardhall.support.files import explaining, write_atomically

KIT = "starter-kit"
_HEADING = """\
The settings of a Cardhall contest. A change to the game or to a limit replays every meeting.
After an edit, `cardhall contest check` brings the starter kit up to date."""
_KIT_HEADING = "A copy of the contest's settings, for `cardhall contest check`."
_RULES = """\
# {title}

Write a bot that plays {game}. Start from `bot.py`: its function `act(view)` gets what your seat can
see, and returns an action. `view.legal` lists the actions on offer.

## Try it

In this folder, with Cardhall installed:

    cardhall contest check . bot.py

That plays your bot as the contest will, under the same limits, and shows each fault. Give it the
folder or the zip that you will hand in, if you have more than one file. The sandbox needs Linux;
elsewhere, add `--no-sandbox`. To see how good your bot is:

    cardhall match {game_word} bot.py {rival}{flags}

## Hand in

One `.py` file, or a zip with `bot.py` and whatever it needs: at most {megabytes} MB and
{files:,} files. For another language, add a file `{command_file}` with the line that starts your
program, such as `node bot.js`. It must speak Cardhall's bot protocol, and nothing is compiled for
you. A new submission replaces your last.

## Rules

- The game is {game}{options}.
- You meet every other bot for {deals:,} deals, each played from every seat. Your result is your
  mean over your opponents. No deal is used twice, and a final plays everyone again{final_deals}.
- A move may take {clock:g} s.{time_bank} Your bot may hold {memory:,} MB.
- After an error, an illegal action or a timeout, a safe action is played for you. A bot that does
  not start, or that times out or dies more than {restarts} times in one meeting, forfeits until you
  hand in another.
- Your bot starts afresh every {block:,} deals and for each seat, and remembers nothing from before.
  If it does better when it meets a deal again, only the deals that were new to it are scored.
- It can read its own files and the installed libraries. It has no network.
"""


def new(
    folder: str | Path,
    *,
    game: str = "holdem",
    options: Mapping[str, Any] | None = None,
    title: str | None = None,
    deals: int | None = None,
    clock: float | None = None,
    time_bank: float | None = None,
    memory: int | None = None,
    house: Sequence[str] = (),
    pseudonyms: bool = False,
) -> Path:
    """Make a contest's folder, with its settings in contest.toml and a starter kit to hand out.

    >>> sorted(path.name for path in (new("cup", game="kuhn") / "starter-kit").iterdir())
    ['RULES.md', 'bot.py', 'contest.toml']
    """
    path = Path(folder)
    if (path / FILE_NAME).exists():
        raise CardhallError(f"{printable(str(path))} holds a contest already")
    given = {"game": game, "options": options, "title": title or path.resolve().name}
    limits = {"deals": deals, "clock": clock, "time_bank": time_bank, "memory": memory}
    settings = checked({**given, **limits, "house": house, "pseudonyms": pseudonyms})
    settings = dataclasses.replace(
        settings, house=tuple(anchored(s, Path()) for s in settings.house)
    )
    chosen = settings.make_game(Path())
    house_bots(settings, chosen, path)
    with explaining("write", path):
        (path / KIT).mkdir(parents=True, exist_ok=True)
        if game.lower().endswith(".py"):
            write_atomically(path / Path(game).name, Path(game).read_bytes())
            settings = dataclasses.replace(settings, game=Path(game).name)
    if not (path / KIT / "bot.py").exists():
        write_atomically(path / KIT / "bot.py", starter(chosen)[0])
    write_atomically(path / FILE_NAME, settings_text(settings, chosen, _HEADING))
    contest = ContestFolder(path)
    contest.secret()
    refresh_kit(contest)
    return path


def refresh_kit(contest: ContestFolder) -> None:
    """Keep the kit's rules and limits the same as the contest's. Its bot is the organiser's."""
    settings, game, kit = contest.settings, contest.game, contest.path / KIT
    if not kit.is_dir():
        return
    if settings.game.lower().endswith(".py"):
        with explaining("write", kit):
            shutil.copy(contest.path / settings.game, kit)
    no_rule: dict[str, Any] = {key: None for key in vars(settings) if key.startswith("grade_")}
    public = dataclasses.replace(settings, house=(), game=Path(settings.game).name, **no_rule)
    typed = {name: as_typed(value) for name, value in game.options.items()}
    changed = [name for name in typed if game.options[name] != game.accepts[name].default]
    bank = (
        f" All your moves in a block of deals may take {settings.time_bank:g} s."
        if settings.time_bank
        else ""
    )
    rules = _RULES.format_map(
        vars(settings)
        | {
            "game": game.name,
            "block": settings.block_size,
            "game_word": public.game,
            "rival": game.spec.starter_rival,
            "flags": "".join(f" -o {name}={typed[name]}" for name in changed),
            "options": "".join(f", {name} {value}" for name, value in typed.items()),
            "time_bank": bank,
            "final_deals": f", for {settings.final_deals:,} deals" if settings.final_deals else "",
            "megabytes": MAX_ENTRY_BYTES // 10**6,
            "files": MAX_ENTRY_FILES,
            "command_file": COMMAND_FILE,
        }
    )
    files = {"RULES.md": rules, FILE_NAME: settings_text(public, game, _KIT_HEADING)}
    write_handouts(kit, files, "run `cardhall contest check`")
