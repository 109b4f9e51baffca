"""The text around a table: its title, its unit and its notes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from kqa_hf.tables.grid import Grid
from kqa_hf.tables.layout.shapes import BULLETS, is_form_label
from kqa_hf.tables.values.units import is_unit

_UNIT = re.compile(
    r"[(\[<〈（] ?(?:[^()\[\]]*[,/] ?)?(?:금액 ?)?"
    r"(?:단 ?위|(?:units?|einheit|unité)(?= ?:)) ?[:：;]? ?"
    r"(?P<bracketed>(?:[^()\[\]<>〉（）]|\([^()]*\))+?) ?[)\]>〉）]"
    r"|(?:[※*] ?)?(?:단 ?위|\bunits?|\beinheit|\bunité) ?[:：] ?(?P<bare>[^/]+?(?:/\S+)?) ?(?:$|/ )"
    r"|(?:\(|^|, )(?:(?:all )?(?:amounts|figures|values|angaben|beträge|montants) )?"
    r"(?P<phrase>[^(),]{1,30}?)\.?(?:\)|$)",
    re.IGNORECASE,
)
_NOTE = re.compile(
    r"[※*＊†‡☞]|(?:\((?=주\d))?주 ?\d*(?:[):.]|$)|註|\d\) |[¹²³]"
    r"|- ?\d+ ?-$|- 이 ?[상하]|이 ?하 ?[여빈] ?[백칸]|끝\.?$"
    r"|[(\[<○ㅇ·-]? ?(?:자 ?료(?: ?출처|원)?|출 ?처|참 ?고|비 ?고|주석"
    r"|기준일자?|작성(?:자|일자?|부서)?|출력일[시자]?|문의"
    r"|(?:data )?sources?|notes?|quelle|stand|hinweis|anmerkung|fuente|fonte|bron) ?(?:[:：)\]]|$)"
    r"|(?:page|seite) \d|(?:last updated|as of)\b"
    r"|(?:generated|exported|printed|prepared)(?: ?(?:[:\d]|$)| (?:at|by|for|from|in|on|with)\b)",
    re.IGNORECASE,
)
_DETAIL = re.compile(r"[^:：\d]{1,20}[:：](?: |$|\d{4})|.*\d.* ?(?:기준|현재)\)?$")
_SENTENCE = re.compile(r"(?:[다요음함임됨]|[a-z]{2})[.!]$|니다$")
_ABBREVIATED_NAME = re.compile(r"\b(?:Inc|Ltd|Corp|Bros|Dept|Univ|Ave|Blvd)\.$")
_LONGEST_TITLE = 100


def is_note(text: str) -> bool:
    """Whether a line begins as footnotes do."""
    return _NOTE.match(text) is not None


def is_sentence(text: str) -> bool:
    ends = " " in text and _SENTENCE.search(text) and not _ABBREVIATED_NAME.search(text)
    return len(text) > _LONGEST_TITLE or bool(ends)


def is_unit_line(text: str) -> bool:
    rest, unit = split_unit(text)
    return bool(unit) and not rest


def is_unit_caption(text: str) -> bool:
    """A unit line that says so, where a bare `(원)` could also be a cell of the header."""
    return is_unit_line(text) and not is_unit(text.strip("()"))


def is_aside(text: str) -> bool:
    """Whether a cell is a remark beside a title, such as `작성일: 2024-03-02`."""
    return bool(_DETAIL.match(text)) or text.startswith("※") or is_unit_caption(text)


def split_unit(text: str) -> tuple[str, str]:
    """A line less its unit caption, and that unit."""
    for match in _UNIT.finditer(text[: 3 * _LONGEST_TITLE]):
        if (
            unit := match["bracketed"]
            or match["bare"]
            or (is_unit(match["phrase"]) and match["phrase"])
        ):
            rest = f"{text[: match.start()]} {text[match.end() :]}"
            return rest.strip(" /"), re.sub("^(?:in|en) ", "", unit)
    return text, ""


@dataclass
class Captions:
    titles: list[str] = field(default_factory=list)
    unit: str = ""
    notes: list[str] = field(default_factory=list)

    def add_title(self, text: str) -> None:
        title, unit = split_unit(text)
        self.unit = unit or self.unit
        title = title.strip(f" #{BULLETS}")
        if title and title not in self.titles:
            self.titles.append(title)

    def add_above(self, lines: Iterable[str]) -> None:
        """Sort the lines above a header into title, unit and notes."""
        for line in lines:
            rest, unit = split_unit(line)
            remark = is_note(rest.lstrip("# ")) or is_sentence(rest)
            if remark or (self.titles and _DETAIL.match(rest)):
                self.unit = unit or self.unit
                self.notes.append(line)
            else:
                self.add_title(line)

    def add_below(self, line: str) -> None:
        """A note. It may state the unit, but `(명)` in passing does not."""
        if not self.unit and re.search(r"단 ?위|(?i:unit|\bin )", line):
            self.unit = split_unit(line)[1]
        self.notes.append(line)


def read_captions(grid: Grid, above: Iterable[list[str]], notes: list[str]) -> Captions:
    """What the document, the rows above the header and the notes below say of a table."""
    captions = Captions()
    captions.add_title(grid.title)
    captions.add_above(line for line in grid.lead_in if is_unit_line(line) or not is_note(line))
    for texts in above:
        plain = list(dict.fromkeys(text for text in texts if not is_unit_line(text)))
        captions.add_above(filter(is_unit_line, texts))
        if len(plain) > 2 or (len(plain) == 2 and (captions.titles or is_form_label(plain[0]))):
            captions.add_below(" ".join(plain))
        elif any(map(is_aside, plain)):
            captions.add_above(plain)
        else:
            captions.add_above([", ".join(plain)])
    for note in notes:
        captions.add_below(note)
    return captions
