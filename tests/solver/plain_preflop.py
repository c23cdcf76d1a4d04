"""A chart's values and best responses, slowly, from the manual's account of the model.

It reads only each node's player, actions and strategy. The pots, the blockers and the prizes are
worked out here, in 64 bits.
"""

import functools
import itertools

import numpy as np
from pokerkit import calculate_icm

from cardhall import poker
from cardhall.poker.charts import matchups
from cardhall.poker.ranges.combos import CELL_NAMES


@functools.cache
def deals():
    """The chance of each starting hand, and at [ours, theirs] that of theirs given ours."""
    combos = [[set(cards) for cards in poker.Range(name)] for name in CELL_NAMES]
    free = [[sum(not ours[0] & each for each in theirs) for theirs in combos] for ours in combos]
    return np.array([len(each) for each in combos]) / 1326, np.array(free) / 1225


class PlainTable:
    def __init__(self, chart, stacks, blinds, antes, *, prizes=(), rake=0, rake_cap=np.inf):
        self.chart, self.stacks, self.blinds, self.antes = chart, stacks, blinds, antes
        self.prizes, self.rake, self.rake_cap = prizes, rake, rake_cap
        self.seats, self.model = range(len(stacks)), matchups.model()
        self.behind = [stack - ante for stack, ante in zip(stacks, antes, strict=True)]
        self.premiums = matchups.premiums()
        self.decision = functools.cache(self.decision)

    def value(self, seat, *, best=False):
        bets = list(map(min, self.blinds, self.behind))
        reach = [np.ones(169) for _ in self.seats]
        return self.walk((), seat, best, bets, list(self.seats), reach, None) @ deals()[0]

    def decision(self, path):
        node = self.chart.node(*path)
        if not node.player:
            return None, []
        chances = np.array([hand["strategy"] for hand in node.to_dict()["hands"]]).T
        chances /= chances.sum(axis=0)
        return self.chart.positions.index(node.player), list(
            zip(node.actions, chances, strict=True)
        )

    def walk(self, path, me, best, bets, live, reach, raiser):
        actor, choices = self.decision(path)
        if actor is None:
            return self.ending(me, bets, live, reach, raiser)
        outcomes, weights = [], []
        for action, chances in choices:
            after, ranges = list(bets), list(reach)
            ranges[actor] = reach[actor] * (chances + 1e-30)
            total = {"call": max(*bets, *self.blinds), "allin": np.inf}.get(action, bets[actor])
            total = float(action.split()[1]) if action.startswith("raise") else total
            after[actor] = min(total, self.behind[actor])
            left = [seat for seat in live if (seat, action) != (actor, "fold")]
            last = actor if action[0] in "ra" else raiser
            outcomes.append(self.walk((*path, action), me, best, after, left, ranges, last))
            seen = deals()[1] @ ranges[actor] / (deals()[1] @ reach[actor])
            weights.append(chances if actor == me else seen)
        if actor == me and best:
            return np.max(outcomes, axis=0)
        return np.sum(np.multiply(outcomes, weights), axis=0)

    def worth(self, me, bets, order):
        """With the hands ranked in this order."""
        left = list(bets)
        uncalled = max(bets) - sorted(bets)[-2]
        left[bets.index(max(bets))] -= uncalled
        stacks = [behind - bet for behind, bet in zip(self.behind, left, strict=True)]
        pot, dead = sum(left) + sum(self.antes), sum(self.antes)
        kept = 1 - min(self.rake * pot, self.rake_cap) / pot * (len(order) > 1)
        for winner in order:
            taken = [min(bet, left[winner]) for bet in left]
            stacks[winner] += (sum(taken) + dead) * kept
            left, dead = np.subtract(left, taken), 0
        if not self.prizes:
            return stacks[me] - self.stacks[me]
        return self.icm(stacks)[me]

    def icm(self, stacks):
        alive = [seat for seat in self.seats if stacks[seat] > 1e-6]
        out = sorted(set(self.seats) - set(alive), key=lambda seat: -self.stacks[seat])
        shares = calculate_icm(self.prizes[: len(alive)], [stacks[seat] for seat in alive])
        later = [*self.prizes[len(alive) :], *[0] * len(out)]
        return dict(zip(alive + out, [*shares, *later], strict=False))

    def against(self, table, reach):
        return (deals()[1] * table) @ reach / (deals()[1] @ reach)

    def ending(self, me, bets, live, reach, raiser):
        orders = list(itertools.permutations(live))
        equities = {seat: self.against(matchups.preflop_equities(), reach[seat]) for seat in live}
        if me not in live:
            chances, worths = [], []
            for winner in live:
                odds = 0
                for rival in set(live) - {winner}:
                    weights = deals()[0] * reach[winner] * (deals()[1] @ reach[rival])
                    odds += 1 / np.average(equities[rival], weights=weights) - 1
                chances.append(1 / (1 + odds))
                won = [self.worth(me, bets, order) for order in orders if order[0] == winner]
                worths.append(np.mean(won))
            return np.full(169, np.average(worths, weights=chances))

        def beats(seats):
            if not seats:
                return np.ones(169)
            apart = np.prod([equities[seat] for seat in seats], axis=0)
            race = 1 / (1 + sum(1 / equities[seat] - 1 for seat in seats))
            return apart + np.array(self.model["overlap"]) * (race - apart)

        rivals = sorted(set(live) - {me}, key=lambda seat: (-bets[seat], seat))
        values, worths = np.zeros(169), []
        for count in range(len(live)):
            fitting = [
                order
                for order in orders
                if [order.index(seat) < order.index(me) for seat in (*rivals, me)][: count + 1]
                == [False] * count + [count < len(rivals)]
            ]
            worths.append(np.mean([self.worth(me, bets, order) for order in fitting]))
            more = beats(rivals[: count + 1]) if count < len(rivals) else 0
            values += (beats(rivals[:count]) - more) * worths[-1]
        after_flop = [1, 0] if len(self.seats) == 2 else [*self.seats[-2:], *self.seats[:-2]]
        for rival in rivals:
            behind = min(self.behind[me], self.behind[rival]) - max(bets)
            depth, model = max(behind, 0) / (sum(bets) + sum(self.antes)), self.model
            by_seats = model["position"] * np.sign(after_flop.index(me) - after_flop.index(rival))
            by_seats += model["initiative"] * ((raiser == me) - (raiser == rival))
            premium = by_seats * depth / (depth + model["seats_half"])
            by_hands = self.against(self.premiums, reach[rival])
            premium += by_hands * depth / (depth + model["hands_half"])
            values += premium * (worths[-1] - worths[0]) * 2 / (len(live) * len(rivals))
        return values
