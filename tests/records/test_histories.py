"""Sites' histories: each kind of hand with its right result, and real files."""

import itertools
import json
import operator
import os
import random
import re
import tomllib
import warnings
from collections import Counter

import pytest
from site_texts import TEXTS, damaged, results
from stars_writer import stars_text
from support import needs, real_hands

import cardhall
from cardhall import CardhallError
from cardhall.poker_histories.phh.write import write_phh
from cardhall.poker_histories.sites.notation import read_amount
from cardhall.records.hand import BadHand, Cause
from cardhall.records.reading import read_hands, read_text
from cardhall.records.replay import replay

CONTROL = {"alder": 17.5, "birchy": -0.5, "cedar9": -17}
IPOKER = {"hazel": 1.5, "iris77": -0.5, "juniper": -1}
OTHERS = {"vetch": 1.5, "willow": -0.5, "yarrow": -1}
RIGHT = {
    "control.txt": CONTROL,
    "control.xml": IPOKER,
    "rake.txt": CONTROL | {"alder": 15.95},
    "cash-out.txt": {"alder": 2.7, "birchy": -0.5, "cedar9": 40.5},
    "posts-dropped.txt": {"dunlin": 3, "egret_2": -0.5, "finchy": -1, "godwit": -1.5},
    "posts-dropped-2.txt": {"kestrel": -10, "linnet": -60, "merlin4": 70},
    "loser-mucks.txt": CONTROL,
    "short-blind.txt": {"nettle": 330, "orris": -200, "parsley": -130},
    "all-in-seat-folds.txt": {"nettle": 300, "orris": -100, "parsley": -200},
    "raise-over-all-in.txt": {"nettle": -3000, "orris": 3200, "parsley": -200},
    "run-twice.txt": {"alder": 0.25, "birchy": -0.5, "cedar9": 0.25},
    "holdem-called-not-holdem.txt": {"dunlin": 45, "egret_2": -15, "finchy": -30},
    "ipoker-layout.xml": IPOKER,
    "ipoker-layout-2.xml": IPOKER | {"kelp": 0, "lovage": 0},
    "party-spellings.txt": {"dunlin": 1.5, "egret_2": -0.5, "finchy": -1},
    "text-before-first-hand.txt": {"alder": -40, "birchy": -0.5, "cedar9": 40.5},
    "pasted-text.txt": CONTROL,
    "other-sites.gg.txt": CONTROL,
    **{f"other-sites.{site}": OTHERS for site in ("888.txt", "winamax.txt", "wpn.txt", "ohh")},
    **{
        name: {"Ann": 3.2, "Bo B": -0.5, "Hero": -3}
        for name in ("absolute.txt", "full-tilt.txt", "ipoker.xml", "ongame.txt", "partypoker.txt")
    },
}


def edited(name, *changes):
    text = TEXTS[name]
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.mark.parametrize("name", RIGHT)
def test_each_kind_of_hand_gives_its_result(name):
    (hand,) = read_text(TEXTS[name])
    assert results(hand) == RIGHT[name]
    assert hand.game.replay(hand.setup, hand.actions).events == hand.replay().events


def test_rake_stacks_and_the_cards_that_are_known():
    found = replay(next(read_text(TEXTS["rake.txt"]))).to_dict()
    assert (found["rake"], found["finishing_stacks"]) == (1.55, [99.5, 83, 115.95])
    (hand,) = read_text(TEXTS["loser-mucks.txt"])
    assert [hand.knows_cards(seat) for seat in range(3)] == [False, True, True]
    assert hand.setup["hands"][1] == "9h8c" and hand.notes["hero"] == "alder"


