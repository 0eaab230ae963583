"""One self-contained page from a template. Every value is escaped, and no script but the page's own can run."""

import hashlib
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from rubaengine.core.words import counted, printable

from .comments import comment_html

HERE = Path(__file__).parent
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def _shown(value: object) -> object:
    if isinstance(value, float):
        return f"{round(value, 2):g}"
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


_TEMPLATES = Environment(
    loader=FileSystemLoader(HERE / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    auto_reload=False,
    finalize=_shown,
)
_TEMPLATES.filters |= {"counted": counted, "with_code": lambda text: Markup(comment_html(text))}
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


@cache
def _static(name: str | Path) -> str:
    return (HERE / "static" / name).read_text(encoding="utf-8")


def rendered(
    template: str | Path, title: str, static: Sequence[str | Path] = ("page.css",), /, **values: object
) -> str:
    """`static` names the style sheets and scripts that go inside. A path gives a file that lies elsewhere."""
    style, script = ("".join(_static(name) for name in static if Path(name).suffix == kind) for kind in (".css", ".js"))
    digest = b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = POLICY + (f"; script-src 'sha256-{digest}'" if script else "")
    own = {"title": title, "policy": Markup(policy), "style": Markup(style), "script": Markup(script)}
    if isinstance(template, Path):
        return _TEMPLATES.from_string(_static(template)).render(**own, **values)
    return _TEMPLATES.get_template(template).render(**own, **values)


def fragment(template: str, /, **values: object) -> Markup:
    return Markup(_TEMPLATES.get_template(template).render(**values))


def page_around(title: str, html: str) -> str:
    """For a body that is already escaped."""
    return rendered("page.html", title, body=Markup(html))
