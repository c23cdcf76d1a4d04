"""ACPC both ways. OpenSpiel, which embeds the competition's own dealer, is the oracle."""

import itertools
import json
import random
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from networking import HOST, PATIENCE, address_from, cardhall_process, free_port, output_of
from support import needs

import cardhall
from cardhall.bots.turns import take_turn
from cardhall.core.catalog import adapted_to_bridges
from cardhall.games.holdem.bridges import acpc_dealer, acpc_player
from cardhall.games.holdem.bridges.acpc_text import Lines, MatchState, action_of, nearest_legal
from cardhall.support.sockets import connect_to

STANDARD = {"stack": 20_000, "blinds": (50, 100)}


def oracle(seats, betting, stacks=None):
    limit = {"raiseSize": "100 100 200 200", "maxRaises": "3 4 4 4"} if betting == "limit" else {}
    blinds, first = ("100 50", "2") if seats == 2 else ("50 100" + " 0" * (seats - 2), "3")
    rules = {"numPlayers": seats, "numRounds": 4, "numSuits": 4, "numRanks": 13, "numHoleCards": 2}
    rules |= {"numBoardCards": "0 3 1 1", "blind": blinds, "firstPlayer": f"{first} 1 1 1"}
    rules |= {
        "betting": betting.replace("-", ""),
        "stack": " ".join(map(str, stacks or [20_000] * seats)),
    }
    abstraction = {"bettingAbstraction": "fcpa" if limit else "fullgame"}
    return needs("pyspiel").load_game("universal_poker", rules | limit | abstraction)


def deal_on(state, rng):
    while state.is_chance_node():
        state.apply_action(rng.choice(state.legal_actions()))


def told(state):
    """The oracle's betting, hands and board."""
    betting, cards = re.search(r"STATE:\d+:([^:]*):(\S*)", str(state)).groups()
    hands, slash, board = cards.partition("/")
    return betting, hands.split("|"), slash + board


def apply_token(state, token):
    action = {"f": 0, "c": 1, "r": 2}[token] if len(token) == 1 else int(token[1:])
    assert action in state.legal_actions(), token
    state.apply_action(action)


GAMES = [(2, "no-limit"), (3, "no-limit"), (2, "limit"), (3, "limit")]


@pytest.mark.parametrize(("seats", "betting"), GAMES)
def test_a_bot_plays_at_the_oracles_dealer(seats, betting):
    rules, rng, total = oracle(seats, betting), random.Random(1), 0
    game = cardhall.game("holdem", seats=seats, betting=betting, **STANDARD)
    with socket.create_server((HOST, 0)) as listener, ThreadPoolExecutor() as pool:
        address = f"acpc://{HOST}:{listener.getsockname()[1]}"
        joined = pool.submit(cardhall.join, address, "random:seed=1", game=game)
        listener.settimeout(PATIENCE)
        with listener.accept()[0] as sock, sock.makefile("rw", newline="") as wire:
            assert wire.readline() == "VERSION:2.0.0\r\n"
            for hand in range(30):
                state, me, folded = rules.new_initial_state(), hand % seats, set()
                while True:
                    deal_on(state, rng)
                    bets, hands, board = told(state)
                    showdown = state.is_terminal() and len(folded) < seats - 1
                    shown = {me} | (set(range(seats)) - folded if showdown else set())
                    cards = "|".join(hands[n] * (n in shown) for n in range(seats))
                    line = f"MATCHSTATE:{me}:{hand}:{bets}:{cards}{board}"
                    wire.write(f"# a comment\r\n; another\r\n{line}\r\n")
                    wire.flush()
                    if state.is_terminal():
                        break
                    turn, legal = state.current_player(), state.legal_actions()
                    if turn == me:
                        echo, _, token = wire.readline().rpartition(":")
                        assert echo == line and token.endswith("\r\n")
                        apply_token(state, token.strip())
                    else:
                        state.apply_action(rng.choice([1, 1, *legal[:3], rng.choice(legal)]))
                    if told(state)[0].count("f") > len(folded):
                        folded.add(turn)
                total += state.returns()[me]
        result = joined.result(PATIENCE)
    assert result.hands == 30
    assert result.players[0].total == pytest.approx(total, abs=2)  # ACPC halves an odd chip


