"""Which of the older encodings a class list is in. General detectors need more text than a few names give."""

import re

CODE_PAGES = {
    "cp1252": "Windows Western European",
    "mac_roman": "Mac Roman",
    "cp1250": "Windows Central European",
    "cp1254": "Windows Turkish",
    "cp1251": "Windows Cyrillic",
}
# The letters beyond a to z that stand together in one language's names.
ALPHABETS = (
    "äöüßé", "àâæçéèêëîïôœùûüÿ", "áéíñóúü", "àèéìòù", "áàâãçéêíóôõú", "åäöéü", "æøåé", "áðéíóúýþæö", "àçèéíïòóúü",
    "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "ąćęłńóśźż", "áéíóöőúüű", "čćđšž", "ăâîşţ", "çğıöşüâi̇",
    "абвгдеёжзийклмнопрстуфхцчшщъыьэюяіїєґ",
)  # fmt: skip


def unusual_words(text: str) -> list[str]:
    return [word for word in re.split(r"[\x00-\x40\x5b-\x60\x7b-\x7f’–\xa0]+", text) if not word.isascii()]


def _could_be_a_name(word: str) -> bool:
    letters = {letter for letter in word.lower() if not letter.isascii()}
    sensible_case = word.isupper() or not any(letter.isupper() and not letter.isascii() for letter in word[1:])
    one_script = len({"\u0400" <= letter <= "\u04ff" for letter in word}) == 1
    return sensible_case and one_script and any(letters <= set(alphabet) for alphabet in ALPHABETS)


def likeliest_code_page(data: bytes) -> str:
    """The one that makes the fewest impossible names; the commonest, among equals."""

    def impossible(code_page: str) -> int:
        return sum(not _could_be_a_name(word) for word in unusual_words(data[:200_000].decode(code_page, "replace")))

    return min(CODE_PAGES, key=impossible)
