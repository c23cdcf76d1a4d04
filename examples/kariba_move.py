"""A Kariba move from `moismcts`, as a program written for kariba_moismcts would ask for it."""

from cardhall.compat.kariba import Kariba, moismcts

game = Kariba()
game.apply_event(game.random_card_draw())
print(game)

action = moismcts(game, n=500)
print("\nbest action:", action)
game.apply_event(action)
game.next_turn()
print(f"\n{game}")
