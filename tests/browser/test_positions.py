"""What the tables say and show in chosen positions, on a desktop and on phones."""

import random
import re

import pytest

import cardhall
from browser.driving import (
    SIDEWAYS,
    UPRIGHT,
    button,
    choices_on_screen,
    clashes,
    expect,
    my_turn,
    new_table,
    seat_of,
    show_position,
    sit,
)

PHONES = [UPRIGHT, {"width": 390, "height": 720}, SIDEWAYS, {"width": 844, "height": 390}]


def played(state, *actions):
    for action in actions:
        state.play(action)
    return state


def all_in(hands, board, stack=20, name="holdem", **options):
    game = cardhall.game(name, seats=len(hands), stack=stack, betting="no-limit", **options)
    state = game.deal(hands=hands, board=board)
    while not state.over:
        state.play("allin" if state.view(state.turn).min_raise else "call")
    return state


def test_a_result_says_why(page):
    page.goto("/replay")
    for state, lines in [
        (
            all_in(["Ks8h", "Qs4d"], "9c7s5h5s3c"),
            ["a wins 40 with a pair of fives, with a king. The king kicker beats the queen."],
        ),
        (
            all_in(["AsQh", "AdJh"], "AcKd7s4h2c"),
            ["a wins 40 with a pair of aces, with a king. The queen kicker beats the jack."],
        ),
        (all_in(["AcKd", "3c2d"], "5h6s7c8d9h"), ["a and b split 40 with a straight, nine high."]),
        (
            all_in(["AsAh", "KsQh", "KdQc"], "Kc9d7s4h2c", [50, 100, 100]),
            [
                "a wins the main pot of 150 with a pair of aces, with a king.",
                "b and c split the side pot of 100 with a pair of kings, with a queen.",
            ],
        ),
        (
            all_in(["KsKhQdJc", "Ac2d9h9c"], "Kd7s4h3cTd", name="omaha", hi_lo=True),
            [
                "a wins the high half, 20, with three kings, with a ten.",
                "b wins the low half, 20, with a low of 7-4-3-2-A.",
            ],
        ),
        (played(cardhall.game("holdem").deal(), "fold"), ["a wins 2: everyone else folded."]),
    ]:
        show_position(page, state, None)
        assert page.locator(".outcome p").all_inner_texts() == lines

    # The page names a side pot's winner only where its own ranking accounts for the payoffs.
    rng = random.Random(1)
    deck = [rank + suit for rank in "A2345TJQK" for suit in "cdhs"]  # for many strong hands
    views = []
    for cards in (rng.sample(deck, 13) for _ in range(300)):
        hands = ["".join(cards[n : n + 2]) for n in range(0, 8, 2)]
        state = all_in(hands, "".join(cards[8:]), [7, 12, 23, 23])
        views.append(state.view(None).to_dict())
    script = """async (views) => {
        const { outcome } = await import("/static/poker/outcome.js");
        return views.map((view) => outcome({ view, names: [..."abcd"] }).textContent);
    }"""
    for words in page.evaluate(script, views):
        assert "the main pot of 28" in words and "side pot 2 of 22" in words


def test_labels_say_what_is_so_now(page):
    page.goto("/replay")
    show_position(page, cardhall.game("holdem").deal(), 1)
    raising = page.locator("[data-action=raise]")
    page.get_by_role("spinbutton").fill("3")
    expect(raising).to_have_text("At least 4")
    expect(raising).to_be_disabled()
    page.get_by_role("spinbutton").fill("500")
    button(page, "All-in 200").click()
    assert page.title() == "raise 200"

    euchre = cardhall.game("euchre").deal()
    for passes in (1, 2, 3, 0, 1):
        show_position(page, played(euchre, "pass"), 0)
        assert page.locator(".tag.pass").count() == passes

    lone = cardhall.game("euchre").deal(hands=["Jh Jd Ah Kh Qh"], upcard="9h")
    played(lone, "order", "discard 9h", "alone")
    while not lone.over:
        lone.play(lone.view(lone.turn).legal[0])
    show_position(page, lone, 1)
    expect(page.locator(".outcome")).to_have_text("a takes every trick alone: 4 points.")

    # A user's game, whose fields are all that there is to draw.
    view = cardhall.game("kuhn").deal().view(0).to_dict()
    fields = {"turned": [True, False, True], "spent": [[True, False], [False, False]], "open": True}
    show_position(page, view | fields, 0)
    expect(page.locator("#stage")).not_to_contain_text(re.compile("true|false"))
    expect(page.locator(".facts .flag.on")).to_have_text(["1", "3"])


