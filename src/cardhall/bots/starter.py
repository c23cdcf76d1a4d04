"""The small working bot that `cardhall new` writes."""

import textwrap

from cardhall.core.game import Game


def starter(game: Game) -> tuple[str, str]:
    """A bot's source, and a built-in bot to try it against."""
    body, rival = game.spec.starter, game.spec.starter_rival
    fields = ", ".join(game.view_type(game, None, b"").field_names())
    about = f"The view has hand, legal, events, seat, {fields}. Try print(view) to see one."
    return f'"""A bot for {game.name}.\n\n{textwrap.fill(about, 96)}\n"""\n\n{body}', rival