GG_WIN, GG_POT = "alder collected $34.5 from pot", "Total pot $34.50 | Rake $0 | Jackpot $0"
RERAISE = '"player_id": 2, "action": "Fold", "amount": 0'
ODD_HANDS = {
    "a straddle": (
        edited(
            "control.txt",
            *("*** HOLE", "alder: posts straddle $2\n*** HOLE"),
            *("alder: raises $2 to $3\nbirchy: folds\n", "birchy: folds\n"),
            *("cedar9: calls $2\n", "cedar9: calls $1\nalder: checks\n"),
            *("$34.50", "$32.50"),
        ),
        {"alder": 16.5, "birchy": -0.5, "cedar9": -16},
    ),
    "both blinds posted on return": (
        edited(
            "control.txt",
            *("*** HOLE", "alder: posts small & big blinds $1.50\n*** HOLE", "$34.50", "$35"),
        ),
        CONTROL,
    ),
    "a cap": (
        edited(
            "cash-out.txt",
            *("alder ($40", "alder ($90", "and is all-in", "and has reached the $40 cap"),
            *("alder cashed out the hand for $42.70 | Cash Out Fee $0.87\n", ""),
        ),
        {"alder": -40, "birchy": -0.5, "cedar9": 40.5},
    ),
    "the winner has cashed out": (
        edited("cash-out.txt", "cedar9 collected $80.50 from pot\nalder", "cedar9"),
        {"alder": -40, "birchy": -0.5, "cedar9": 2.7},
    ),
    "GGPoker's fees and cash-out": (
        edited(
            "other-sites.gg.txt",
            *(GG_WIN, "alder: Pays Cashout Risk ($3)\nalder collected $32 from pot"),
            *(GG_POT, "Total pot $34.50 | Rake $1.5 | Jackpot $1"),
        ),
        CONTROL | {"alder": 12},
    ),
    "a bonus in the pot": (
        edited(
            "other-sites.gg.txt",
            *("*** HOLE", "Cash Drop to Pot : total $5\n*** HOLE", "$34.5", "$39.5"),
        ),
        CONTROL | {"alder": 22.5},
    ),
    "a player who sits out, and one card shown": (
        edited(
            "control.txt",
            *("birchy: posts", "Seat 5: dozy ($9 in chips) is sitting out\nbirchy: posts"),
            *("birchy: folds", "birchy: folds [2d]"),
        ),
        CONTROL,
    ),
    "a fold ahead of its turn": (
        edited(
            "control.txt",
            *("alder: raises $2 to $3\nbirchy: folds", "birchy: folds\nalder: raises $2 to $3"),
        ),
        CONTROL,
    ),
    "a player who leaves without folding": (
        edited("party-spellings.txt", "egret_2 folds", "egret_2 has left the table."),
        RIGHT["party-spellings.txt"],
    ),
    "blinds that are not written out": (
        re.sub(".*posts.*\n", "", TEXTS["holdem-called-not-holdem.txt"]),
        RIGHT["holdem-called-not-holdem.txt"],
    ),
    "names that look like moves, and chat": (
        edited(
            "control.txt",
            *("birchy", "alder: folds", "cedar9", "(9) $5"),
            *("*** TURN", 'alder said, "alder: bets $9"\n*** TURN'),
        ),
        {"alder": 17.5, "alder: folds": -0.5, "(9) $5": -17},
    ),
    "European numbers": (
        edited(
            "other-sites.888.txt",
            *("$0.50", "0,50 €", "$2.50", "2,50\xa0€", "$100", "1\xa0100 €", "$", ""),
        ),
        OTHERS,
    ),
    "capital letters": (TEXTS["control.txt"].upper(), {n.upper(): CONTROL[n] for n in CONTROL}),
    "pasted from a web page": (
        TEXTS["other-sites.winamax.txt"].replace(" - ", " – ").replace(" ", "\xa0"),
        OTHERS,
    ),
    "a blank line after each": (TEXTS["control.txt"].replace("\n", " \n\n"), CONTROL),
    "XML on one line": (TEXTS["control.xml"].replace("\n", ""), IPOKER),
    "indented JSON": (json.dumps(json.loads(TEXTS["other-sites.ohh"]), indent=2), OTHERS),
    **{
        f"a JSON raise written as {amount}": (
            edited(
                "other-sites.ohh",
                RERAISE,
                f'"player_id": 2, "action": "Raise", "amount": {amount}}}, '
                '{"player_id": 0, "action": "Raise", "amount": ' + str(again) + "}, {" + RERAISE,
                *("2.5", "18.5"),
            ),
            {"vetch": 9.5, "willow": -0.5, "yarrow": -9},
        )
        for amount, again in ((8, 27), (9, 30))
    },
}


@pytest.mark.parametrize("kind", ODD_HANDS)
def test_less_usual_hands(kind):
    text, right = ODD_HANDS[kind]
    (hand,) = read_text(text)
    assert results(hand) == right, hand


