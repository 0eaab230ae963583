"""The pictures and other files beside a source notebook. None that students need is left out, and none leaks."""

import base64
import os
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatch
from html import unescape
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from rubaengine.core.refusal import Refusal
from rubaengine.reading.document import NOTICE
from traitlets.config.loader import LazyConfigValue

from ..course.folder import Course
from ..course.source import Json, Source, nbgrader_of

# nbgrader's own default, and what editors and operating systems leave behind.
IGNORED = ("*.pyc", "__pycache__", "feedback", ".*", "*~", "Thumbs.db", "desktop.ini")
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


def _files_beside(course: Course, homework: str) -> dict[str, Path]:
    notebook = course.notebook("source", homework)
    own = course.option("CourseDirectory", "ignore", [])
    ignored = [*IGNORED, *(own.get_value([]) if isinstance(own, LazyConfigValue) else own)]
    files = {path.relative_to(notebook.parent): path for path in sorted(notebook.parent.rglob("*")) if path.is_file()}
    return {
        name.as_posix(): path
        for name, path in files.items()
        if path != notebook and not any(fnmatch(part, pattern) for part in name.parts for pattern in ignored)
    }


def _paths_in_code(course: Course, folder: Path, cell: Json) -> Iterator[str]:
    """Each text in a code cell that leads to a file of the course's. Any other may be a file that the code makes."""
    for text in _QUOTED.findall(cell["source"]) if cell["cell_type"] == "code" else ():
        place = Path(os.path.normpath(folder / text))
        if os.path.isfile(place) and place.is_relative_to(course.root):
            yield text


def refuse_broken_links(course: Course, source: Source, released: Json) -> None:
    """No route carries a file from outside the notebook's folder."""
    folder = course.folder("source", source.homework)
    carried = [PurePosixPath(name) for name in (*_files_beside(course, source.homework), f"{source.homework}.ipynb")]
    for cell in released["cells"]:
        for address in (*(address for address, _ in _links(cell)), *_paths_in_code(course, folder, cell)):
            if not any(name.is_relative_to(_path_of(address)) for name in carried):
                cause = f"{source.label} needs {unquote(address)}, which is no file in {course.shown(folder)}"
                raise Refusal(f"{cause}, so students would not get it. Put it there, and give its path from there.")


def files_for_students(course: Course, source: Source, released: Json) -> dict[str, bytes]:
    """All that are beside the notebook. One that it never names could be data or a marker's notes, so is refused."""
    refuse_broken_links(course, source, released)
    files, folder = {}, course.shown(course.folder("source", source.homework))
    for name, path in _files_beside(course, source.homework).items():
        if not any(_is_named(name, cell) for cell in released["cells"]):
            cause = f"{course.shown(path)} is beside the notebook, but no cell that students get names it"
            remedy = f"If it is for students, name it in a cell. If not, move it out of {folder}."
            raise Refusal(f"{cause}, so nothing was handed out. {remedy}")
        files[name] = path.read_bytes()
        for marker in (each for each in (source.solution.begin, source.hidden.begin) if each.encode() in files[name]):
            cause = f"{source.label} names {name}, so students would get it, but it has {marker} in it"
            raise Refusal(f"{cause}. Only {source.homework}.ipynb has its answers taken out. Move them there.")
    return files


def _with_pictures_attached(cell: Json, files: Mapping[str, bytes]) -> Json:
    text, attachments = cell["source"], dict(cell.get("attachments", {}))
    for address in dict.fromkeys(address for address, is_picture in _links(cell) if is_picture):
        path = _path_of(address)
        if kind := PICTURES.get(PurePosixPath(path).suffix.lower()):
            name = f"picture-{len(attachments)}.{kind}"
            attachments[name] = {f"image/{kind}": base64.b64encode(files[path]).decode()}
            written = "|".join(map(re.escape, (address, unquote(address), quote(unquote(address)))))
            text = re.sub(rf"""((?:\]\(|\]:|src\s*=)\s*["'<]?)(?:{written})(?![\w.-])""", rf"\1attachment:{name}", text)
    if text == cell["source"]:
        return cell
    # The grader would take a text that differs from the course's for the student's own.
    metadata = cell["metadata"] | ({} if nbgrader_of(cell).get("solution") else {NOTICE: True})
    return cell | {"source": text, "attachments": attachments, "metadata": metadata}


def self_contained(source: Source, cells: Sequence[Json], files: Mapping[str, bytes]) -> list[Json]:
    """The cells with their pictures inside them. Refuses if any other file is needed."""
    attached = [_with_pictures_attached(cell, files) for cell in cells]
    for path in files:
        was_linked = any(_is_linked(path, cell) for cell in cells)
        needs = (_is_named(path, cell) if cell["cell_type"] == "code" else _is_linked(path, cell) for cell in attached)
        if any(needs) or not was_linked:
            cause = f"{source.label} needs {path}, but a single notebook carries only the pictures in its text"
            raise Refusal(f"{cause}. Leave out --single, or use `ruba site`.")
    return attached
