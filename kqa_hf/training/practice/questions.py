"""Writing questions whose answer is a known cell of a table."""

import re
from collections.abc import Sequence
from random import Random

import numpy as np

from kqa_hf.tables import Table
from kqa_hf.tables.ordering import order_rows
from kqa_hf.training.practice.lexicon import CONCEPTS, Concept, concepts_of
from kqa_hf.training.practice.phrases import fill

Question = tuple[str, int, int]  # the text, and the answer's row and column

_MOST = "가장;가장;제일"
_ORDINALS = ["첫", "두", "세", "네", "다섯", "여섯", "일곱", "여덟", "아홉", "열"]
_DID = "[나온|한|출연한|열린|된|받은|참여한|만든|있었던|맡은|찍은|오른]"
_EARLIEST = (
    f"{{most}} [처음|먼저|일찍|처음으로|빨리] {_DID};[최초로|처음으로|처음|맨 처음] {_DID};"
    "[최초의|첫|첫 번째|초대|맨 처음];{most} 오래된;{most} [옛날|예전]에 " + _DID
)
_LATEST = (
    f"{{most}} [최근에|최근|나중에|늦게|마지막에|마지막으로] {_DID};[마지막으로|최근에] {_DID};"
    "[마지막|최신|최후의|맨 마지막];{most} [최근|최근의|최신]"
)
_LEAST = "{h}<이> {most} [낮은|적은|작은|적었던|낮았던];{most} [낮은|적은] {h}<을> [기록한|가진];[최저|최소] {h}<을> 기록한;{h} [최저인|최소인]"
_GREATEST = "{h}<이> {most} [높은|많은|큰|많았던|높았던];{most} [높은|많은] {h}<을> [기록한|가진];[최고|최다|최대] {h}<을> 기록한;{h} [최고인|최대인|1위]"
ASK_BY_NAME = (
    "{s}의 {h}<은> {wh}<야>;{s}의 {h}<은> {wh}<야>;{s} {h}<이> {wh}<야>;{s}의 {h}<은>;{s} {h};"
    "{s}[의|] {h}[<을>|| 좀] [알려줘|알려 주세요|확인해 줘|찾아줘|말해줘|보여줘];"
    "{s}[<은>|의|] {h}<이> 어떻게 [돼|되나요|됩니까|되죠];{s} {h} {wh}<야>;{s}<은> {h}<이> {wh}<야>"
)
_ASK_FOR_ROW = (
    "{s}<은> {wh}<야>;{s}<은> {wh}<야>;{s}<이> {wh}<야>;{s}<은>;{s}[|<을>] [알려줘|알려 주세요];{s};"
    "{s}의 [이름|{h}]<은> [무엇|뭐]<야>"
)


