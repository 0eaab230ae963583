"""Fetches a site's pinned parts through this machine's own pip and npm settings, and keeps them in a cache."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import urllib.request
from collections.abc import Callable, Sequence
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path
from rubaengine.core.refusal import Refusal
from rubaengine.core.words import counted

PINS: dict[str, dict[str, str]] = tomllib.loads(Path(__file__).with_name("parts.toml").read_text(encoding="utf-8"))
HASHES = {name: digest for group in PINS.values() for name, digest in group.items()}
# Pure wheels, whatever this machine's own Python is.
PIP = ("download", "--no-deps", "--only-binary=:all:", "--platform=any", "--python-version=3.14", "--quiet")
MOST_SECONDS = 600
STATIC = Path(__file__).with_name("static")


class Parts(NamedTuple):
    runtime: Path
    extensions: list[Path]
    packages: list[Path]


class NotFetched(Exception):
    """Holds what the tool or the server said."""


def cache_folder() -> Path:
    return user_cache_path("rubamazzetto", appauthor=False) / "site"


def name_and_version(file: str) -> tuple[str, str]:
    name, version, *_ = file.removesuffix(".tgz").split("-")
    return name, version


def _is_sound(path: Path) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == HASHES[path.name]


def _run(tool: str, command: Sequence[str], folder: Path) -> None:
    try:
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=MOST_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise NotFetched(f"{tool} had not finished after {MOST_SECONDS // 60} minutes.") from None
    if done.returncode:
        said = [line for line in done.stderr.decode(errors="replace").splitlines() if line.strip()]
        raise NotFetched("\n".join([f"{tool} said:", *(f"    {line[:300]}" for line in said[-4:])]))


def _with_pip(files: Sequence[str], folder: Path) -> None:
    wanted = ["==".join(name_and_version(file)) for file in files]
    _run("pip", [sys.executable, "-m", "pip", *PIP, "--disable-pip-version-check", "--retries=2", *wanted], folder)


def _with_npm(files: Sequence[str], folder: Path) -> None:
    """Where there is no npm, straight from the registry that the environment names, or else from JupyterLab's."""
    [file] = files
    name, version = name_and_version(file)
    if npm := shutil.which("npm"):
        return _run("npm", [npm, "pack", f"{name}@{version}", "--loglevel=error", "--fetch-retries=0"], folder)
    from jupyterlab.commands import YARN_DEFAULT_REGISTRY

    registry = os.environ.get("npm_config_registry") or os.environ.get("NPM_CONFIG_REGISTRY")  # noqa: SIM112
    address = f"{(registry or YARN_DEFAULT_REGISTRY).rstrip('/')}/{name}/-/{file}"
    try:
        with urllib.request.urlopen(address, timeout=60) as response:
            (folder / file).write_bytes(response.read())
    except (OSError, ValueError, HTTPException) as error:
        raise NotFetched(f"There is no npm here, and the registry itself gave: {error}") from None


def _fetch(files: Sequence[str], fetcher: Callable[[Sequence[str], Path], None], cache: Path) -> None:
    """Only a file with the right hash ever enters the cache."""
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        fetcher(files, Path(scratch))
        for path in filter(_is_sound, (Path(scratch, file) for file in files)):
            path.replace(cache / path.name)
    if wrong := [file for file in files if not _is_sound(cache / file)]:
        raise NotFetched(f"What came as {', '.join(wrong)} does not have the pinned hash, so it was thrown away.")


def fetch_parts(say: Callable[[str], None]) -> Parts:
    cache = cache_folder()
    cache.mkdir(parents=True, exist_ok=True)

    def missing(suffix: str) -> list[str]:
        return [file for file in HASHES if file.endswith(suffix) and not _is_sound(cache / file)]

    say(f"{len(HASHES) - len(missing(''))} of the site's {len(HASHES)} parts are in {cache}")
    problems = []
    for suffix, index, fetcher in ((".whl", "pip's index", _with_pip), (".tgz", "npm's registry", _with_npm)):
        if files := missing(suffix):
            names = ", ".join(name_and_version(file)[0] for file in files)
            say(f"Fetching {counted(len(files), 'part')} from {index}: {names}")
            try:
                _fetch(files, fetcher, cache)
            except NotFetched as problem:
                problems.append(f"Could not get from {index}: {', '.join(missing(suffix))}.\n{problem}")
    if problems:
        remedy = f"Check the network and `pip config list` or `npm config get registry`, or put those files in {cache}."
        raise Refusal("\n".join([*problems, f"The site was not written. {remedy}"]))
    [runtime], extensions, packages = ([cache / file for file in PINS[group]] for group in Parts._fields)
    return Parts(runtime, extensions, packages)