def oracle_player(port, rules, seed):
    """Checks each line against the oracle, and plays at random when the oracle says to."""
    rng, heard = random.Random(seed), []
    with connect_to(HOST, port, "a match", patience=PATIENCE) as sock:
        sock.sendall(b"VERSION:2.0.0\r\n")
        for line in sock.makefile(newline=""):
            assert line.endswith("\r\n")
            _, me, hand, bets, cards = line.strip().split(":")
            state, tokens = rules.new_initial_state(), re.findall(r"[fcr]\d*", bets)
            for token in tokens:
                deal_on(state, rng)
                apply_token(state, token)
            deal_on(state, rng)
            assert (bets, len(cards.partition("/")[2])) == (told(state)[0], len(told(state)[2][1:]))
            live = rules.num_players() - bets.count("f")
            others = [hole for n, hole in enumerate(cards.split("/")[0].split("|")) if n != int(me)]
            assert any(others) == (state.is_terminal() and live > 1)
            heard.append((int(hand), len(tokens), state.is_terminal()))
            if state.current_player() == int(me):
                action = rng.choice(state.legal_actions()[:4])
                token = "fcr"[action] if action < 3 else f"r{action}"
                sock.sendall(f"# thinking\r\n{line.strip()}:{token}\r\n".encode())
    return heard


@pytest.mark.parametrize(("seats", "betting"), GAMES)
def test_the_oracles_player_sits_in_a_match(seats, betting):
    game, port = cardhall.game("holdem", seats=seats, betting=betting, **STANDARD), free_port()
    with ThreadPoolExecutor() as pool:
        playing = pool.submit(oracle_player, port, oracle(seats, betting), 2)
        result = cardhall.match(game, [f"acpc://{HOST}:{port}", "random"], deals=25, seed=3)
        heard = playing.result(PATIENCE)
    assert not any(result.bots[0].faults.values())
    assert heard[0][:2] == (0, 0) and heard[-1][0] >= 24
    for (hand, actions, over), after in itertools.pairwise(heard):
        assert after[:2] == ((hand + 1, 0) if over else (hand, actions + 1))


@pytest.fixture
def seated():
    """Makes a stand-in, and gives it with the player's end of the socket."""
    ours, theirs = socket.socketpair()
    with ours, theirs:
        yield lambda game: (acpc_dealer.AcpcBot(game, Lines(ours)), Lines(theirs))


FLOP = "MATCHSTATE:0:0:r250c/:9s8h|/8c8d5c"


def on_the_flop(seated, *answers):
    game = cardhall.game("holdem", **STANDARD)
    state = game.deal(hands=["9s8h", "AcAd"], board="8c8d5c")
    state.play("raise 250")
    state.play("call")
    bot, player = seated(game)
    player.write(answers)
    fault = take_turn(bot, state, state.view(0))
    return state.actions[-1], fault and f"{fault.kind}: {fault.reason}"


@pytest.mark.parametrize(
    ("token", "action", "fault"),
    [
        ("r500", "raise 250", None),
        ("r20000", "allin", None),
        ("c", "check", None),
        ("f", "check", "illegal: f is invalid when a check is free"),
        ("r300", "check", "illegal: r300 is invalid, as a no-limit raise here is r350 to r20000"),
        ("x", "check", "illegal: 'x' is not f, c or a raise such as r300"),
    ],
)
def test_what_a_players_token_means(seated, token, action, fault):
    stale = "MATCHSTATE:0:0:r250:9s8h|:r900"
    assert on_the_flop(seated, stale, f"{FLOP}:{token}") == (action, fault)


def test_a_silent_player_times_out_and_an_endless_line_loses_it(seated, monkeypatch):
    monkeypatch.setattr(acpc_dealer, "MOVE_SECONDS", 0.2)
    assert on_the_flop(seated)[1].startswith("timeout")
    monkeypatch.undo()
    assert on_the_flop(seated, "x" * 30_000)[1].startswith("crash: an ACPC line is at most")


def test_an_opponents_free_fold_is_told_as_a_check_and_a_later_fold(seated):
    game = cardhall.game("holdem", seats=3, **STANDARD)
    state = game.deal(hands=["2c2d", "3c3d", "4c4d"], board="AsKsQs")
    for action in ("call", "call", "check", "fold", "raise 100", "raise 300", "fold"):
        state.play(action)
    bot, player = seated(game)
    bot.observe(state.view(2))
    bot.close()
    assert list(iter(player.read, None))[-1] == "MATCHSTATE:2:0:ccc/cr200r400ff:||4c4d/AsKsQs"


def raising_war(raises):
    state = cardhall.game("holdem", **STANDARD).deal(hands=["9s8h", "AcAd"])
    for _ in range(raises):
        state.play(f"raise {state.view(state.turn).min_raise}")
    return state


