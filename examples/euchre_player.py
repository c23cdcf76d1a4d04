"""A EuchrePy player of your own, in a logged game with Cardhall's `best` as its partner.

python examples/euchre_player.py [LOG]
cardhall replay euchre.log
cardhall match euchre examples/euchre_player.py basic
"""

import sys

from cardhall.compat import euchre


class CountingPlayer(euchre.Player):
    """Bids on three trumps, and always plays its highest card."""

    def trumps(self, suit):
        return sum(card.getSuit(suit) == suit for card in self.hand)

    def topCardMsg(self, top_card):
        self.top_card = top_card

    def orderUp(self):
        return self.trumps(self.top_card.suit) >= 3

    def orderTrump(self):
        return self.trumps(self.callTrump(self.top_card.suit)) >= 3

    def callTrump(self, up_suit):
        return max((suit for suit in "CSHD" if suit != up_suit), key=self.trumps)

    def goAlone(self):
        return False

    def discardCard(self, top_card):
        card = min(self.hand, key=lambda card: card.value(card.suit, top_card.suit))
        self.hand.remove(card)
        self.hand.append(top_card)
        return card

    def playCard(self, leader, cards_played, trump):
        choices = self.hand
        if leader is not self:
            led = cards_played[leader][-1].getSuit(trump)
            choices = [card for card in self.hand if card.getSuit(trump) == led] or self.hand
        card = max(choices, key=lambda card: card.value(card.suit, trump))
        self.hand.remove(card)
        return card


bot = euchre.as_bot(CountingPlayer)  # with this line, the file is a bot for any Cardhall command

if __name__ == "__main__":
    ours = euchre.Team(CountingPlayer("Counter"), euchre.as_player("best"))
    theirs = euchre.Team(euchre.players.BasicAIPlayer("AI1"), euchre.players.BasicAIPlayer("AI2"))
    game = euchre.StandardGame(ours, theirs, log_file=sys.argv[1] if sys.argv[1:] else "euchre.log")
    game.play()
    winners = " and ".join(player.name for player in game.getWinner().players)
    print(f"{ours.points} to {theirs.points}. Won by {winners}.")
