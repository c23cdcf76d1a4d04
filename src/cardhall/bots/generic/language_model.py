"""The bot `llm:MODEL,url=…`, which asks a server that speaks OpenAI's chat API."""

import hashlib
import inspect
import json
import os
import re
import statistics
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from cardhall.bots.outages import HaltCause, halt_for
from cardhall.bots.spec import Spec
from cardhall.bots.turns import BotFailure, Fault
from cardhall.core.view import View
from cardhall.support.errors import (
    CardhallError,
    IllegalAction,
    checked_number,
    printable,
    unknown,
    whole_number,
)
from cardhall.support.extras import need
from cardhall.support.files import open_text

_OPTIONS = {
    "url": None,
    "prompt": None,
    "budget": 1_000_000,
    "tries": 3,
    "timeout": 120,
    "retries": 2,
    "key_env": "OPENAI_API_KEY",
}
_OURS_TO_SEND = {"model", "messages", "stream", "n"}
_INSTRUCTIONS = "You are an expert at card games, and you play to win."
_FORM = 'Give your reasons briefly. Then end with one line, "Action: " and your choice.'
_ACTION = re.compile(r"\baction[\W_]{0,4}[:=]\W*([^\n]+)", re.IGNORECASE)
_MAX_PROMPT, _MAX_REASON = 1_000_000, 300
_CHARACTERS_A_TOKEN = 4  # for a server that does not count


class Request(NamedTuple):
    """One that was answered."""

    input_tokens: int
    output_tokens: int
    seconds: float
    legal: bool