@pytest.mark.parametrize(
    ("name", "changes", "cause", "words"),
    [
        ("winner-not-checked.txt", (), "wrong", "'cedar9' is paid 34.50"),
        ("ipoker-other-game.xml", ("Omaha", "7 Card Stud"), "of another game", "Stud"),
        ("control.txt", ("Hold'em", "Split Omaha"), "of another game", "Split Omaha"),
        ("other-sites.ohh", ("Holdem", "Stud"), "of another game", "Stud"),
        ("control.txt", ("*** TURN", "alder: tips $1\n*** TURN"), "not understood", "tips $1"),
        ("control.txt", ("*** TURN", "Jackpot: $1\n*** TURN"), "not understood", "Jackpot"),
        ("partypoker.txt", ("11.20 USD", "11.20 USD\nAnn gets $5"), "not understood", "gets $5"),
        ("control.xml", ('type="0"', 'type="99"'), "not understood", "'99'"),
        ("control.txt", ("*** HOLE", "Hand cancelled\n*** HOLE"), "cancelled", "cancelled"),
        ("control.txt", ("calls $4", "calls $3"), "wrong", "cannot call with 3"),
        ("control.txt", ("$2 to $3", "$2 to $300"), "wrong", "cannot add 300"),
        ("rake.txt", ("Rake $1.55", "Rake $1"), "wrong", "with a rake of 1"),
        ("loser-mucks.txt", ("won ($34.50)", "won ($30)"), "wrong", "the summary gives 30"),
        ("control.txt", ("Board [Qs", "Board [Js"), "wrong", "the summary gives another"),
        ("control.txt", ("[9h 8c]", "[9h Qs]"), "wrong", "Qs appears twice"),
        ("run-twice.txt", ("Js 7d 3h", "As 7d 3h"), "wrong", "is paid 40.25"),
        ("other-sites.888.txt", ("$2.50", "$1.50"), "wrong", "collect 1.50 from a pot of 2.50"),
        ("holdem-called-not-holdem.txt", ("135", "130"), "wrong", "collect 130"),
        ("posts-dropped-2.txt", ("net: -60", "net: -50"), "wrong", "a result of -50"),
        ("cash-out.txt", ("$42.70", "$427"), "wrong", "cannot be paid 427"),
        ("control.xml", ('bet="€1"', 'bet="€2"'), "wrong", "bets of 2"),
        ("control.xml", ("</game>\n</session>", ""), "cut short", "</game>"),
    ],
)
def test_a_refusal_names_its_cause(name, changes, cause, words):
    (hand,) = read_text(edited(name, *changes))
    assert hand.cause == cause and words in hand.problem, hand


def test_a_winner_whose_cards_are_not_given_is_not_verified():
    text = edited("control.txt", "Dealt to alder [Ac Qd]\n", "", "alder: shows [Ac Qd]", "")
    played = replay(next(read_text(text)))
    assert played.problem is None and played.payoffs is None


@pytest.mark.parametrize("name", RIGHT)
def test_a_hand_cut_anywhere_costs_no_other_and_is_never_misread(name):
    text = TEXTS[name]
    for end in range(0, len(text), 7):
        *cut, whole = read_text(f"{text[:end]}\n\nMy notes: lost $50 on 3 May\n{text}\nup 20%")
        assert results(whole) == RIGHT[name]
        last_amount_is_cut = text[: end + 1].rstrip(".")[-1:].isdigit()  # nothing can tell that
        assert all(results(hand) in (None, RIGHT[name]) or last_amount_is_cut for hand in cut)


@pytest.mark.parametrize(
    ("text", "hundredths"),
    [
        ("$1,250.50", 125050),
        ("1.250,5 €", 125050),
        ("1 250,50\xa0$", 125050),
        ("1'250.50 CHF", 125050),
        ("₹1,25,000", 12500000),
        ("1.500", 150000),
        ("R$ 0,25", 25),
        ("135 chips", 13500),
    ],
)
def test_amounts(text, hundredths):
    assert read_amount(text) == hundredths


def test_a_fraction_of_a_cent_is_not_read_as_thousands():
    with pytest.raises(CardhallError, match="whole cents"):
        read_amount("$0.125")


@pytest.mark.parametrize("betting", ["no-limit", "pot-limit", "limit"])
def test_random_hands_read_back_with_their_rake(betting):
    rng = random.Random(1)
    for seed in range(250):
        seats = rng.randint(2, 9)
        stacks = [rng.choice([rng.randint(6, 120), rng.randint(100, 9000)]) for _ in range(seats)]
        options = {"stack": stacks, "blinds": (25, 50), "ante": 5 * (seed % 2), "betting": betting}
        state = cardhall.game("holdem", seats=seats, **options).deal(seed=seed)
        while not state.over:
            state.play(rng.choice(state.view(state.turn).legal))
        text, cents = stars_text(state, [f"p {seat}" for seat in range(seats)], seed)
        (hand,) = read_text(text)
        assert results(hand) == {name: won / 100 for name, won in cents.items()}, (text, hand)
        assert hand.actions == state.actions


