"""`ruba update`: offers a course the kit's newer notebooks. One that was edited is never replaced."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ..course.files import write_whole
from ..course.folder import Course
from ..course.source import KINDS, Json, nbgrader_of, read_notebook
from ..course.starter import starter
from ..store.folders import count_hand_ins

EDITIONS = "editions.json"  # the digest of every notebook that the starter has had
EDITION = "ruba_edition"  # in a notebook's metadata: the digest that it had before any edit
UPDATES = "updates"


def digest_of(notebook: Json) -> str:
    """Blind to what running and saving a notebook changes."""
    cells = [
        [cell["cell_type"], cell["source"], cell.get("attachments") or {}, cell["metadata"].get("tags") or []]
        + [nbgrader_of(cell).get(key) or 0 for key in ("grade_id", *KINDS)]
        + [float(nbgrader_of(cell).get("points", 0))]
        for cell in notebook["cells"]
        if cell["source"].strip() or nbgrader_of(cell)
    ]
    return hashlib.sha256(json.dumps(cells, sort_keys=True).encode()).hexdigest()[:16]


class Offer(NamedTuple):
    words: str
    files: dict[Path, bytes]  # to write, in this order


def _free_place(path: Path, content: bytes) -> Path:
    """Where this content already is, or else a name that is not taken."""
    names = (path, *(path.with_stem(f"{path.stem}-{n}") for n in range(2, 1000)))
    return next(place for place in names if not place.exists() or place.read_bytes() == content)


def _offer(course: Course, homework: str) -> Offer:
    path, newer = course.notebook("source", homework), starter().notebook(homework).read_bytes()
    if not path.is_file():
        return Offer("is not in this course. `ruba init .` adds it.", {})
    own, latest = read_notebook(path), digest_of(read_notebook(starter().notebook(homework)))
    if latest in (digest_of(own), own.get("metadata", {}).get(EDITION)):
        return Offer("is up to date" + ("." if digest_of(own) == latest else ", and has your edits."), {})
    edited = digest_of(own) not in json.loads((starter().folder / EDITIONS).read_bytes())[homework]
    if edited or count_hand_ins(course, homework):
        beside = _free_place(course.root / UPDATES / path.name, newer)
        reason = "has your edits" if edited else "has hand-ins"
        words = f"{reason}, so it stays. The newer notebook, to compare or copy from: {course.shown(beside)}"
        return Offer(words, {} if beside.exists() else {beside: newer})
    kept = _free_place(course.root / UPDATES / f"{homework}-before.ipynb", path.read_bytes())
    words = f"is as the kit made it, so the newer one replaces it. The old one is kept: {course.shown(kept)}"
    return Offer(words, {kept: path.read_bytes(), path: newer})


def update(course: Course, agreed: Callable[[], bool], say: Callable[[str], None]) -> None:
    offers = {homework: _offer(course, homework) for homework in starter().homeworks}
    for homework, offer in offers.items():
        say(f"{homework} {offer.words}")
    files = {path: content for offer in offers.values() for path, content in offer.files.items()}
    if not files or not agreed():
        say("Nothing was changed." + (" Add --yes to go ahead." if files else ""))
        return
    for path, content in files.items():
        write_whole(path, content)
    replaced = [homework for homework in offers if course.notebook("source", homework) in files]
    say(" ".join(["Done.", *(f"Run `ruba handout {homework}` before you give it out." for homework in replaced)]))
