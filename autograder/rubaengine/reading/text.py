"""Bytes to text, for every file that a person may have saved."""

import codecs
import json
import re

WINDOWS = "ruba-windows"


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# Byte by byte, so that one stray accent does not spoil the symbols in the rest of a UTF-8 file.
codecs.register_error(WINDOWS, _as_windows)


def unix_lines(text: str) -> str:
    return re.sub(r"\r+\n|\r", "\n", text) if "\r" in text else text


def decoded(data: bytes, errors: str = WINDOWS) -> str:
    """UTF-8, 16 or 32, with or without a mark. With errors="strict", any other encoding raises a UnicodeError."""
    return unix_lines(data.decode(json.detect_encoding(data), errors).lstrip("\ufeff").rstrip("\0\x1a"))
