"""A bot's optional methods, where a file has them as plain functions."""

import ast
import functools
import inspect
import logging
from collections.abc import Iterator, Mapping
from types import ModuleType
from typing import Any

from cardhall.bots.loading.outline import FUNCTIONS, is_installed, is_standard, parse
from cardhall.bots.spec import Spec

_CALLS = {"observe": "observe(view)", "probabilities": "probabilities(view)", "close": "close()"}
_log = logging.getLogger("cardhall.bots")


def unused_hooks(source: str, spec: Spec) -> dict[str, str]:
    """Functions of a file that are named like a hook but will not be called, each with why."""
    if not any(name in source for name in _CALLS):
        return {}
    tree = parse(source)
    functions = {node.name: node for node in tree.body if isinstance(node, FUNCTIONS)}
    classes = {node.name for node in tree.body if isinstance(node, ast.ClassDef) and _acts(node)}
    is_class = spec.member in classes if spec.member else bool(classes) and "act" not in functions
    reasons = {}
    for name in sorted(_CALLS.keys() & functions.keys()):
        parameters = functions[name].args
        names = [each.arg for each in (*parameters.posonlyargs, *parameters.args)]
        given = name != "close"
        required = set(names[given : len(names) - len(parameters.defaults)])
        accepted = {*names, *(each.arg for each in parameters.kwonlyargs)}
        if is_class:
            if not any(_calls(tree, name)):
                reasons[name] = "the bot is a class; make it a method"
        elif required - spec.arguments.keys() or (given and not names and not parameters.vararg):
            reasons[name] = f"it cannot be called as {_CALLS[name]}"
        elif name != "probabilities":
            continue
        elif spec.member not in (None, "act") and "act" in functions:
            reasons[name] = f"it describes act, and the bot is {spec.member}"
        elif not parameters.kwarg and (lacking := spec.arguments.keys() - accepted):
            reasons[name] = f"it does not take {min(lacking)}, so it would describe another bot"
        elif names[:1] != ["view"] and not all(_passes_its_view(tree, name)):
            reasons[name] = "the file calls it with something that is not a view"
    return reasons


def _acts(kind: ast.ClassDef) -> bool:
    return any(isinstance(node, FUNCTIONS) and node.name == "act" for node in kind.body)


def _calls(tree: ast.AST, name: str) -> Iterator[ast.Call]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == name:
            yield node


def _passes_its_view(tree: ast.Module, name: str) -> Iterator[bool]:
    """For each call of the function: whether it is given its caller's first parameter."""
    for caller in tree.body:
        if isinstance(caller, FUNCTIONS):
            own = [each.arg for each in caller.args.args[:1]]
            for call in _calls(caller, name):
                yield [getattr(each, "id", None) for each in call.args[:1]] == own


def say_unused(bot: str, hook: str, reason: str) -> None:
    _log.warning("%s: %s is not used as a hook, as %s.", bot, hook, reason)


_say_once = functools.cache(say_unused)


def hooks_of(module: ModuleType, spec: Spec, unused: Mapping[str, str]) -> dict[str, Any]:
    """A module's hooks, each with those of the spec's arguments that it takes."""
    hooks = {}
    for name in _CALLS.keys() - unused.keys():
        function = vars(module).get(name)
        if not callable(function) or inspect.isclass(function) or _is_borrowed(function, module):
            continue
        signature = inspect.signature(function)
        takes_any = any(each.kind is each.VAR_KEYWORD for each in signature.parameters.values())
        taken = {k: v for k, v in spec.arguments.items() if takes_any or k in signature.parameters}
        try:
            signature.bind(*["view"] * (name != "close"), **taken)
        except TypeError:
            _say_once(spec.name, name, f"it cannot be called as {_CALLS[name]}")
            continue
        if name == "probabilities" and len(taken) < len(spec.arguments):
            _say_once(spec.name, name, "it does not take the bot's arguments")
            continue
        hooks[name] = functools.partial(function, **taken) if taken else function
    return hooks


def _is_borrowed(function: Any, module: ModuleType) -> bool:
    """As is the `close` of `from os import close`."""
    function = inspect.unwrap(getattr(function, "func", function))
    file = getattr(getattr(function, "__code__", None), "co_filename", "")
    if file and is_installed(file):
        return not is_installed(module.__file__ or "")
    return not file and is_standard(getattr(function, "__module__", None) or "")
