"""All of Cardhall's HTML comes from Jinja2 templates, which escape every value."""

import functools
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from cardhall.support.errors import printable

if TYPE_CHECKING:
    from jinja2 import Environment


def render(template: str, /, **values: Any) -> str:
    """`template` is a path inside the package, such as `core/view.html`."""
    return _environment().get_template(template).render(values)


def notebook_html(parts: Iterable[str | Sequence[Sequence[str]]]) -> str:
    """Paragraphs and tables, for a `_repr_html_`. A table's first row is its heading.

    >>> print(notebook_html(["1 < 2"]).strip())
    <p style="white-space: pre-wrap">1 &lt; 2</p>
    """
    return render("support/notebook.html", parts=parts)


@functools.cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    return Environment(
        loader=PackageLoader("cardhall", ""),
        autoescape=True,
        finalize=_without_control_characters,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _without_control_characters(value: object) -> object:
    if isinstance(value, str) and not hasattr(value, "__html__"):
        return "\n".join(map(printable, value.split("\n")))
    return value