def test_damaged_text_is_refused_or_its_money_still_adds_up():
    rng, outcomes = random.Random(1), Counter()
    texts = [*TEXTS.values(), *(text for text, _ in ODD_HANDS.values())]
    for _ in range(int(os.environ.get("FUZZ_HISTORIES", 3000))):
        text = rng.choice(texts)
        for _ in range(rng.randint(1, 3)):
            text = damaged(text, rng) or "\n"
        try:
            hands = list(read_text(text))
        except CardhallError:
            outcomes["file refused"] += 1
            continue
        for hand in hands:
            if isinstance(hand, BadHand):
                outcomes[hand.cause] += 1
            elif results(hand):
                outcomes["verified"] += 1
                played = replay(hand)
                "".join(played.story()).encode()
                assert hand.game.replay(hand.setup, hand.actions).payoffs == played.state.payoffs
                assert sum(hand.payoffs) == -hand.rake or hand.notes["side_payments"], text
                assert min(played.to_dict()["finishing_stacks"]) >= 0, text
    assert min(outcomes[kind] for kind in ("verified", Cause.WRONG, Cause.UNREADABLE)) > 200


def real_files():
    for path in sorted(real_hands("sites").glob("*/**/*.txt")):
        try:
            yield path, list(read_hands(path))
        except CardhallError:  # a few lines that are no hand, or a note
            assert path.stat().st_size < 1000 or path.parts[-4] == "Winamax", path


# These were edited by hand, or cut, so that their own lines contradict each other.
DAMAGED = {
    "IPoker": ["Full Ring (10 Handed)"],  # a player is copied, with his winnings
    "PartyPoker": ["Limit6"],  # it stops before the pot is paid
    "PokerStars": ["AnteTable", "WithSittingOut", "River"],  # the pot, the names, a card twice
    "Winamax": ["Flop"],  # two different boards
}


def test_real_files():
    counts, refused = Counter(), set()
    for path, hands in real_files():
        site = path.parts[-4]
        for hand in hands:
            played = replay(hand)
            if results(hand):
                counts[site] += 1
                assert sum(hand.payoffs) == -hand.rake and "Invalid" not in path.stem.title()
            elif played.cause not in (Cause.OTHER_GAME, Cause.CANCELLED):
                refused.add((site, path.stem))
    refused = {(site, name) for site, name in refused if name != "InValidHand"}
    assert refused == {(site, name) for site, names in DAMAGED.items() for name in names}
    assert counts == {
        "FullTilt": 51,
        "IPoker": 72,
        "OnGame": 47,
        "Pacific": 36,
        "PartyPoker": 53,
        "PokerStars": 128,
        "Winamax": 34,
        "WinningPoker": 46,
    }


def test_a_real_winners_stack_is_the_one_that_the_next_hand_starts_with():
    def stacks(hand, changes=None):
        chips = map(operator.add, hand.setup["stacks"], changes or itertools.repeat(0))
        return dict(zip(hand.players, map(hand.in_units, chips), strict=True))

    agree = Counter()
    for path in real_hands("sites").glob("*/*/MultipleHandsTests/10MultipleHands.txt"):
        for hand, later in itertools.pairwise(filter(results, read_hands(path))):
            if set(hand.players) == set(later.players) and hand.notes["id"] != later.notes["id"]:
                winner = hand.players[hand.payoffs.index(max(hand.payoffs))]
                agree[stacks(hand, hand.payoffs)[winner] == stacks(later)[winner]] += 1
    # One winner buys more chips, and one file leaves out the hands in between.
    assert agree[True] >= 30 and agree[False] == 2, agree


def test_converted_hands_read_back_the_same_and_pokerkit_plays_them():
    pokerkit = needs("pokerkit")
    hands = [next(read_text(TEXTS[name])) for name in RIGHT]
    hands += [next(read_text(text)) for text, _ in ODD_HANDS.values()]
    hands += [found[0] for _, found in real_files() if results(found[0])][::3]
    for hand in hands:
        text = write_phh(replay(hand), None)
        (again,) = read_text(text)
        assert results(again) == results(hand), text
        assert again.in_units(again.rake) == hand.in_units(hand.rake)
        assert len(again.unknown_cards) >= len(hand.unknown_cards)
        fields = tomllib.loads(text)
        blinds = fields["blinds_or_straddles"]  # heads-up, PokerKit misreads two equal ones
        if fields["variant"] not in pokerkit.HandHistory.game_types or blinds == blinds[:1] * 2:
            continue
        with warnings.catch_warnings(action="ignore"):
            *_, last = pokerkit.HandHistory.loads(text)
        assert not last.status or hand.notes["id"] == "900000010003", text  # it has no board
