"""The pictures and other files beside a source notebook. None that students need is left out, and none leaks."""

import base64
import os
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from html import unescape
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from rubaengine.core.refusal import Refusal
from rubaengine.reading.document import NOTICE
from rubaengine.reading.text import decoded

from ..course.beside import PRIVATE, contents
from ..course.folder import Course
from ..course.source import Json, Source, nbgrader_of, split

# All that Jupyter shows as an attachment.
PICTURES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp", ".bmp": "bmp"}
_IN_HTML = re.compile(r"""(?i)<(\w+)\b[^<>]*?\s(?:src|href)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]+:(?<!file:)|//|#|$")  # a web address, an attachment or a heading
_QUOTED = re.compile(r"""["']([^"'\n]+)["']""")
_MATHS = re.compile(r"\$\$.*?\$\$|\$[^$\n]*\$", re.DOTALL)


def _links(cell: Json) -> Iterator[tuple[str, bool]]:
    """Each address of a file in a text cell, and whether the file is shown there as a picture."""
    blocks = MarkdownIt().parse(_MATHS.sub("", cell["source"])) if cell["cell_type"] == "markdown" else []
    found = []
    for token in (each for block in blocks for each in (block, *(block.children or ()))):
        if token.type in ("image", "link_open"):
            found.append((str(token.attrs.get("src") or token.attrs.get("href") or ""), token.type == "image"))
        elif token.type in ("html_inline", "html_block"):
            tags = _IN_HTML.findall(re.sub(r"(?s)<!--.*?-->", "", token.content))
            found += [(unescape("".join(address)), tag.lower() == "img") for tag, *address in tags]
    return ((address, is_picture) for address, is_picture in found if not _ELSEWHERE.match(address))


def _path_of(address: str) -> str:
    return posixpath.normpath(unquote(re.split("[#?]", address)[0]))


def _is_linked(path: str, cell: Json) -> bool:
    return any(PurePosixPath(path).is_relative_to(_path_of(address)) for address, _ in _links(cell))


def _is_named(path: str, cell: Json) -> bool:
    """By its name, as a module, or by a folder of it from which code may pick."""
    file, text = PurePosixPath(path), unquote(cell["source"])
    ways = [rf"(?<![\w.-]){re.escape(file.name)}(?![\w-]|\.\w)"]
    if cell["cell_type"] == "code":
        ways += [rf"""["'](\./)?{re.escape(folder.name)}(/?["']|/[^"'\s]*[*{{])""" for folder in file.parents[:-1]]
        if file.suffix == ".py":
            ways.append(rf"(?m)^\s*(from|import) .*\b{re.escape(file.parts[0].removesuffix('.py'))}\b")
    return _is_linked(path, cell) or any(re.search(way, text) for way in ways)


def _paths_in_code(course: Course, folder: Path, cell: Json) -> Iterator[str]:
    """Each text in a code cell that leads to a file of the course's. Any other may be a file that the code makes."""
    for text in _QUOTED.findall(cell["source"]) if cell["cell_type"] == "code" else ():
        place = Path(os.path.normpath(folder / text))
        if os.path.isfile(place) and place.is_relative_to(course.root):
            yield text


def broken_links(course: Course, source: Source, released: Json) -> list[str]:
    """No route carries a file from outside the notebook's folder. nbgrader would hand out a plain one all the same."""
    folder, found = course.folder("source", source.homework), []
    notebooks = (f"{name}.ipynb" for name in split(released, source.homework))
    carried = [PurePosixPath(name) for name in (*source.for_students, *notebooks)]
    for cell in released["cells"]:
        for address in (*(address for address, _ in _links(cell)), *_paths_in_code(course, folder, cell)):
            if not any(name.is_relative_to(_path_of(address)) for name in carried):
                cause = (
                    f"{source.label} needs {unquote(address)}, which is no file for students in {course.shown(folder)}"
                )
                found.append(f"{cause}, so they would not get it. Put it there, and give its path from there.")
    if found and not source.is_plain:
        raise Refusal(found[0])
    return list(dict.fromkeys(found))


def files_for_students(course: Course, source: Source, released: Json) -> dict[str, bytes]:
    """All that are beside the notebook, but for the private ones.

    Beside a homework with checks, one that nothing names could be data or a marker's notes, so is refused.
    """
    files = contents(course, source.homework, source.for_students)
    folder = course.shown(course.folder("source", source.homework))
    modules = (decoded(content) for name, content in files.items() if name.endswith(".py"))
    cells = [*released["cells"], *({"cell_type": "code", "source": text} for text in modules)]
    for name, content in files.items():
        if not (source.is_plain or any(_is_named(name, cell) for cell in cells)):
            cause = f"{folder}/{name} is beside the notebook, but no cell that students get names it"
            remedy = f"If it is for students, name it in a cell. If not, move it into {folder}/{PRIVATE}."
            raise Refusal(f"{cause}, so nothing was handed out. {remedy}")
        for marker in (each for each in (source.solution.begin, source.hidden.begin) if each.encode() in content):
            cause = f"Students would get {folder}/{name}, but it has {marker} in it, and only a homework's notebooks"
            raise Refusal(f"{cause} have their answers taken out. Take them out, or move it into {folder}/{PRIVATE}.")
    return files


def _with_pictures_attached(cell: Json, files: Mapping[str, bytes]) -> Json:
    text, attachments = cell["source"], dict(cell.get("attachments", {}))
    for address in dict.fromkeys(address for address, is_picture in _links(cell) if is_picture):
        path = _path_of(address)
        if path in files and (kind := PICTURES.get(PurePosixPath(path).suffix.lower())):
            name = f"picture-{len(attachments)}.{kind}"
            attachments[name] = {f"image/{kind}": base64.b64encode(files[path]).decode()}
            written = "|".join(map(re.escape, (address, unquote(address), quote(unquote(address)))))
            text = re.sub(rf"""((?:\]\(|\]:|src\s*=)\s*["'<]?)(?:{written})(?![\w.-])""", rf"\1attachment:{name}", text)
    if text == cell["source"]:
        return cell
    # The grader would take a text that differs from the course's for the student's own.
    metadata = cell["metadata"] | ({} if nbgrader_of(cell).get("solution") else {NOTICE: True})
    return cell | {"source": text, "attachments": attachments, "metadata": metadata}


def self_contained(cells: Sequence[Json], files: Mapping[str, bytes]) -> tuple[list[Json], dict[str, bytes]]:
    """The cells with their pictures inside them, and the files that are still needed."""
    attached = [_with_pictures_attached(cell, files) for cell in cells]

    def is_needed(path: str) -> bool:
        needs = (_is_named(path, cell) if cell["cell_type"] == "code" else _is_linked(path, cell) for cell in attached)
        return any(needs) or not any(_is_linked(path, cell) for cell in cells)

    return attached, {path: content for path, content in files.items() if is_needed(path)}
