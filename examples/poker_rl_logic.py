"""Join poker_rl_server.py with logic of your own: python examples/poker_rl_logic.py [PORT]

The same file is an ordinary bot: cardhall match holdem examples/poker_rl_logic.py call
"""

import sys

from cardhall.compat.poker_rl import DummyAgent, as_bot, rank_hand


def logic(game_state):
    """Raise when few unknown hands would be as good as ours; give up a bad one to a big bet."""
    rank, _ = rank_hand(game_state["player_hand"] + game_state["community_cards"])
    best_first = list(game_state["probabilities"].values())
    as_good = sum(best_first[: 11 - rank])
    chips = game_state["chips"][str(game_state["current_player"])]
    if as_good < 0.3:
        return 2, min(game_state["pot"] // 2, chips)
    if rank == 1 and game_state["current_bet"] > 4:
        return 3, 0
    return 1, 0


bot = as_bot(logic)

if __name__ == "__main__":
    agent = DummyAgent(logic=logic, port=int(sys.argv[1]) if len(sys.argv) > 1 else 5555)
    agent.play_game()
    agent.close_connection()
