"""Finding the bot in a module, and making a bot of a function, a class or an object."""

import contextlib
import copy
import functools
import inspect
import sys
import weakref
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from cardhall.bots.coroutines import blocking, is_coroutine
from cardhall.bots.interface import Bot
from cardhall.bots.loading.global_generators import seed_globals
from cardhall.bots.loading.own_generators import reseed, sources_in
from cardhall.bots.spec import Spec
from cardhall.core.view import View
from cardhall.support.errors import CardhallError, quoted, unknown
from cardhall.support.seeds import derive
from cardhall.support.user_code import UserCodeError, explain, short_path


class FunctionBot:
    """A function as a bot, with the hooks that stand beside it."""

    def __init__(self, act: Callable[[View], str], hooks: Mapping[str, Any]) -> None:
        self.act: Any = act  # set on the instance, to spare a call for each decision
        vars(self).update(hooks)


class WrappedBot:
    """Stands in for a bot, whose every method it runs through a decorator."""

    __wrapped__: Any
    _around: Callable[[Any], Any]
    _release: Callable[[], object]
    act: Any

    def __init__(
        self, bot: Bot, around: Callable[[Any], Any], release: Callable[[], object] = list
    ) -> None:
        """`release` is called once, when the bot is closed or forgotten."""
        vars(self).update(__wrapped__=bot, _around=around, act=around(bot.act))
        vars(self).update(_release=weakref.finalize(self, release))

    def __getattr__(self, name: str) -> Any:
        value = getattr(self.__wrapped__, name)
        is_method = inspect.isroutine(value) or isinstance(value, functools.partial)
        return self._around(value) if is_method else value

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.__wrapped__, name, value)

    def __deepcopy__(self, memo: dict[int, Any]) -> "WrappedBot":
        return WrappedBot(copy.deepcopy(self.__wrapped__, memo), self._around)

    def __reduce__(self) -> tuple[Any, ...]:
        return copy.copy, (self.__wrapped__,)

    def close(self) -> None:
        try:
            if method := getattr(self.__wrapped__, "close", None):
                self._around(method)()
        finally:
            self._release()


def reseeded(
    make: Callable[[], Bot],
    found: Any,
    seed: int,
    modules: Mapping[str, ModuleType],
    undo: contextlib.ExitStack | None = None,
) -> Bot:
    """The bot that `make` makes of `found`, with every generator that it holds seeded anew.

    `undo` is given what puts them back, for generators that are the caller's.
    """

    def reseed_from(root: Any, seed: int) -> None:
        sources = sources_in([*modules.values(), root], modules)
        if undo is not None:
            for source in sources:
                undo.callback(source.restore, source.state())
        reseed(sources, seed)

    if inspect.isclass(found):  # its constructor may draw
        reseed_from(found, constructor_seed := derive(seed, "constructor"))
        seed_globals(constructor_seed)
    bot = make()
    reseed_from(bot, seed)
    return bot


def fresh(given: Any) -> Any:
    """A copy of an object, so that what it saw in one seat does not follow it to the next."""
    if inspect.isclass(given) or inspect.isroutine(given):
        return given
    try:
        return copy.deepcopy(given)
    except Exception as error:
        raise CardhallError(
            f"cannot copy the bot {quoted(given)} ({explain(error)}); pass its class instead"
        ) from error


def parameters_of(maker: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    # Not cached for users' code: a file is run anew for each block, and would pile up.
    ours = getattr(maker, "__module__", "").startswith("cardhall.")
    return (_signature if ours else inspect.signature)(maker).parameters


_signature = functools.lru_cache(256)(inspect.signature)


def awaited(bot: Bot) -> Bot:
    """The bot, with plain methods in place of any coroutines."""
    methods = (getattr(bot, name, None) for name in ("act", "observe", "probabilities", "close"))
    return WrappedBot(bot, blocking) if any(map(is_coroutine, filter(None, methods))) else bot


def instantiate(
    found: Any,
    arguments: Mapping[str, Any],
    seed: int | None,
    name: str,
    hooks: Mapping[str, Any] | None = None,
) -> Bot:
    return awaited(_as_bot(found, arguments, seed, name, hooks or {}))


def _as_bot(
    found: Any, arguments: Mapping[str, Any], seed: int | None, name: str, hooks: Mapping[str, Any]
) -> Bot:
    is_class = inspect.isclass(found)
    if not hasattr(found, "act") and (is_class or not callable(found)):
        raise CardhallError(f"{name} is not a bot: it has no method act(view)")
    if hasattr(found, "act") and not is_class:
        if arguments:
            raise CardhallError(f"{name} is an object, so it takes no arguments; name its class")
        ready: Bot = found
        return ready
    if not arguments and _takes_only_a_view(found):
        return FunctionBot(found, hooks)
    if is_class and seed is not None and "seed" in parameters_of(found):
        arguments = {"seed": seed, **arguments}
    try:
        inspect.signature(found).bind(*([] if is_class else ["view"]), **arguments)
    except TypeError as error:
        wanted = "its arguments" if is_class else "a view"
        raise CardhallError(f"cannot call {name} with {wanted}: {error}") from None
    if not is_class:
        act = functools.partial(found, **arguments) if arguments else found
        return FunctionBot(act, hooks)
    try:
        made: Bot = found(**arguments)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        filename = getattr(sys.modules.get(found.__module__), "__file__", None)
        raise UserCodeError(f"cannot start {name}: {explain(error, filename)}") from error
    return made


def _takes_only_a_view(found: Any) -> bool:
    """The usual case, which `inspect.signature` takes as long as a hand to confirm."""
    code = found.__code__ if inspect.isfunction(found) else None
    return code is not None and (code.co_argcount, code.co_kwonlyargcount) == (1, 0)


def described(name: str, path: Path | None) -> str:
    """A bot's name for an error, with its file if the name does not say which that is."""
    return (
        name if path is None or short_path(path) == f"{name}.py" else f"{name} ({short_path(path)})"
    )


def member_of(module: ModuleType, spec: Spec) -> Any:
    """The named member; else `act`, `bot`, or the module's one class that has `act`."""
    names = vars(module)
    if spec.member is not None:
        if not hasattr(module, spec.member):
            own = [k for k, v in names.items() if getattr(v, "__module__", "") == module.__name__]
            raise unknown(f"name in {spec.target}:", spec.member, own)
        return getattr(module, spec.member)
    if "act" in names:
        return names["act"]
    if hasattr(names.get("bot"), "act"):
        return names["bot"]
    classes = [
        name
        for name, value in names.items()
        if inspect.isclass(value) and value.__module__ == module.__name__ and hasattr(value, "act")
    ]
    if len(classes) == 1:
        return names[classes[0]]
    if classes:
        raise CardhallError(f"{spec.target} has several bots; say {spec.target}:{classes[0]}")
    raise CardhallError(f"{spec.target} has no function act(view), and no class with that method")
