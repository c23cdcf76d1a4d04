"""`llm:`, against a mock of the chat API on loopback."""

import contextlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import cli, needs

import cardhall
from cardhall.bots.generic.language_model import action_in

KEY = "sk-not-a-real-key-0123456789"


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    needs("openai")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def says(text):
    usage = {"prompt_tokens": 90, "completion_tokens": 10}
    return 200, json.dumps({"choices": [{"message": {"content": text}}], "usage": usage})


def fails(status, code=None):
    return status, json.dumps({"error": {"message": f"not for {KEY}", "code": code}})


def calls(request):
    return says("The price is right.\nAction: call")


@contextlib.contextmanager
def server(*first, then=calls):
    """Gives a spec, and the requests so far. `first` answer one request each."""
    script, requests = list(first), []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(
                request | {"key": self.headers["Authorization"], "at": time.monotonic()}
            )
            status, body, *headers = (script.pop(0) if script else then)(request)
            with contextlib.suppress(OSError):  # the client may have given up
                self.send_response(status)
                for header in [("Content-Type", "application/json"), *headers]:
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as mock:
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        yield f"llm:tiny:1b,url=http://127.0.0.1:{mock.server_port}/v1", requests
        mock.shutdown()


def play(spec, **settings):
    return cardhall.match("holdem", [spec, "call"], **{"deals": 3, "seed": 1} | settings)


def test_it_plays_as_it_is_told_and_accounts_for_it(tmp_path):
    (tmp_path / "prompt.txt").write_bytes("\ufeffBe bold.\r\n".encode())
    with server(lambda _: says("Action: raise 1"), lambda _: says("")) as (spec, requests):
        result = play(
            f"{spec},prompt={tmp_path / 'prompt.txt'},temperature=0", out=tmp_path / "run"
        )
    first, second, third, *_ = requests
    assert (first["model"], first["temperature"], first["key"]) == ("tiny:1b", 0, f"Bearer {KEY}")
    assert first["messages"][0] == {"role": "system", "content": "Be bold."}
    assert "is dealt" in first["messages"][1]["content"] and len(third["messages"]) == 6
    assert "the minimum raise is to 4" in second["messages"][-1]["content"]
    bot = result.bots[0]
    assert (bot.name, bot.mean, sum(bot.faults.values())) == ("tiny:1b", 0, 0)
    used = [
        bot.usage[key] for key in ("requests", "input_tokens", "output_tokens", "illegal_share")
    ]
    assert used == [26, 26 * 90, 260, 2 / 26] and bot.usage["median_seconds"] > 0
    assert "26 answers, 7.7% of them illegal" in str(result)
    hand = next(iter(cardhall.load_hands(tmp_path / "run")))
    assert hand.notes["action_notes"].count("The price is right.\nAction: call") == 4


def test_a_model_that_never_answers_legally_is_scored_for_it():
    with server(then=lambda _: says("I would rather not.")) as (spec, requests):
        bot = play(f"{spec},tries=2", deals=1).bots[0]
    assert bot.faults["illegal"] == len(requests) / 2 > 0 and bot.usage["illegal_share"] == 1


def test_rate_limits_timeouts_and_junk_are_waited_out():
    troubles = [
        lambda _: (429, "{}", ("Retry-After", "0.4")),
        lambda _: time.sleep(1.5) or calls(_),
        calls,
        *[
            step
            for junk in ("<html>", "[]", '{"choices": []}', '{"choices": [{"message": 7}]}')
            for step in (lambda _, junk=junk: (200, junk), calls)
        ],
        lambda _: (500, "oops"),
    ]
    with server(*troubles) as (spec, requests):
        bot = play(f"{spec},timeout=1,retries=1", concurrency=1).bots[0]
    assert (bot.mean, sum(bot.faults.values()), bot.usage["requests"]) == (0, 0, 24)
    assert requests[1]["at"] - requests[0]["at"] >= 0.4


def test_a_budget_and_an_outage_stop_it_and_resuming_pays_for_no_finished_hand(tmp_path):
    run = {"out": tmp_path, "resume": True, "deals": 5, "concurrency": 2, "patience": 0.1}
    with server() as (spec, paid):
        short = play(f"{spec},budget=1400", **run)
        assert short.stopped == "budget" and 14 <= len(paid) <= 15 and "budget=" in str(short)
        assert play(f"{spec},budget=1400", **run).bots[0].usage["requests"] == len(paid) <= 15
    with server(then=lambda _: fails(503)) as (spec, _):
        stopped = play(f"{spec},retries=0", **run)
        assert stopped.stopped == "outage" and not any(stopped.bots[0].faults.values())
        assert "not for [key]" in str(stopped)
        assert not any(KEY in file.read_text() for file in tmp_path.rglob("*.json*"))
    with server() as (spec, more):
        whole = play(spec, **run)
    assert (whole.stopped, whole.deals, whole.bots[0].usage["requests"]) == (
        None,
        5,
        len(paid + more),
    )
    assert 40 <= len(paid + more) <= 40 + 2 * 3


def test_the_command_says_how_to_go_on_and_a_report_asks_no_model(tmp_path):
    with server() as (spec, requests):
        words = ["match", "holdem", f"{spec},budget=2000", "call", "--out", tmp_path]
        assert "--resume" in cli(*words, status=3).stderr
        asked = len(requests)
        cardhall.leaks(tmp_path, player="tiny:1b")
        assert len(requests) == asked == 20


@pytest.mark.parametrize(
    "answer", [fails(401, "invalid_api_key"), fails(429, "insufficient_quota")]
)
def test_a_refusal_ends_the_run_at_once(answer):
    with server(then=lambda _: answer) as (spec, requests):
        with pytest.raises(cardhall.CardhallError, match="cannot go on") as refusal:
            play(f"{spec},retries=0")
        assert len(requests) == 1 and KEY not in str(refusal.value)
        assert "not for [key]" in str(refusal.value)


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        ("llm:m", "needs its server's address"),
        ("llm:,url=http://127.0.0.1:1", "needs a model"),
        ("llm:m,url=http://127.0.0.1:1,key=secret", "put the key in OPENAI_API_KEY"),
        ("llm:m,url=http://me:secret@127.0.0.1:1", "no password"),
        ("llm:m,url=http://127.0.0.1:1,buget=5", "did you mean budget"),
        ("llm:m,url=http://127.0.0.1:1,prompt=absent.txt", "absent.txt"),
    ],
)
def test_a_wrong_spec_is_refused_before_any_request(spec, reason):
    with pytest.raises(cardhall.CardhallError, match=reason) as refusal:
        play(spec)
    assert "secret" not in str(refusal.value)


def test_an_action_is_found_however_it_is_dressed():
    replies = [
        "raise 8",
        "Hm.\n\n**Action**: *raise 8*",
        '{"action": "raise 8"}',
        "ACTION:\nraise 8.",
    ]
    replies += [
        "<think>Action: fold</think>raise 8",
        "Action: fold? No.\nFinal action: raise 8\nGL",
    ]
    assert {action_in(reply) for reply in replies} == {"raise 8"}
