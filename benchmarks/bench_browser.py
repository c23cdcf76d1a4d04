"""The size of each page's first load, and how soon the calculator answers, in a real Chromium."""

import contextlib
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import at_most, report
from playwright.sync_api import sync_playwright

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from browser import chromium

ANSWERS = 40
PATIENCE_MS = 120_000
DECK = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
BYTES_SO_FAR = """() => ["navigation", "resource"]
    .flatMap((type) => performance.getEntriesByType(type))
    .reduce((sum, entry) => sum + entry.transferSize, 0)"""
# From an edit to the frame that shows its answer.
TIME_AN_EDIT = """async (hands) => {
    const players = document.getElementById("players");
    const boxes = players.querySelectorAll("input");
    hands.forEach((hand, index) => { boxes[index].value = hand; });
    const start = performance.now();
    boxes[0].dispatchEvent(new Event("input"));
    while (players.ariaBusy === "true") await new Promise(requestAnimationFrame);
    if (!document.getElementById("method").textContent.startsWith("Exact")) throw new Error(hands);
    return performance.now() - start;
}"""


@contextlib.contextmanager
def serving():
    command = [sys.executable, "-m", "cardhall", "serve", "--host", "127.0.0.1", "--port", "0"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server,
    ):
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


def first_visit(browser, url, path, ready):
    page = browser.new_page(base_url=url)
    page.goto(path)
    page.locator(ready).first.wait_for(timeout=PATIENCE_MS)
    return page


def rows(browser, url):
    lobby = first_visit(browser, url, "/", "#tables li")
    body = {"game": "holdem", "bots": ["call", "call"], "pace": 1}
    table = lobby.request.post("/api/tables", data=body, timeout=PATIENCE_MS).json()["id"]
    sizes = [lobby.evaluate(BYTES_SO_FAR)]
    lobby.close()
    for path, ready in ((f"/table/{table}?watch", ".poker"), ("/replay", "#example")):
        with contextlib.closing(first_visit(browser, url, path, ready)) as page:
            sizes.append(page.evaluate(BYTES_SO_FAR))
    calculator = first_visit(browser, url, "/calculator", "#players[aria-busy=false]")
    sizes.append(calculator.evaluate(BYTES_SO_FAR))
    yield at_most("Browser: first load of the largest page", max(sizes) / 1000, 250, "kB")

    rng = random.Random(1)
    deals = [rng.sample(DECK, 4) for _ in range(ANSWERS)]
    times = [calculator.evaluate(TIME_AN_EDIT, [a + b, c + d]) for a, b, c, d in deals]
    work = "Browser: heads-up calculator, edit to answer"
    yield at_most(f"{work}, median", statistics.median(times), 200, "ms")
    yield at_most(f"{work}, slowest of {ANSWERS}", max(times), 200, "ms")


if __name__ == "__main__":
    with serving() as url, sync_playwright() as playwright, chromium.launch(playwright) as browser:
        report(rows(browser, url))
