"""The libraries that a site's notebooks import, taken from this environment. A browser runs only pure Python."""

from collections.abc import Iterator, Sequence
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from rubaengine.core.refusal import Refusal

from ...authoring.setups import code_in, distributions_of, is_python, modules_imported
from ..handout.release import Release
from .parts import PINS, name_and_version

ON_THE_SITE = {canonicalize_name(name_and_version(file)[0]) for file in PINS["packages"]}
NO_BROWSER = {"tkinter", "turtle", "curses"}  # of the standard library
_PLATFORM = {"sys_platform": "emscripten", "platform_system": "Emscripten", "python_version": "3.14", "extra": ""}


def _refusal(release: Release, cause: str) -> Refusal:
    ways = f"`ruba handout {release.name}` gives a zip, and with --single a notebook for Colab or a hub."
    return Refusal(f"{release.source.label} {cause}, so the site was not written. {ways}")


def _with_their_needs(found: list[metadata.Distribution]) -> Iterator[metadata.Distribution]:
    seen = set(ON_THE_SITE)
    for each in found:
        if (name := canonicalize_name(each.name)) not in seen:
            seen.add(name)
            yield each
            needs = map(Requirement, each.requires or ())
            found += [metadata.distribution(n.name) for n in needs if not n.marker or n.marker.evaluate(_PLATFORM)]


def _files_for(release: Release, module: str) -> Iterator[tuple[str, bytes]]:
    if not (found := distributions_of([module])):
        raise _refusal(release, f"imports {module}, which is not installed here")
    for each in _with_their_needs(found):
        if "-none-any" not in (each.read_text("WHEEL") or ""):
            raise _refusal(
                release, f"imports {module}, and the site cannot carry {each.name}, as it is not pure Python"
            )
        own = (file for file in each.files or () if file.parts[0] != ".." and file.suffix != ".pyc")
        yield from ((file.as_posix(), file.read_binary()) for file in own)


def bundled_libraries(releases: Sequence[Release]) -> dict[str, bytes]:
    files = dict[str, bytes]()
    for release in releases:
        if not is_python(release.source):
            raise _refusal(release, "is not in Python")
        for module in sorted(NO_BROWSER.intersection(modules_imported(code_in(release.source.notebook)))):
            raise _refusal(release, f"imports {module}, which no browser has")
        for module in sorted({each.partition(".")[0] for each in release.libraries}):
            try:
                files.update(_files_for(release, module))
            except metadata.PackageNotFoundError as error:
                raise _refusal(release, f"imports {module}, whose {error.name} is not installed here") from None
    return files
