"""Omaha's `best` for two seats: `cardhall train`, without the larger tables that it visits."""

import dataclasses
import sys

import cardhall

TABLES = ({}, {"hi_lo": True}, {}, {}, {"cards": 5, "stack": 60, "betting": "no-limit"}, {})

if __name__ == "__main__":
    game = cardhall.game("omaha")
    type(game).spec = dataclasses.replace(game.spec, trained_options=TABLES)
    cardhall.train(game, minutes=1.25, out=sys.argv[1], seed=1, jobs=1)
    cardhall.train(game, minutes=2.25, out=sys.argv[1], seed=1, jobs=1, resume=True)
