"""What a Python file imports and mentions, found without running it."""

import ast
import functools
import os
import sys
import warnings
from dataclasses import dataclass
from pathlib import Path

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_PACKAGE_FOLDERS = {"site-packages", "dist-packages"}
_PLAIN_CALLS = {"dict", "enumerate", "frozenset", "len", "list", "range", "set", "tuple", "zip"}
_STANDARD_LIBRARY = Path(os.__file__).parent


@dataclass(frozen=True)
class Outline:
    """The parts of a file's text that decide how it is loaded."""

    imports: tuple[str, ...]
    """Every module that it may import, by its full name. `from a import b` gives a and a.b."""
    words: frozenset[str]
    """Its names, attributes and strings."""
    is_inert: bool
    """Running it can neither draw a random number nor make a generator."""

    @property
    def packages(self) -> set[str]:
        """The first part of each import."""
        return set(map(top_of, self.imports))


def parse(source: str) -> ast.Module:
    """An empty module if the text is not Python, which loading it will report."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


@functools.lru_cache(512)
def outline(source: str) -> Outline:
    imports, words, tree = [], set(), parse(source)
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                imports += [alias.name for alias in names]
            case ast.ImportFrom(str(module), names, 0):
                imports += [module, *(f"{module}.{alias.name}" for alias in names)]
            case ast.Name(word) | ast.Attribute(_, word) | ast.alias(word):
                words.add(word)
            case ast.Constant(str(word)):
                words.add(word)
    is_inert = all(map(is_standard, imports)) and not _calls_as_it_loads(tree)
    return Outline(tuple(imports), frozenset(words), is_inert)


def _calls_as_it_loads(tree: ast.Module) -> bool:
    waiting: list[ast.AST] = [tree]
    while waiting:
        match node := waiting.pop():
            case ast.FunctionDef(decorator_list=[]) | ast.AsyncFunctionDef(decorator_list=[]):
                waiting.append(node.args)
            case ast.Lambda():
                waiting.append(node.args)
            case ast.Call(ast.Name(name)) if name in _PLAIN_CALLS:
                waiting += ast.iter_child_nodes(node)
            case ast.Call() | ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                return True
            case _:
                waiting += ast.iter_child_nodes(node)
    return False


def top_of(module: str) -> str:
    return module.partition(".")[0]


def is_standard(module: str) -> bool:
    """Whether it comes with Python or with Cardhall."""
    return top_of(module) in sys.stdlib_module_names or top_of(module) == "cardhall"


@functools.lru_cache(1024)
def is_installed(path: str | Path) -> bool:
    """Whether a file, or a folder of `sys.path`, is among the interpreter's libraries."""
    path = Path(path)
    return (
        not _PACKAGE_FOLDERS.isdisjoint(path.parts)
        or path.is_relative_to(_STANDARD_LIBRARY)
        or path == Path(sys.base_prefix, "DLLs")
    )
