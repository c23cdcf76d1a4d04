"""A drill at the keyboard."""

from typing import Any

from cardhall.poker.drill import Drill
from cardhall.support.tables import text_table
from cardhall.support.words import plural
from cardhall.terminal.screen import Screen


def run_drill(drill: Drill, hands: int) -> None:
    """Play so many hands, or until the person quits."""
    screen = Screen()
    screen.show("Type an action or its number. Type quit to leave.", "dim")
    try:
        for number in range(1, hands + 1):
            question: dict[str, Any] | None = drill.deal()
            screen.heading(f"Hand {number}")
            while question:
                _ask(screen, question)
                _tell(screen, _choice(screen, drill, question["actions"]))
                question = drill.question
            screen.show(f"\n{_story(drill.table)}\n{score_text(drill)}", "bold")
    except (EOFError, KeyboardInterrupt):
        screen.show(f"\n{score_text(drill)}", "bold")


def score_text(drill: Drill) -> str:
    score = drill.score
    each = score["cost"] / max(score["hands"], 1)
    return (
        f"Score: {score['right']} of {plural(score['choices'], 'choice')} right in "
        f"{plural(score['hands'], 'hand')} · lost {score['cost']:,.2f} {drill.unit}, "
        f"{each:,.2f} a hand"
    )


def _story(table: dict[str, Any]) -> str:
    steps = (
        f"{(step['player'] or '').upper()} {step['action']}".strip() for step in table["history"]
    )
    return ", ".join(steps)


def _ask(screen: Screen, question: dict[str, Any]) -> None:
    hand, board = question["hand"], " ".join(question["board"])
    cards = f"{hand[:2]} {hand[2:]}" + (f" on {board}" if board else "")
    screen.show(f"\n{_story(question)}".rstrip())
    screen.show(f"You are {question['seat'].upper()} with {cards} · pot {question['pot']:,g}")
    screen.show(
        "   ".join(f"[{n}] {each}" for n, each in enumerate(question["actions"], 1)), "bold"
    )


def _choice(screen: Screen, drill: Drill, actions: list[str]) -> dict[str, Any]:
    while True:
        typed = input("Your move> ").strip().lower()
        if typed in ("q", "quit", "exit"):
            raise EOFError
        numbered = {str(number): action for number, action in enumerate(actions, 1)}
        begun = [action for action in actions if action.startswith(typed)]
        if typed in actions or typed in numbered or (typed and len(begun) == 1):
            return drill.play(typed if typed in actions else numbered.get(typed) or begun[0])
        screen.show(f"Choose from {', '.join(actions)}, or 1 to {len(actions)}.", "yellow")


def _tell(screen: Screen, choice: dict[str, Any]) -> None:
    verdict = "Right" if choice["right"] else "A mistake"
    colour = "green" if choice["right"] else "red"
    screen.show(f"{verdict}: {choice['action']} cost {choice['cost']:,.2f}.", colour)
    rows = [
        [action, f"{chance:.0%}", f"{choice['values'][action]:z,.2f}"]
        for action, chance in choice["strategy"].items()
    ]
    screen.show(text_table([["action", "solution", "value"], *rows], gap=2), "dim")
    if choice["rare"]:
        screen.show("The solution seldom or never comes this way, so this may be far off.", "dim")
