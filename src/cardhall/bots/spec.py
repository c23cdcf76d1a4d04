"""The text that names a bot, taken apart."""

import ast
import os
import re
import shlex
import sys
from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import Any, Literal

from cardhall.support.errors import CardhallError, quoted

MAX_SPEC_LENGTH = 4096

Kind = Literal["built-in", "file", "module", "cmd", "http", "acpc", "llm"]

_LABEL = re.compile(r"([^=:/\\,]+)=(.*)", re.DOTALL)
_FILE = re.compile(r"(.*?\.py)(?:\s*[:,](.*))?", re.IGNORECASE | re.DOTALL)
_OUTSIDE: dict[str, Kind] = {"cmd:": "cmd", "http://": "http", "https://": "http", "acpc:": "acpc"}
_WORDS = {"true": True, "on": True, "false": False, "off": False, "none": None}
# A comma starts a new argument only before `key=`, so values and paths may hold commas.
_NEXT_ARGUMENT = re.compile(r",(?=\s*[A-Za-z_]\w*\s*=)")


@dataclass(frozen=True)
class Spec:
    text: str
    """The spec without its label."""
    name: str
    """The label, or a name made from the spec."""
    kind: Kind
    target: str
    """The built-in's name, the path, the module, the command line, the URL or the model."""
    member: str | None = None
    """The class or function in a file or module; for a built-in, an argument without a key."""
    arguments: dict[str, Any] = field(default_factory=dict)


def parse_spec(given: str) -> Spec:
    from cardhall.bots.catalog import built_in_bots

    if len(given) > MAX_SPEC_LENGTH or "\0" in given:
        raise CardhallError(f"a bot spec is at most {MAX_SPEC_LENGTH} characters of text")
    label, text = "", given.strip()
    if match := _LABEL.fullmatch(text):
        label, text = match[1].strip(), match[2].strip()
    if not text:
        raise CardhallError(f"the bot spec {quoted(given)} names no bot")
    for prefix, kind in _OUTSIDE.items():
        if text.lower().startswith(prefix):
            target = text[len(prefix) :].strip() if kind == "cmd" else text
            return Spec(text, label or target, kind, target)
    head, *tail = re.split("[:,]", text, maxsplit=1)
    head, rest = head.strip(), "".join(tail)
    if head.lower() == "llm":
        model, arguments = _arguments(rest, "llm:…")  # not quoted, in case it holds a key
        return Spec(text, label or model or "llm", "llm", model or "", None, arguments)
    if head.lower() in built_in_bots():
        return Spec(text, label or text, "built-in", head.lower(), *_arguments(rest, text))
    if match := _FILE.fullmatch(text):
        member, arguments = _arguments(match[2] or "", text)
        name = label or member or PureWindowsPath(match[1]).stem
        return Spec(text, name, "file", match[1], member, arguments)
    member, arguments = _arguments(rest, text)
    if (member or "." in head) and all(part.isidentifier() for part in head.split(".")):
        return Spec(text, label or member or head, "module", head, member, arguments)
    return Spec(text, label or text, "built-in", head, None, arguments)  # a user's game's own


def command_words(command: str) -> list[str]:
    """A command line, split as a shell would. No shell runs it."""
    try:
        words = shlex.split(command, posix=os.name == "posix")
    except ValueError as error:
        raise CardhallError(f"cannot read the command {quoted(command)}: {error}") from None
    if not words:
        raise CardhallError("cmd: needs a program to run, as in cmd:./mybot")
    return [word.strip('"') for word in words] if sys.platform == "win32" else words


def _arguments(rest: str, spec: str) -> tuple[str | None, dict[str, Any]]:
    member, arguments = None, {}
    for part in _NEXT_ARGUMENT.split(rest):
        key, equals, value = (piece.strip() for piece in part.partition("="))
        if not equals or not key.isidentifier():
            member = part.strip() or None
        elif key in arguments:
            raise CardhallError(f"{key} is given twice in the bot spec {quoted(spec)}")
        else:
            arguments[key] = _value(value)
    return member, arguments


def _value(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if not re.fullmatch(r"""[-+]?[\d._]+(e[-+]?\d+)?|'[^'\\]*'|"[^"\\]*\"""", text):
        return text
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text