class LanguageModelBot:
    """It keeps nothing of the play, so one serves every seat and thread of a run."""

    def __init__(self, spec: Spec) -> None:
        if not spec.target:
            raise CardhallError("llm: needs a model, as in llm:MODEL,url=http://127.0.0.1:8000/v1")
        given = {name.lower(): value for name, value in spec.arguments.items()}
        if not given.keys().isdisjoint({"key", "api_key"}):
            raise CardhallError("a spec is written down, so put the key in OPENAI_API_KEY instead")
        options = {name: given.pop(name, usual) for name, usual in _OPTIONS.items()}
        self._model, self._fields = spec.target, given
        self._instructions = _read_prompt(options["prompt"])
        self._tries = whole_number("tries", options["tries"], 1, 100)
        budget = options["budget"]
        self._budget = None if budget is None else whole_number("budget", budget, 1, 10**15)
        self._key = os.environ.get(str(options["key_env"]), "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise CardhallError("the key in the environment has a character that no key has")
        url, self._openai = _checked_url(options["url"]), need("openai", extra="llm")
        self._create = self._openai.OpenAI(
            base_url=url,
            api_key=self._key or "none",
            timeout=checked_number("timeout", options["timeout"], 0.001, 10**6),
            max_retries=whole_number("retries", options["retries"], 0, 100),
        ).chat.completions.create
        fields = inspect.signature(self._create).parameters.keys() - _OURS_TO_SEND
        for name in given.keys() - fields:
            raise unknown("llm argument", name, [*_OPTIONS, *sorted(fields - _OPTIONS.keys())])
        digest = hashlib.sha256(self._instructions.encode(errors="replace")).hexdigest()
        settings = json.dumps({**given, "tries": self._tries}, sort_keys=True)
        self.resolved = f"llm:{self._model} {settings} prompt sha256:{digest}"
        """Without the address and the budget, which may change before a run is resumed."""
        self.keep_account([], lambda request: None)

    def keep_account(self, earlier: Iterable[Request], keep: Callable[[Request], object]) -> None:
        """Count on from these requests, and tell `keep` of each new one."""
        self._requests, self._keep = list(earlier), keep
        self._spent = sum(each.input_tokens + each.output_tokens for each in self._requests)

    def usage(self) -> dict[str, Any]:
        """Of all the requests so far, as JSON."""
        requests = list(self._requests)
        seconds = [each.seconds for each in requests] or [0.0]
        return {
            "requests": len(requests),
            "input_tokens": sum(each.input_tokens for each in requests),
            "output_tokens": sum(each.output_tokens for each in requests),
            "median_seconds": statistics.median(seconds),
            "slowest_seconds": max(seconds),
            "illegal_share": sum(not each.legal for each in requests) / max(len(requests), 1),
        }

    def act(self, view: View) -> Any:
        """If no answer is legal, the last is played all the same, and so counts as a fault."""
        if len(view.legal) == 1:
            return view.legal[0]
        messages = [
            {"role": "system", "content": self._instructions},
            {"role": "user", "content": f"{view.describe()}\n\n{_FORM}"},
        ]
        for _ in range(self._tries):
            start = time.perf_counter()
            reply, reasoning, tokens = self._ask(messages)
            seconds, action = time.perf_counter() - start, action_in(reply)
            objection = _objection(view, action)
            self._requests.append(request := Request(*tokens, seconds, not objection))
            self._spent += sum(tokens)
            self._keep(request)
            if not objection:
                break
            messages.append({"role": "assistant", "content": reply or "(nothing)"})
            messages.append({"role": "user", "content": f"You {objection}. {_FORM}"})
        return action, f"{reasoning}\n\n{reply}".strip()

    def _ask(self, messages: list[dict[str, str]]) -> tuple[str, str, tuple[int, int]]:
        """The reply, any reasoning that came apart from it, and the tokens in and out."""
        if self._budget is not None and self._spent >= self._budget:
            reason = f"it has used {self._spent:,} tokens, and its budget is {self._budget:,}"
            raise self._failure(reason, "budget")
        try:
            # The client backs off by itself after a rate limit or a timeout.
            response = self._create(model=self._model, messages=messages, **self._fields)
            message = response.choices[0].message
            apart = getattr(message, "reasoning_content", None) or getattr(message, "reasoning", "")
            reply, reasoning = self._clean(message.content or ""), self._clean(str(apart or ""))
        except self._openai.APIStatusError as error:
            cause, wait = halt_for(error)
            cause = cause if cause and error.code != "insufficient_quota" else "refused"
            raise self._failure(f"its server said: {error}", cause, wait) from None
        except self._openai.APIConnectionError as error:
            raise self._failure(f"its server did not answer: {error}", "outage") from None
        except (self._openai.OpenAIError, ValueError, TypeError, LookupError, AttributeError):
            raise self._failure("its server's answer was no chat completion", "outage") from None
        usage, asked = getattr(response, "usage", None), "".join(m["content"] for m in messages)
        tokens = _tokens(usage, "prompt", asked), _tokens(usage, "completion", reasoning + reply)
        return reply, reasoning, tokens

    def _clean(self, text: str) -> str:
        """A server may repeat the key, or send half a character."""
        text = text.encode(errors="replace").decode()
        return text.replace(self._key, "[key]") if len(self._key) > 7 else text

    def _failure(self, reason: str, cause: HaltCause, wait: float = 0.0) -> BotFailure:
        reason = printable(self._clean(reason)[:_MAX_REASON]).rstrip(".")
        return BotFailure(Fault("crash", reason, halt=cause, retry_after=wait))


def action_in(reply: str) -> str:
    """What follows the last "Action:", or else the last line, without its ornaments.

    >>> action_in("A raise would only fold out worse.\\n**Action:** `call`.")
    'call'
    """
    answer = reply.rpartition("</think>")[2].strip()
    found = _ACTION.findall(answer) or answer.splitlines() or [""]
    return str(found[-1]).strip(" \t\r*_`'\".,!{}[]")


def _objection(view: View, action: str) -> str | None:
    try:
        view.game.sample(view, seed=0).play(action)  # any such world has the same legal actions
    except IllegalAction as error:
        return str(error)
    return None


def _tokens(usage: Any, kind: str, text: str) -> int:
    count = getattr(usage, f"{kind}_tokens", None)
    return count if type(count) is int and count > 0 else len(text) // _CHARACTERS_A_TOKEN


def _checked_url(url: object) -> str:
    try:
        parts = urlsplit(url if isinstance(url, str) else "")
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address:
        raise CardhallError("llm: needs its server's address, as in url=http://127.0.0.1:8000/v1")
    if "@" in parts.netloc:
        raise CardhallError("a spec is written down, so its url may hold no password")
    return str(url)


def _read_prompt(file: object) -> str:
    if file is None:
        return _INSTRUCTIONS
    with open_text(Path(str(file))) as opened:
        text = opened.read(_MAX_PROMPT + 1).strip()
    if not 0 < len(text) <= _MAX_PROMPT:
        name = printable(str(file))
        raise CardhallError(f"the prompt in {name} must have 1 to {_MAX_PROMPT:,} characters")
    return text
