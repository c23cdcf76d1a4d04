"""Step the search by hand for a few simulations, then print both players' trees."""

from cardhall.compat.kariba import Kariba, Simulators

game = Kariba()
game.apply_event(game.random_card_draw())
simulators = Simulators(game)

for _ in range(8):
    while not simulators.game.is_final:
        simulators.apply_event(simulators.random_card_draw())
        simulators.apply_event(simulators.select_action())
        simulators.next_turn()
    simulators.backpropagate(simulators.game.leading_player)
    simulators.reset_game()

for player, tree in simulators.tree_dict.items():
    print(f"The tree of {player}\n\n{tree}\n")
