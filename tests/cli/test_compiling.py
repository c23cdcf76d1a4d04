import sys

from cardhall.cli.compiling import compile_ahead


def test_at_a_terminal_best_is_compiled_ahead_and_a_script_starts_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDHALL_CACHE", str(tmp_path))
    assert compile_ahead("kuhn") is None
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert compile_ahead("a_game_of_my_own.py") is None
    assert compile_ahead("kuhn").wait() == 0
    assert any(tmp_path.glob("*-_step-*"))
