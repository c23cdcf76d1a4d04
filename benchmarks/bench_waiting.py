"""How much faster a bot that waits plays with many hands at once, by the clock on the wall."""

import asyncio
import time

from harness import at_least, report

import cardhall

WAIT, AT_ONCE = 0.25, 50


def function(view):
    time.sleep(WAIT)
    return "call"


async def coroutine(view):
    await asyncio.sleep(WAIT)
    return "call"


def moves_a_second(bot, **settings):
    start = time.perf_counter()
    result = cardhall.match("holdem", [bot, "tight"], seed=1, **settings)
    return result.bots[0]._stats.decisions / (time.perf_counter() - start)


def rows():
    cardhall.match("holdem", [lambda view: "call", "tight"], deals=2, concurrency=2)
    for bot in (coroutine, function):
        alone = moves_a_second(bot, deals=4)
        for block, how in ((None, "a default match"), (1, "`--block 1`")):
            ratio = moves_a_second(bot, concurrency=AT_ONCE, block=block) / alone
            work = f"A {bot.__name__} that waits {WAIT} s a move, {AT_ONCE} hands at once, {how}"
            yield at_least(work, ratio, 40, "times one hand's rate")


if __name__ == "__main__":
    report(rows())
