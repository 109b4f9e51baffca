"""The forms of a verb or an adjective that a question may hold."""

from typing import NamedTuple

_FIRST, _VOWELS, _FINALS = ord("가"), 21, 28
_N, _L, _B, _SS = 4, 8, 17, 20  # the finals ㄴ, ㄹ, ㅂ and ㅆ
_A, _EO, _O, _EU = 0, 4, 8, 18  # the vowels ㅏ, ㅓ, ㅗ and ㅡ
_MERGED = {8: 9, 13: 14, 11: 10, 20: 6}  # with -아 or -어: 오 와, 주 줘, 되 돼, 리 려
_KEEPS_B = "잡입뽑좁씹접"


class Conjugation(NamedTuple):
    """팔린, 팔려, 팔렸 and the rest, of 팔리다."""

    attributive: str
    informal: str
    past: str
    others: list[str]


def forms_of(word: str) -> list[str]:
    """The forms of a word that is given as 팔리다 or as "to earn"; other words have one."""
    if word.startswith("to "):
        verb, space, rest = word[3:].partition(" ")
        stem = verb.removesuffix("e")
        past = verb[:-1] + "ied" if verb[-1] == "y" and verb[-2] not in "aeo" else stem + "ed"
        doubled = [verb + verb[-1] + ending for ending in ("ed", "ing")]
        return [form + space + rest for form in (verb, verb + "s", past, stem + "ing", *doubled)]
    if len(word) > 1 and word.endswith("다"):
        attributive, informal, past, others = conjugate(word)
        if len(word) == 2:  # 가, 가지 and 사고 are mostly other words.
            others = [form for form in others if form[-1] not in "고지"]
            informal += "요" * (informal == word[0] and word != "싸다")
        return [attributive, informal, past, *others]
    return [word]


def conjugate(word: str) -> Conjugation:
    stem = word[:-1]
    head, (initial, vowel, final) = stem[:-1], _split(stem[-1])
    harmony = "아" if vowel in (_A, _O) else "어"
    opened = head + _join(initial, vowel, 0)
    if final == _B and stem[-1] not in _KEEPS_B:
        return Conjugation(opened + "운", opened + "워", opened + "웠", [stem + "나", stem + "습"])
    if final == _L:
        others = [opened + "는", opened + "나", _ending_in(opened, _B) + "니", stem + "고"]
        return _with_past(_ending_in(opened, _N), stem + harmony, others)
    if final:
        return _with_past(stem + "은", stem + harmony, [stem + end for end in "는을나고지습"])
    others = [stem + end for end in "는나고지"] + [_ending_in(stem, _B) + "니"]
    others += [_ending_in(stem, _L)] * bool(head)
    return _with_past(_ending_in(stem, _N), _informal(stem), others)


def _informal(stem: str) -> str:
    """Of a stem that ends in a vowel."""
    head, (initial, vowel, _) = stem[:-1], _split(stem[-1])
    if stem[-1] == "하":
        return head + "해"
    if vowel == _EU:
        is_bright = head[-1:].isalpha() and _split(head[-1])[1] in (_A, _O)
        head = _ending_in(head, _L) if stem[-1] == "르" else head
        return head + _join(initial, _A if is_bright else _EO, 0)
    return stem + "어" if vowel == 16 else head + _join(initial, _MERGED.get(vowel, vowel), 0)


def is_past(syllable: str) -> bool:
    return "가" <= syllable <= "힣" and _split(syllable)[2] == _SS


def _with_past(attributive: str, informal: str, others: list[str]) -> Conjugation:
    return Conjugation(attributive, informal, _ending_in(informal, _SS), others)


def _ending_in(text: str, final: int) -> str:
    return text[:-1] + _join(*_split(text[-1])[:2], final)


def _split(syllable: str) -> tuple[int, int, int]:
    rest, final = divmod(ord(syllable) - _FIRST, _FINALS)
    return (*divmod(rest, _VOWELS), final)


def _join(initial: int, vowel: int, final: int) -> str:
    return chr(_FIRST + (initial * _VOWELS + vowel) * _FINALS + final)
