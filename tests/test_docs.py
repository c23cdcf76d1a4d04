"""The manual's examples and commands run, and its links lead somewhere."""

import contextlib
import doctest
import importlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest
import typer
from networking import HOST, address_from, free_port, process
from support import CARDHALL, ROOT, cli

import cardhall
from cardhall.cli.main import app

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = sorted(path for path in (ROOT / "examples").iterdir() if path.suffix in (".py", ".js"))
SAMPLES = ROOT / "tests" / "samples"
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def blocks(page, *languages):
    found = BLOCK.findall(page.read_text("utf-8"))
    return [(language, text) for language, text in found if language in languages]


def save_named(text, folder):
    """A block that starts with `# name.py` is that file."""
    if named := re.match(r"# (\S+\.py)\n", text):
        (folder / named[1]).parent.mkdir(exist_ok=True)
        (folder / named[1]).write_text(text, encoding="utf-8")
    return named


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python", "sh")], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    script = []
    for language, text in blocks(page, "python", "sh"):
        if save_named(text, tmp_path):
            continue
        if language == "python":
            script.append(text)
        else:
            for line in text.replace("\\\n", "").splitlines():
                if line.startswith("cardhall "):
                    cli(*shlex.split(line, comments=True)[1:], cwd=tmp_path)
    (tmp_path / "page.py").write_text("\n".join(script), encoding="utf-8")
    done = subprocess.run([sys.executable, "page.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


# What a reader would supply, and counts that are cut to keep the suite short.
STAND_INS = {
    "FOLDER --player NAME": f"{(SAMPLES / 'run-1').as_posix()} --player tight",
    "~/HandHistory": (SAMPLES / "sites").as_posix(),
    "--player alder": "--player Hero",
    "join https://cards.example.com": "join 127.0.0.1:8000 --new kuhn",
    "./example_player holdem.nolimit.2p.reverse_blinds.game 127.0.0.1 18791": "",
    "cardhall join acpc://127.0.0.1:18791 --bot best": "",
    "-o stack=20000 -o blinds=50,100": "-o stack=20000 -o blinds=50,100 --deals 2\n"
    "cardhall join acpc://127.0.0.1:18791 --bot best",
    "[LOG]": "",
    "drill btn.solution": f"drill {(SAMPLES / 'estimate-2.solution').as_posix()}",
    "Ks7h2d --bets 66%": "Ks7h2d9c --bets 66%",
    "train euchre": "train leduc",
    "euchre policy:mine.policy basic": "leduc policy:mine.policy random --deals 20",
    "euchre basic --minutes": "leduc random --deals 20 --minutes",
    "--against basic": "--against random",
    "dask scheduler": "dask scheduler --port 8786",
    "--deals 100000": "--deals 20",
    "--hands 100": "--hands 2",
    "contest new cup": "contest new cup --deals 20",
    "-o blinds=5,10": "-o blinds=5,10 --deals 20",
    "--minutes 2": "--minutes 0.02",
    ".policy ismcts": ".policy ismcts --deals 2",
    "search=true ismcts": "search=true ismcts --deals 2",
    "ismcts random": "ismcts random --deals 2",
    "euchre_player.py basic": "euchre_player.py basic --deals 20",
}
COMMAND = re.compile(
    r"(?:^ *(?:\$ )?|: )((?:CARDHALL_\w+=\S+ )?(?:cardhall [a-z]|dask |python \S+_player).*)", re.M
)
LISTENS = re.compile(r"cardhall (serve|host|match .*acpc:)|dask |http_player.py \d")
PORTS = re.compile(r"\b(?:4000|8000|8786|8787|18791)\b")


def sessions(path):
    """Commands that need a server, a person or the reader's files: a list for each block."""
    texts = [path.read_text("utf-8")]
    if path.suffix == ".md":
        texts = [text for _, text in blocks(path, "console")]
    for shown, stand_in in STAND_INS.items():
        texts = [text.replace(shown, stand_in) for text in texts]
    return [lines for lines in map(COMMAND.findall, texts) if "cardhall " in " ".join(lines)]


def start(line, folder, port):
    words, env = shlex.split(line, comments=True), {**os.environ, "BROWSER": "true"}
    if "=" in words[0]:
        env.update([words.pop(0).split("=")])
    if words[1] in ("serve", "host", "serve-bot"):
        words += ["--host", HOST] + ([] if "--port" in words else ["--port", port])
    program = {"cardhall": CARDHALL, "dask": [sys.executable, "-m", "dask"]}
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return process(
        *program.get(words[0], [sys.executable]), *words[1:], cwd=folder, env=env, **pipes
    )


@pytest.mark.parametrize(
    "path", [path for path in PAGES + EXAMPLES if sessions(path)], ids=lambda path: path.name
)
def test_the_sessions_run(path, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "class").mkdir()
    for name in ("mybot.py", "class/a.py", "class/b.py"):
        shutil.copy(ROOT / "examples" / "mybot.py", tmp_path / name)
    with zipfile.ZipFile(tmp_path / "march.zip", "w") as archive:
        archive.write(SAMPLES / "sites" / "pokerstars.txt", "march.txt")
    for _, text in blocks(path, "python"):
        save_named(text, tmp_path)
    for lines in sessions(path):
        ports = {port: str(free_port()) for port in ("8000", *PORTS.findall(" ".join(lines)))}
        with contextlib.ExitStack() as running:
            guests = []
            for line in lines:
                line = PORTS.sub(lambda port, ports=ports: ports[port[0]], line)
                started = running.enter_context(start(line, tmp_path, ports["8000"]))
                if LISTENS.search(line):
                    address_from(started.stdout)
                    running.callback(stop, started)
                elif "cardhall join" in line:  # guests wait for each other
                    guests.append(started)
                else:
                    out = started.communicate("1\n", timeout=500)[0]
                    assert started.returncode == int("peek.py" in line), f"{line}\n{out}"
            for guest in guests:
                guest.stdin.write("1\n")
                guest.stdin.close()
            for guest in guests:
                out = guest.stdout.read()
                assert guest.wait() == 0, out


def stop(server):
    """Gently, so that Dask's worker ends its own processes."""
    assert not server.poll(), server.stdout.read()
    server.terminate()
    server.wait(60)


SOURCE = ROOT / "src"
WITH_DOCTESTS = [
    ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(SOURCE.rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


@pytest.mark.parametrize("module", WITH_DOCTESTS)
def test_the_docstrings_examples_run(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, flags = {"cardhall": cardhall}, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    done = doctest.testmod(importlib.import_module(module), extraglobs=names, optionflags=flags)
    assert done.attempted and not done.failed


def test_commands_in_running_text_name_real_flags():
    for page in PAGES:
        for words in re.findall(r"`cardhall ([a-z][^`]*)`", page.read_text("utf-8")):
            command, words = typer.main.get_command(app), words.split()
            while hasattr(command, "commands") and words and not words[0].isupper():
                assert words[0] in command.commands, f"{page.name}: cardhall {words[0]}"
                command = command.commands[words.pop(0)]
            known = {flag for each in command.params for flag in each.opts + each.secondary_opts}
            shown = {word for word in words if word.startswith("--")} - {"--help"}
            assert shown <= known, f"{page.name}: {command.name} {shown - known}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to {path}#{anchor}"
    assert all(f"(docs/{page.name})" in PAGES[0].read_text("utf-8") for page in PAGES[1:])
