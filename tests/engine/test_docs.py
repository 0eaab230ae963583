"""The manual keeps up with the kit."""

import re

import pytest
from rubaengine.core.results import Status
from rubastaff.policy.settings import Homework, Late, Settings
from rubastaff.policy.standing import Hold
from support import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.*)", text_of(page))
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-").lower() for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r'(?:\]\(|src=")(?!https:)([^)"#]*)#?([^)"]*)', text_of(page)):
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors_in(target)), (file, anchor)


def test_every_setting_status_and_hold_is_explained():
    settings = {*Settings._fields, *Late._fields, *Homework._fields} - {"homeworks", "listed", "late"}
    assert not [name for name in (*settings, *Status) if f"`{name}`" not in text_of("docs/reference.md")]
    assert not [hold for hold in Hold if hold not in text_of("docs/grading.md")]
