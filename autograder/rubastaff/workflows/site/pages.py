"""What the site tells students: its front page, and its words in each notebook."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from ...authoring.notices import due_date
from ...course.published import APP
from ...course.source import Json, notebook_text, split
from ...course.template import filled
from ...pages.rendering import page_around
from ..handout.release import Release
from ..update import digest_of

KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
OPENING = (
    "**On the course's web page, your work lives in this browser, on this device.** It is saved as you type, "
    "but nobody else has it, and a private window or clearing the browser's data loses it. So press "
    "**Save and download** at the end of each sitting. "
    "With that file, **Open a downloaded file** carries on anywhere.\n\n"
    "With no keyboard, run a cell with the ▶ button. In a browser, ■ can stop a cell only by restarting Python. "
    "It offers to, and your code is kept."
)
ENDING = "On the course's web page, **Save and download** at the top gives you the file. That does not hand it in."


class SitePage(NamedTuple):
    """One notebook."""

    name: str  # of its folder, and of its file
    notebook: Json
    release: Release


def pages_of(release: Release) -> list[SitePage]:
    notebooks = split(release.for_students(OPENING, ENDING), release.name).items()
    return [
        SitePage(name if name == release.name else f"{release.name}-{name}", own, release) for name, own in notebooks
    ]


def site_notebook(page: SitePage) -> str:
    own = {"kernelspec": KERNEL, "ruba_site": digest_of(page.notebook)}  # by which an older copy is known
    return notebook_text(page.notebook | {"metadata": page.notebook["metadata"] | own})


def _card(page: SitePage) -> str:
    release, path = page.release, quote(f"{page.name}/{page.name}.ipynb")
    address = f"{APP}/notebooks/index.html?path={path}&latest"  # or whichever copy of it was last worked in
    heading = "".join(cell["source"] for cell in page.notebook["cells"][:1]).lstrip().partition("\n")[0]
    title = heading.removeprefix("# ") if heading.startswith("# ") else release.title
    title = title if page.name == release.name else f"{release.title}: {page.name.removeprefix(f'{release.name}-')}"
    due = due_date(release.settings, release.name)
    return (
        f'<div class="card"><h3><a href="{escape(address)}">{escape(title)}</a></h3>'
        + (f"<p>Due {escape(due)}</p>" if due else "")
        + "</div>"
    )


def front_page(pages: Sequence[SitePage]) -> str:
    body = filled("site.html", homeworks="\n".join(map(_card, pages)))
    return page_around(pages[0].release.settings.title or "Homeworks", body)
