"""A person at the terminal, in a game that has no view of its own."""

from support import ROOT

import cardhall
from cardhall.core.spec import resolve
from cardhall.core.view import View
from cardhall.terminal.guest import Guest
from cardhall.terminal.person import Person


def test_the_generic_summary_is_in_words():
    state = cardhall.game(str(ROOT / "examples" / "goofspiel.py")).deal(seed=1)
    for action in ("bid 3", "bid 5"):
        state.play(action)
    lines = View.summary(state.view(0), ["ada", "bo"]).splitlines()
    assert "Spent   ada 3, bo 5" in lines and "Hand    1 2 4 5 6 7" in lines


def test_hint_is_answered_where_the_table_allows_it_and_help_names_the_options(monkeypatch, capsys):
    view = cardhall.game("kuhn").deal(seed=1).view(0)
    typed = iter(["hint", "bet"] * 2 + ["?", "pass"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    assert Person().act(view) == "bet"
    assert resolve(view.game.spec.hints)(view.game)(view) in capsys.readouterr().out
    assert Guest().act(view) == "bet"
    assert "does not allow hints" in capsys.readouterr().out
    Person().act(cardhall.game("euchre", stick_the_dealer=True).deal().view(0))
    assert "The dealer may not pass twice." in capsys.readouterr().out
