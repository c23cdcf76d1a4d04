"""Choosing a move, and playing a person, with Cardhall's search."""

import numpy as np

from cardhall.bots.loading.entry import Entry
from cardhall.compat.kariba.game import GAME, Event, Kariba, action_event, record_of, view_of
from cardhall.games.kariba import rules
from cardhall.search.ismcts.searcher import MAX_SIMS, Searcher
from cardhall.support.errors import CardhallError, whole_number
from cardhall.terminal import local_game
from cardhall.terminal.progress import progress_bar


def moismcts(root_state: Kariba, n: int = 500) -> Event:
    """The best action after `n` simulations, from what the player to act can see."""
    searcher = Searcher(sims=whole_number("n", n, 1, MAX_SIMS), seed=np.random.randint(2**31 - 1))
    record = record_of(root_state)
    seat = int(record["turn"])
    # Here a hand fills as its turn starts, and in the rules as its turn ends.
    due = rules.cards_due(record, 1 - seat)
    record["hand_sizes"][1 - seat] += due
    record["drawn"] += due
    view = view_of(record, seat)
    if not view.legal:
        cause = "the game is over" if root_state.is_final else "apply random_card_draw() first"
        raise CardhallError(f"moismcts: {root_state.whose_turn} holds no cards; {cause}")
    if root_state.is_final:  # this turn's draw ended the game, so nothing follows the move
        taken = {action: chase["count"] if chase else 0 for action, chase in view.chases.items()}
        return action_event(root_state.whose_turn, max(taken, key=taken.__getitem__))
    with progress_bar("Searching") as progress:
        return action_event(root_state.whose_turn, searcher.search(view, progress=progress).action)


def interactive_game(n: int = 500) -> None:
    """Play one game in the terminal against a search of `n` simulations a move."""
    rival = Entry(f"player1=ismcts:sims={whole_number('n', n, 1, MAX_SIMS)}")
    table = GAME.table(seed=np.random.randint(2**31 - 1))
    local_game.play(table, [rival], name="player0", seed=None, hands=1, hints=False, out=None)


# The original is a module of the same name, which its notebook calls this through.
vars(interactive_game)["interactive_game"] = interactive_game
