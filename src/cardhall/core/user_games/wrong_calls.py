"""Naming the argument that a call in a user's rules gets wrong, where Numba would list types."""

import ast
import inspect
from collections.abc import Mapping
from typing import Any


def wrong_call(source: str, line: int, names: Mapping[str, Any]) -> str | None:
    """What is wrong with a call on that line, if its function's signature shows it.

    >>> wrong_call("deal(rng, 5)", 1, {"deal": lambda count, rng: None})
    'deal takes (count, rng): rng is in the place of count'
    """
    for call in ast.walk(ast.parse(source)):
        if not isinstance(call, ast.Call) or not call.lineno <= line <= (call.end_lineno or 0):
            continue
        function = _named(call.func, names)
        function = getattr(function, "py_func", function)
        if not inspect.isfunction(function) or any(isinstance(a, ast.Starred) for a in call.args):
            continue
        signature = inspect.signature(function)
        takes = f"{ast.unparse(call.func)} takes ({', '.join(signature.parameters)})"
        try:
            given = signature.bind(*call.args, **{str(k.arg): k.value for k in call.keywords})
        except TypeError as error:
            return f"{takes}: {error}"
        for parameter, argument in given.arguments.items():
            name = getattr(argument, "id", None)
            if name in ("state", "rng") and name != parameter and name in signature.parameters:
                return f"{takes}: {name} is in the place of {parameter}"
    return None


def _named(node: ast.expr, names: Mapping[str, Any]) -> Any:
    if isinstance(node, ast.Attribute):
        return getattr(_named(node.value, names), node.attr, None)
    return names.get(node.id) if isinstance(node, ast.Name) else None