class Asker:
    """Asks Korean questions of one table. `concepts` default to those that its headers name."""

    def __init__(self, table: Table, random: Random, concepts: Sequence[Concept] = ()) -> None:
        self.table, self.random = table, random
        self.ordering = order_rows(table)
        self.concepts = list(concepts) or [self._guess(c) for c in range(len(table.header))]
        self.usable = [
            index
            for index, name in enumerate(table.header)
            if name and sum(map(bool, table.columns[index].texts)) > len(table) / 3
        ]
        wordy = [index for index in self.usable if not self.ordering.ranks[:, index].any()]
        self.key = max(wordy or self.usable or [0], key=self._names_rows)

    def ask(self) -> Question | None:
        """Return a question, or None when the dice picked one that has no single answer."""
        if len(self.usable) < 2 or len(self.table) < 3:
            return None
        target = self.key if self.random.random() < 0.3 else self.random.choice(self.usable)
        dice = self.random.random()
        if dice < 0.3:
            target = self.key if self.random.random() < 0.45 else target
            picked = self._by_order(target)
        else:
            picked = self._by_neighbour() if dice < 0.32 else self._by_values(target)
        if picked is None or not self.table.rows[picked[1]][target].strip("-—? "):
            return None
        subject, row = picked
        concept = self.concepts[target]
        names = {"s": subject, "h": self.word(target), "wh": fill(concept.wh, self.random)}
        # Asking by meaning alone is fair only when no other column means the same.
        is_alone = sum(other.name == concept.name for other in self.concepts) == 1
        if target == self.key:
            frames = _ASK_FOR_ROW
        elif concept.asks and is_alone and self.random.random() < 0.55:
            frames = concept.asks
        else:
            frames = ASK_BY_NAME
        return fill(frames, self.random, **names), row, target

    def word(self, column: int) -> str:
        """What a question calls a column: its header, or another word for the same."""
        concept, header = self.concepts[column], self.table.header[column]
        is_alone = sum(other.name == concept.name for other in self.concepts) == 1
        if concept.words and is_alone and self.random.random() < 0.4:
            word = fill(concept.words, self.random)
            if word == header or word not in self.table.header:
                return word
        short = header.split("(")[0].strip()
        return short if sum(short in name for name in self.table.header) == 1 and short else header

    def mention(self, row: int, column: int) -> str:
        """A cell as a person would say it."""
        text = self.table.rows[row][column]
        if day := re.fullmatch(r"(\d{4})[-./] ?(\d\d?)[-./] ?(\d\d?)\.?", text):
            y, m, d = (str(int(part)) for part in day.groups())
            spellings = "{y}년 {m}월 {d}일;{y}년 {m}월 {d}일;{m}월 {d}일;{t}"
            return fill(spellings, self.random, y=y, m=m, d=d, t=text)
        if re.fullmatch(r"(?:19|20)\d\d", text):
            return text + fill("년;년;년도;", self.random)
        if self.random.random() < 0.85 and (spoken := re.match(r"[^(\u3040-\u9fff]{2,}", text)):
            text = spoken[0].strip()
        text = text.replace(" ~ ", fill("부터 ;에서 ; ~ ", self.random))
        words = text.split()
        if len(words) > 5 or (len(words) > 1 and self.random.random() < 0.1):
            start = self.random.randrange(len(words))
            part = " ".join(words[start : start + 3])
            if len(part) > 2 and sum(part in t for t in self.table.columns[column].texts) == 1:
                return part
        return text.replace(" ", "") if self.random.random() < 0.08 else text

    def _guess(self, column: int) -> Concept:
        has_order = self.ordering.ranks[:, column].any()
        for concept in concepts_of(self.table.header[column]):
            # 길이 and 성적 mean different things over numbers and over words.
            if bool(re.match(r"[\[|\]\-제]*(#|@count|@date|@year)", concept.values)) == has_order:
                return concept
        if self.ordering.dated[column]:
            return Concept(f"column {column}", wh="언제", asks=self._only_date(column))
        return Concept(f"column {column}", wh="얼마;몇" if has_order else "무엇;뭐")

    def _only_date(self, column: int) -> str:
        return CONCEPTS["year"].asks if self.ordering.dated.sum() == 1 else ""

    def _names_rows(self, column: int) -> float:
        variety = len(self.table.columns[column].distinct) / len(self.table)
        return variety + 0.6 * bool(self.concepts[column].nouns) - 0.08 * column

    def noun(self) -> str:
        header = self.table.header[self.key].split("(")[0]
        return fill(self.concepts[self.key].nouns or "{h};{h};것", self.random, h=header)

    def clause(self, row: int, column: int) -> str:
        concept, value = self.concepts[column], self.mention(row, column)
        frames = "{h}<이> {v}인;{h}<이> {v}인;{h} {v}[의|인|];{v}[|의|인]"
        number = re.search(r"\d+", value)
        is_alone = sum(other.name == concept.name for other in self.concepts) == 1
        fits = number or "{n" not in concept.given
        if concept.given and is_alone and fits and self.random.random() < 0.65:
            frames = concept.given
        n = number[0] if number else "0"
        nth = _ORDINALS[int(n) - 1] if 1 <= int(n) <= len(_ORDINALS) else n
        return fill(frames, self.random, h=self.word(column), v=value, n=n, nth=nth)

    def _matching(self, row: int, columns: Sequence[int]) -> list[int]:
        rows = self.table.rows
        return [r for r in range(len(rows)) if all(rows[r][c] == rows[row][c] for c in columns)]

    def _by_values(self, target: int) -> tuple[str, int] | None:
        row = self.random.randrange(len(self.table))
        cells = self.table.rows[row]
        others = [c for c in self.usable if c != target and any(map(str.isalnum, cells[c]))]
        others = [c for c in others if cells[c] != cells[target] and len(cells[c]) < 60]
        self.random.shuffle(others)
        if self.key in others and self.random.random() < 0.75:
            others.insert(0, others.pop(others.index(self.key)))
        for count in range(1 + (self.random.random() < 0.25), min(len(others), 2) + 1):
            used = others[:count]
            if len({self.table.rows[r][target] for r in self._matching(row, used)}) == 1:
                clauses = [self.clause(row, c) for c in used if c != self.key]
                noun = self.mention(row, self.key) if self.key in used else self.noun()
                if target != self.key and self.key not in used and self.random.random() < 0.25:
                    return " ".join([*clauses[1:], self.mention(row, used[0])]), row
                return " ".join([*clauses, noun]), row
        return None

    def _by_neighbour(self) -> tuple[str, int] | None:
        row, step = self.random.randrange(1, len(self.table) - 1), self.random.choice([-1, 1])
        if len(self._matching(row, [self.key])) > 1 or (self.ordering.trends < -0.5).any():
            return None
        frames = (
            "{v} [다음|바로 다음|뒤를 이은|후임|이후] {n}"
            if step > 0
            else "{v} [이전|바로 앞|직전|전임] {n}"
        )
        return fill(frames, self.random, v=self.mention(row, self.key), n=self.noun()), row + step

    def _by_order(self, target: int) -> tuple[str, int] | None:
        ordered = [c for c in self.usable if self.ordering.ranks[:, c].any()]
        timed = [c for c in ordered if self.ordering.dated[c] or self.concepts[c].sequence]
        if not ordered:
            return None
        column, is_high = self.random.choice(ordered), self.random.random() < 0.55
        concept = self.concepts[column]
        own = concept.high if is_high else concept.low
        if column in timed:
            # Unnamed, time is told by the first column of dates, or else by a count.
            clock = min(timed, key=lambda c: not self.ordering.dated[c])
            frames = "{h}<이> {most} " + (
                "[늦은|최근인|나중인]" if is_high else "[빠른|이른|오래된]"
            )
            if own and self.random.random() < 0.6:
                frames = own
            elif concept.sequence or column == clock and self.random.random() < 0.85:
                column, frames = clock, _LATEST if is_high else _EARLIEST
        elif concept.name == "rank" or (own and self.random.random() < 0.5):
            frames = own
        elif self.table.columns[column].kind == "number" and concept.name not in ("code", "phone"):
            frames = _GREATEST if is_high else _LEAST
        else:
            return None

        rows, scope = list(range(len(self.table))), ""
        groups = [c for c in self.usable if c not in (column, target)]
        groups = [c for c in groups if 1 < len(self.table.columns[c].distinct) <= len(rows) * 0.6]
        if groups and self.random.random() < 0.25:
            row, group = self.random.choice(rows), self.random.choice(groups)
            rows = self._matching(row, [group])
            if len(rows) < 2 or not self.table.rows[row][group]:
                return None
            scope = (
                f"{self.clause(row, group)} {self.noun()} {fill('중;중에서;가운데', self.random)} "
            )
        places = self.ordering.places[rows, column]
        ranking = [rows[i] for i in np.argsort(places) if places[i]][:: -1 if is_high else 1]
        is_second = self.random.random() < 0.1
        if is_second:
            frames = ";".join(frame for frame in frames.split(";") if "{most}" in frame)
        ranks = self.ordering.ranks[ranking[: 2 + is_second], column]
        is_tied = len(set(ranks)) < len(ranks) and (is_second or column not in timed)
        if len(ranking) < 2 + is_second or is_tied or not frames:
            return None
        most = "두 번째로" if is_second else fill(_MOST, self.random)
        clause = fill(frames, self.random, h=self.word(column), most=most)
        return f"{scope}{clause} {self.noun()}", ranking[is_second]
