"""A marker's keys in a packet, and the file that they download."""

import json
import re
from itertools import count

CLOCK = count(1_800_000_000_000)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def write(page, key, text):
    press(page, key)
    page.keyboard.type(text)
    press(page, "Enter")


def downloaded(page, folder):
    with page.expect_download() as download:
        press(page, "w")
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def listed(packet):
    """The key of each hand-in, by its first student."""
    text = packet.read_text(encoding="utf-8")
    return list(zip(re.findall(r"<option>\d+\. (\w+)", text), re.findall(r'data-item="(\w+)"', text), strict=True))


def marks_file(course, marker, scores, sample=False, comment="Fine.", homework="hw4", **more):
    """Scores for clarity, by student."""
    keys = dict(entry for packet in (course / "packets").rglob("*.html") for entry in listed(packet))
    marks = [
        {"item": keys[student], "time": next(CLOCK), "sample": sample, "lines": [], "question": ""}
        | {"scores": {} if score is None else {"clarity": score}, "comments": {"clarity": [comment]}}
        | more
        for student, score in scores.items()
    ]
    path = course / f"{marker}-{next(CLOCK)}.json"
    path.write_text(json.dumps({"ruba_marks": 1, "homework": homework, "marker": marker, "marks": marks}))
    return path
