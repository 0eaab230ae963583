"""What the site tells students: its front page, and its words in each notebook."""

from collections.abc import Sequence
from html import escape
from urllib.parse import quote

from ...authoring.notices import due_date
from ...course.published import APP
from ...course.source import notebook_text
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


def site_notebook(release: Release) -> str:
    notebook = release.for_students(OPENING, ENDING)
    own = {"kernelspec": KERNEL, "ruba_site": digest_of(notebook)}  # by which an older copy is known
    return notebook_text(notebook | {"metadata": notebook["metadata"] | own})


def _card(release: Release) -> str:
    path = quote(f"{release.name}/{release.name}.ipynb")
    address = f"{APP}/notebooks/index.html?path={path}&latest"  # or whichever copy of it was last worked in
    heading = release.for_students()["cells"][0]["source"].lstrip().partition("\n")[0]
    title = heading.removeprefix("# ") if heading.startswith("# ") else release.title
    due = due_date(release.settings, release.name)
    return (
        f'<div class="card"><h3><a href="{escape(address)}">{escape(title)}</a></h3>'
        + (f"<p>Due {escape(due)}</p>" if due else "")
        + "</div>"
    )


def front_page(releases: Sequence[Release]) -> str:
    body = filled("site.html", homeworks="\n".join(map(_card, releases)))
    return page_around(releases[0].settings.title or "Homeworks", body)
