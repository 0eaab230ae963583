"""Bytes to text, for every file that a person may have saved."""

import codecs
import re
from contextlib import suppress

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CODING_LINE = re.compile(rb"\A(?:.*\n)?[ \t]*#.*?coding[:=][ \t]*([-\w.]+)")
GUESSED = "a Windows encoding"


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# Byte by byte, so that one stray accent does not spoil the symbols in the rest of a UTF-8 file.
codecs.register_error("ruba-windows", _as_windows)


def _decode(data: bytes) -> tuple[str, str]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace"), encoding.upper()
    head = data[:400]
    for encoding, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[::2])):
        if high_bytes.count(0) > len(head) // 3 and head.count(0) < len(head) * 0.6:
            return data.decode(encoding, "replace"), "UTF-16"
    with suppress(UnicodeDecodeError):
        return data.decode("utf-8"), "UTF-8 with a byte-order mark" if data.startswith(codecs.BOM_UTF8) else ""
    if declared := _CODING_LINE.match(data):
        with suppress(LookupError, ValueError):
            return data.decode(declared[1].decode()), declared[1].decode()
    return data.decode("utf-8", "ruba-windows"), GUESSED


def unix_lines(text: str) -> str:
    return re.sub(r"\r+\n|\r", "\n", text) if "\r" in text else text


def decoded(data: bytes) -> tuple[str, str]:
    """The text with plain line ends, and the name of its encoding unless that is plain UTF-8."""
    text, encoding = _decode(data)
    return unix_lines(text.lstrip("\ufeff").rstrip("\0\x1a")), encoding