def test_kariba_tells_the_opponents_chase_on_your_turn(page):
    page.goto("/replay")
    hands = ["mouse"] * 2 + ["rhino"] * 3 + ["zebra"] * 5
    rest = [animal for animal in cardhall.game("kariba").deal().view(0).animals for _ in range(8)]
    for card in hands:
        rest.remove(card)
    state = played(cardhall.game("kariba").deal(deck=hands + rest), "2 mouse", "3 zebra")
    show_position(page, state, 0)
    expect(page.locator(".outcome")).to_have_text("b plays 3 zebras and chases away 2 mice.")
    expect(page.locator(".bank.fled")).to_contain_text("mouse−2")
    expect(seat_of(page, "a").get_by_role("button")).to_have_count(5)


def crowded_turns(game):
    """The turns with the most to choose from."""
    if game == "holdem":
        states = [cardhall.game(game, seats=seats).deal() for seats in (2, 6, 8, 10)]
        return [played(each, "raise 100", *["call"] * (each.game.seats - 2)) for each in states]
    if game == "kariba":
        states = [cardhall.game(game, seats=seats).deal(seed=1) for seats in (2, 4)]
        return [played(state, state.view(0).legal[0]) for state in states]
    bids = (["pass"] * 4, ["order"], ["order", "discard 9c"])
    setup = {"hands": ["", "", "", "9c Tc Jc Qc Kc"], "upcard": "Ah"}
    return [played(cardhall.game(game).deal(**setup), *actions) for actions in bids]


@pytest.mark.parametrize("game", ["holdem", "euchre", "kariba"])
def test_on_a_phone_every_choice_is_on_screen(visitors, http, game):
    page = visitors.new(viewport=PHONES[0], has_touch=True)
    others = {"holdem": ["call"], "euchre": ["random"] * 3, "kariba": ["random"]}[game]
    sit(page, new_table(http, game, [None, *others]))
    assert my_turn(page)
    for size in PHONES:
        page.set_viewport_size(size)
        assert choices_on_screen(page)
        for state in crowded_turns(game):
            show_position(page, state, state.turn)
            assert choices_on_screen(page), (size, state.view(state.turn).legal)
            assert clashes(page) == [], size


def test_on_a_phone_a_showdown_with_many_side_pots_covers_nothing(visitors, http):
    page = visitors.new(has_touch=True)
    sit(page, new_table(http, "holdem", [None, "call"]))
    assert my_turn(page)
    tables = [("holdem", seats, {}) for seats in range(2, 11)]
    tables += [("omaha", 10, {"hi_lo": True}), ("omaha", 7, {"hi_lo": True, "cards": 6})]
    for game, seats, options in tables:
        stacks = [1100 + 130 * seat for seat in range(seats)]
        chosen = cardhall.game(game, seats=seats, stack=stacks, betting="no-limit", **options)
        state = chosen.deal(seed=seats)
        while not state.over:
            state.play("allin" if state.view(state.turn).min_raise else "call")
        show_position(page, state, 0)
        for size in (UPRIGHT, SIDEWAYS):
            page.set_viewport_size(size)
            assert clashes(page) == [], (seats, size)
            expect(page.locator(".outcome")).to_be_in_viewport(ratio=0.99)