def test_a_rounds_64th_action_is_no_raise(seated):
    theirs = oracle(2, "no-limit").new_initial_state()
    deal_on(theirs, random.Random(0))
    for raises in range(63):
        apply_token(theirs, f"r{200 + 100 * raises}")
    assert max(theirs.legal_actions()) == 1  # a call

    assert action_of("r6400", raising_war(62).view(1)) == "raise 6400"
    with pytest.raises(cardhall.CardhallError, match="no raise is allowed"):
        action_of("r6500", raising_war(63).view(0))

    state = raising_war(64)  # by Cardhall's rules, the opponent may
    bot, player = seated(state.game)
    assert take_turn(bot, state, state.view(1)) is None and state.actions[-1] == "call"
    bot.close()
    assert list(iter(player.read, None))[-1].split(":")[3] == told(theirs)[0]


def test_changed_stacks_are_a_fault_and_other_games_are_refused(seated):
    game = cardhall.game("holdem")
    state = game.deal(stacks=(150, 250))
    assert "same stacks" in take_turn(seated(game)[0], state, state.view(1)).reason
    for other in (cardhall.game("kuhn"), cardhall.game("holdem", ante=1)):
        with pytest.raises(cardhall.CardhallError, match="ACPC"):
            cardhall.bot(f"acpc://{HOST}:{free_port()}", game=other)
    with pytest.raises(cardhall.CardhallError, match="has no port"):
        cardhall.bot(f"acpc://{HOST}", game=game)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.integers(0, len(FLOP)), st.integers(0, 4), st.text("fcr0129/|:sAé ", max_size=4))
def test_a_damaged_line_is_read_or_refused(start, length, patch):
    line = FLOP[:start] + patch + FLOP[start + length :]
    try:
        told = MatchState.parse(line)
        state = told.replay(cardhall.game("holdem", **STANDARD))
    except cardhall.CardhallError:
        return
    assert state.view(told.position).hand == tuple(told.holes[told.position])


def test_join_meets_host_over_acpc():
    seat = f"theirs=acpc://{HOST}:{free_port()}"
    stakes = ("-o", "stack=20000", "-o", "blinds=50,100")
    table = ("holdem", "--players", 0, "--bot", seat, "--bot", "random", "--hands", 20, *stakes)
    with cardhall_process("host", *table, "--host", HOST, "--port", 0, "--json") as host:
        address = f"acpc://{address_from(host.stderr)}"
        with cardhall_process("join", address, "--bot", "random", "--json") as guest:
            joined, hosted = json.loads(output_of(guest)), json.loads(output_of(host))
    assert joined["hands"] == hosted["hands"] == 20
    assert [p["total"] for p in joined["players"]] == [p["total"] for p in hosted["players"]]


@pytest.mark.parametrize("stacks", [(300, 2000), (2000, 450), (700, 3000, 1150), (3000, 260, 3000)])
def test_whatever_the_dealer_allows_with_unequal_stacks_is_followed(stacks):
    rules, rng = oracle(len(stacks), "no-limit", stacks), random.Random(2)
    game = acpc_player._game({"stack": ",".join(map(str, stacks))}, 2)
    for _ in range(150):
        state = rules.new_initial_state()
        deal_on(state, rng)
        while not state.is_terminal():
            bets, hands, board = told(state)
            line = f"MATCHSTATE:{state.current_player()}:0:{bets}:{'|'.join(hands)}{board}"
            assert MatchState.parse(line).replay(game).turn == state.current_player(), line
            legal = state.legal_actions()
            action = rng.choice([*legal[:4], 1, legal[-1], rng.choice(legal)])
            state.apply_action(action)
            deal_on(state, rng)
        bets, hands, board = told(state)
        line = f"MATCHSTATE:0:0:{bets}:{'|'.join(hands)}{board}"
        assert MatchState.parse(line).replay(game).payoffs == pytest.approx(state.returns(), abs=1)


def test_a_raise_that_only_acpc_allows_is_no_fault():
    state = cardhall.game("holdem", seats=3, stack=(300, 2000, 500), blinds=(50, 100)).deal()
    state.play("allin")  # the button, which nobody but the big blind can cover
    state.play("fold")
    with pytest.raises(cardhall.CardhallError, match="no raise is allowed"):
        action_of("r2000", state.view(1))
    state = cardhall.game("holdem", seats=3, stack=(2000, 300, 500), blinds=(50, 100)).deal()
    state.play("allin")
    assert nearest_legal(action_of("r2000", state.view(0)), state.view(0)) == "call"


def test_limit_stacks_never_run_out_for_an_acpc_player():
    game = cardhall.game("holdem", betting="limit", blinds=(5, 10))
    assert adapted_to_bridges(game, ["built-in"]) is game
    state = adapted_to_bridges(game, ["acpc"]).deal()
    while not state.over:
        state.play(state.view(state.turn).legal[-1])
    assert "allin" not in state.actions and set(state.view(None).committed) == {240}
    with pytest.raises(cardhall.CardhallError, match="stacks of 250 or more"):
        cardhall.bot(f"acpc://{HOST}:{free_port()}", game=game)
