"""Turning a phrase pattern into Korean.

`[a|b]` picks one; `{name}` is filled in; `<은>`, `<이>`, `<을>`, `<와>`, `<나>` and `<로>` become
the particle that fits the word before; `<어>` ends a verb and `<야>` a noun, in any speech level.
"""

import re
from random import Random

_CHOICE = re.compile(r"\[([^\[\]]*)\]")
_ENDING = re.compile(r"<([은이을와로나어야])>")
# After a consonant, and after a vowel.
_FORMS = {
    "은": [("은", "는")],
    "이": [("이", "가")],
    "을": [("을", "를")],
    "와": [("과", "와"), ("이랑", "랑")],
    "로": [("으로", "로")],
    "나": [("이나", "나")],
    "어": [
        (ending, ending)
        for ending in (
            *("어", "어요", "나요") * 3,
            *("습니까", "지", "니", "죠", "나", "냐", "음", "을까요", "더라"),
            *("는지 알려줘", "는지 궁금해요", "는지 알 수 있을까요"),
        )
    ],
    "야": [
        *((ending, ending) for ending in ("입니까", "인가요", "인가", "인지 알려줘")),
        *(("이야", "야"), ("이에요", "예요"), ("이지", "지"), ("이었어", "였어"), ("이죠", "죠")),
        *(("이야", "야"), ("인가요", "인가요")) * 3,
        *((ending, ending) for ending in ("임", "일까", "일까요", "인지 궁금합니다", "인지")),
        *(("이냐", "냐"), ("이니", "니"), ("이었나요", "였나요"), ("이더라", "더라"), ("", "")),
    ],
}


def choose(pattern: str, random: Random) -> str:
    """Settle every `[a|b]`, innermost first."""
    settled = 1
    while settled and "[" in pattern:
        pattern, settled = _CHOICE.subn(lambda found: random.choice(found[1].split("|")), pattern)
    return pattern


def fill(pattern: str, random: Random, **values: object) -> str:
    """Pick one of the patterns between semicolons, and put the values in."""
    return choose(random.choice(pattern.split(";")), random).format(**values)


def finish(text: str, random: Random) -> str:
    """Give a filled pattern its particles and endings."""
    while found := _ENDING.search(text):
        before = text[: found.start()].rstrip()
        form = random.choice(_FORMS[found[1]])[not _ends_in_consonant(before)]
        if found[1] in "은이을" and random.random() < 0.12:
            form = ""  # as in speech and in a search box
        if found[1] == "야" and form == "입니까" and before.endswith("뭐"):
            before = before[:-1] + "무엇"
        text = before + form + text[found.end() :]
    return " ".join(text.split())


def _ends_in_consonant(text: str) -> bool:
    last = text[-1:]
    return (ord(last) - ord("가")) % 28 > 0 if "가" <= last <= "힣" else last in "013678lmn"
