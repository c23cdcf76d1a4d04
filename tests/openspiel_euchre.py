"""A hand of ours as OpenSpiel's euchre has it, for the oracle and for the strength match."""

from cardhall import Card


def peer_code(action, upcard):
    verb, _, rest = action.partition(" ")
    if verb in ("order", "trump"):
        return 25 + "cdhs".index(rest or upcard[1])
    return {"pass": 24, "alone": 29, "together": 30}.get(verb) or Card(rest or verb).id - 28


def peer_deal(peer, setup):
    hands, dealer = [hand.split() for hand in setup["hands"]], setup["dealer"]
    state = peer.new_initial_state()
    state.apply_action(dealer)
    for card in [*(hands[(dealer + i) % 4][i // 4] for i in range(20)), setup["upcard"]]:
        state.apply_action(Card(card).id - 28)
    return state
