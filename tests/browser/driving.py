"""Using the site as a person does. Live tables shuffle afresh, so nothing here assumes a deal."""

import os
import re

# Generous, as a first table or search waits for the compiler. Passing tests never wait it out.
PATIENCE_MS = int(os.environ.get("BROWSER_PATIENCE_MS", 240_000))
PHONE = {"width": 360, "height": 740}
UPRIGHT, SIDEWAYS = {"width": 360, "height": 640}, {"width": 640, "height": 360}
MOVE_OR_END = "#stage :is([data-action], .pick):enabled, #status.over"


def expect(target):
    from playwright.sync_api import expect

    return expect(target)


class Visitors:
    """Each has a browser profile of its own."""

    def __init__(self, browser, url):
        self._browser, self._url = browser, url
        self._contexts, self._errors, self._allowed = [], [], []

    def new(self, **options):
        options = {"base_url": self._url, "reduced_motion": "reduce", **options}
        context = self._browser.new_context(**options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", self._note)
        context.on("weberror", lambda thrown: self._errors.append(str(thrown.error)))
        self._contexts.append(context)
        return context.new_page()

    def _note(self, message):
        if message.type in ("error", "warning"):
            self._errors.append(message.text)

    def allow(self, pattern):
        """Chromium logs every refused request, however well the page handles it."""
        self._allowed.append(pattern)

    def close(self):
        errors = [e for e in self._errors if not any(re.search(p, e) for p in self._allowed)]
        for context in self._contexts:
            context.close()
        return errors


def new_table(http, game, bots, **settings):
    body = {"game": game, "bots": bots, "clock": 3600, **settings}
    return http.post("/api/tables", json=body).raise_for_status().json()["id"]


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))


def sit(page, table, name="Ada"):
    page.goto(f"/table/{table}")
    page.get_by_label("Your name").fill(name)
    button(page, "Take a seat").click()


def my_turn(page):
    """Wait for a turn, and for no result to be read. False if the table ends instead."""
    while True:
        page.locator(f"{MOVE_OR_END}, #proceed:visible").first.wait_for()
        if page.locator(MOVE_OR_END).count():
            break
        page.locator("#proceed").dispatch_event("click")
    return not page.locator("#status.over").count()


def call(page):
    page.locator("[data-action=call], [data-action=check]").click()


def first_move(page):
    page.locator("#stage [data-action]:enabled").first.click()


def play_out(page, move):
    """Make every move until the table ends, and return how many that was."""
    moves = 0
    while my_turn(page):
        move(page)
        moves += 1
    return moves


def cards(locator):
    """The names of the face-up cards within an element."""
    return locator.locator("[data-card]").evaluate_all("all => all.map(c => c.dataset.card)")


def seat_of(page, name):
    return page.locator("#stage").get_by_role("group", name=name, exact=True)


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def choices_on_screen(page):
    """Whether every control of a turn is whole on the screen, with nothing over its middle."""
    return page.evaluate("""() => {
        const choices = [...document.querySelectorAll("#stage :is(button, input):enabled")];
        return scrollY === 0 && choices.length > 0 && choices.every((choice) => {
            const { left, top, right, bottom } = choice.getBoundingClientRect();
            const inside = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
            const middle = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
            return inside && choice.contains(middle);
        });
    }""")


def clashes(page):
    """The parts of a table that lie off the screen, or over another seat's or the middle's."""
    return page.evaluate("""() => {
        const selector = ".card, .plate, .bet, .note, .tag, .sign, .pot, .side-pots span, .bank";
        const parts = [...document.querySelectorAll(`#stage :is(${selector})`)]
            .map((part) => ({ part, box: part.getBoundingClientRect() }))
            .filter(({ box }) => box.width);
        const owner = (part) => part.closest(".seat, .player, .middle, .waterhole") ?? part;
        const name = (part) => [owner(part), part].map((each) => each.classList.value).join(": ");
        const shared = (a, b, low, high) => Math.min(a[high], b[high]) - Math.max(a[low], b[low]);
        return parts.flatMap(({ part, box }, index) => {
            const { left, top, right, bottom } = box;
            const outside = left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
            const under = parts.slice(index + 1).filter((other) => {
                const across = shared(box, other.box, "left", "right");
                const down = shared(box, other.box, "top", "bottom");
                const apart = owner(part) !== owner(other.part) || other.part.matches(".bet");
                return apart && across > 2 && down > 2;
            });
            return [...(outside ? ["the edge"] : []), ...under.map((other) => name(other.part))]
                .map((what) => `${name(part)} meets ${what}`);
        });
    }""")


def show_position(page, state, seat):
    """Draw a position that a shuffle seldom gives. The page's title becomes the action played."""
    script = """async (view) => {
        const { onlyGameModule } = await import("/static/js/games/index.js");
        const { draw } = await onlyGameModule(view.game);
        const play = view.legal.length ? (action) => { document.title = action; } : undefined;
        const scene = { view, names: [..."abcdefghij"], fresh: [], play };
        document.getElementById("stage").replaceChildren(...draw(scene));
    }"""
    page.evaluate(script, state if isinstance(state, dict) else state.view(seat).to_dict())


def swipe(page, target, *, across=0, down=0, at=0.5, steps=8):
    """Drag a finger from a share `at` of an element's width. With no steps, that is a tap."""
    target.scroll_into_view_if_needed()
    box, session = target.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + at * box["width"], box["y"] + box["height"] / 2
    for step, kind in enumerate(["touchStart", *["touchMove"] * steps]):
        share = step / max(steps, 1)
        point = {"x": x + across * share, "y": y + down * share}
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    if steps:  # a finger that lifts while moving flings, and the next tap only stops the fling
        page.wait_for_timeout(250)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
