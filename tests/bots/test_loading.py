import codecs

import pytest

import cardhall
from cardhall import CardhallError
from cardhall.bots.spec import parse_spec

SOURCE = """
class Bluffer:
    def __init__(self, size=4):
        self.size = size

    def act(self, view):
        return f"raise {self.size}"  # café
"""


@pytest.fixture
def view():
    return cardhall.game("holdem").deal(seed=1).view(1)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Random", ("built-in", "random", None, {}, "Random")),
        (
            "deep=ismcts:sims=2000,seed=1",
            ("built-in", "ismcts", None, {"sims": 2000, "seed": 1}, "deep"),
        ),
        (
            r"C:\bots\my bot.py:Tight,bluff=0.2",
            ("file", r"C:\bots\my bot.py", "Tight", {"bluff": 0.2}, "Tight"),
        ),
        ("bots/random.py", ("file", "bots/random.py", None, {}, "random")),
        ("package.module:name", ("module", "package.module", "name", {}, "name")),
        ("x=cmd:./bot --level=3", ("cmd", "./bot --level=3", None, {}, "x")),
        (
            "http://127.0.0.1:4000",
            ("http", "http://127.0.0.1:4000", None, {}, "http://127.0.0.1:4000"),
        ),
    ],
)
def test_specs(text, parts):
    spec = parse_spec(text)
    assert (spec.kind, spec.target, spec.member, spec.arguments, spec.name) == parts


@pytest.mark.parametrize(
    "content",
    [
        SOURCE.encode(),
        codecs.BOM_UTF8 + SOURCE.replace("\n", "\r\n").encode(),
        SOURCE.encode("utf-16"),
        SOURCE.encode("cp1252"),
    ],
)
def test_a_file_as_editors_save_it(tmp_path, view, content):
    (tmp_path / "b.py").write_bytes(content)
    assert cardhall.bot(f"{tmp_path}/b.py").act(view) == "raise 4"
    assert cardhall.bot(f"{tmp_path}/b.py:Bluffer,size=9").act(view) == "raise 9"


def test_functions_objects_and_modules(tmp_path, monkeypatch, view):
    (tmp_path / "loaded_by_name.py").write_text(SOURCE, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    made = cardhall.bot("loaded_by_name:Bluffer,size=7")
    for given in (made, lambda view: "raise 7"):
        assert cardhall.bot(given).act(view) == "raise 7"


@pytest.mark.parametrize(
    ("source", "suffix", "reason"),
    [
        ("def act(view)\n", "", "SyntaxError on line 1"),
        ("\nimport no_such_thing\n", "", "ModuleNotFoundError on line 2"),
        ("x = 1\n", "", "no function act"),
        ("def act():\n    pass\n", "", "cannot call"),
        (SOURCE, ":Blufer", "Bluffer"),
        (SOURCE, ":Bluffer,sise=3", "sise"),
    ],
)
def test_a_broken_file_is_explained(tmp_path, source, suffix, reason):
    (tmp_path / "b.py").write_text(source, encoding="utf-8")
    with pytest.raises(CardhallError, match=reason):
        cardhall.bot(f"{tmp_path}/b.py{suffix}")


@pytest.mark.parametrize(
    ("spec", "reason"),
    [("tigth", "did you mean tight"), ("basic", "does not play holdem"), ("call:x=1", "argument")],
)
def test_a_wrong_built_in_is_explained(spec, reason):
    with pytest.raises(CardhallError, match=reason):
        cardhall.bot(spec, game="holdem")
