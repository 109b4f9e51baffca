"""Words for a column."""

import re
from dataclasses import dataclass

from kqa_hf.tables.lexicon.inflection import conjugate
from kqa_hf.training.table_practice.concepts import without_unit
from kqa_hf.training.table_practice.parser.meanings import IDLE_ACTS, act_in, finite, meanings_of
from kqa_hf.training.table_practice.parser.roles.base import Role, need, only_if
from kqa_hf.training.table_practice.parser.topics import TIMES, Field, constant
from kqa_hf.training.table_practice.spelling import plural

_FLAG = re.compile(" ?(여부|가능)$")
_BY_VERB = {
    "person": "누가",
    "place": "어디서;어디에서;어디;어디에;어디로",
    "time": "언제",
    "clock": "몇 시에;언제",
    "": "뭐;뭘;무엇을;어떤 걸",
}
_ENGLISH_BY_VERB = {
    "person": "who [did|will] {v} §",
    "place": "where [did|does] § {v};where [did|do] we {v} §",
    "time": "when [did|does|will] § {v};when did we {v} §",
    "clock": "[what time|when] [does|did] § {v}",
    "money": "how much [did|does] § {v};what [did|does] § {v};how much did we {v} [for|on] §",
    "people": "how many people [did|does|can] § {v};how many people {v} [in|at] §",
    "amount": "how [many|much] [did|does] § {v};how many § did we {v}",
    "rate": "how much did § {v}",
    "": "what [did|does] § {v}",
}
_WH = {"person": "who", "place": "where", "time": "when", "money": "how much"}


def counters_of(kind: str) -> str:
    return {"person": "명", "place": "곳;개;군데"}.get(kind, "개;개;건;가지")


@dataclass
class ColumnRole(Role):
    field: Field
    row: int

    @property
    def code(self) -> str:
        return self.field.code

    def name(self) -> str:
        """The header, part of it, or another word for it."""
        field, meaning, english = self.field, self.field.meaning, self.topic.english
        if field.labels:
            label = self.label()
            is_said = self._chance(0.75) or not self.topic.series or not label
            need(words := f"{label} {self.what() if is_said else ''}".strip())
            return words
        header = without_unit(field.header).strip() or field.header
        chance = 0 if header.isascii() and not english else self.random.random()
        words = ""
        if chance < 0.24:
            words = ";".join(meaning.names(english))
        elif chance < 0.36 and not field.is_ghost:
            words = meaning.broader_words(english)
        elif chance < 0.38 and not english and not field.is_ghost:
            words = meaning.unlisted
        elif chance < 0.41 and not field.is_ghost and meaning.is_measure:
            words = ";".join(
                w for w in meaning.aliases.split(";") if w.isascii() == english and meanings_of(w)
            )
        elif chance < 0.48 and not field.is_ghost:
            words = ";".join(parts_of(header))
        word = self.random.choice(words.split(";"))
        if word and not finite(word) and self.topic.means_only(word, field):
            header = word
        return header.lower() if english and self._chance(0.85) else header

    def names(self) -> str:
        return plural(self.name())

    def label(self) -> str:
        """The period or group of a matrix's column."""
        need(self.field.labels)
        return self._pick(self.field.labels)

    def what(self) -> str:
        """What a matrix's figures are."""
        meaning, english = self.field.meaning, self.topic.english
        names = meaning.names(english)
        words = meaning.broader_words(english)
        if words and self._chance(0.25):
            return self._pick(words)
        return self.random.choice(names[:1] * 2 + names or [""])

    def noun(self) -> str:
        """What one of its cells is."""
        meaning = self.field.meaning
        if meaning.nouns and not self.topic.english and self._chance(0.6):
            word = self._pick(meaning.nouns)
            if self.field is self.topic.key or self.topic.means_only(word, self.field):
                return word
        names = meaning.names(self.topic.english)
        is_vague = self.field.header in ("구분", "이름", "성명", "Name")
        name = names[0] if names and is_vague else self.name()
        return name.removesuffix(" name") if self.topic.english else re.sub("(?<=..)명$", "", name)

    def nouns(self) -> str:
        return plural(self.noun())

    def counter(self) -> str:
        return self._pick(counters_of(self.field.meaning.kind))

    def wh(self) -> str:
        """Its question word, to follow its name."""
        if self.topic.english:
            return "who" if self.field.meaning.kind == "person" else "what"
        return self._pick(self.field.meaning.wh)

    def only_wh(self) -> str:
        """A question word that no other column could answer."""
        meaning = self.field.meaning
        rivals = [f for f in self.topic.fields if f is not self.field and not f.labels]
        need(meaning.kind in _WH and all(f.meaning.kind != meaning.kind for f in rivals))
        need(meaning.kind != "time" or self.field.sort in TIMES)
        need(not self.field.is_ghost or all(meanings_of(f.header) for f in rivals))
        return _WH[meaning.kind] if self.topic.english else meaning.wh.split(";")[0]

    def who(self) -> str:
        need(self.field.meaning.kind == "person")
        if self.field is not self.topic.key:
            self.only_wh()
        return "who" if self.topic.english else "누가"

    def how_many(self) -> str:
        """몇 개 or 얼마, as fits its unit."""
        return self._pick(self.field.meaning.wh + ";얼마나" * self._chance(0.3))

    def only_count(self) -> str:
        """몇 명 where no other column, and no count of rows, could be meant."""
        counter = self.field.meaning.unit.split(";")[0]
        need(counter and counter not in self.topic.counters and not self.field.labels)
        need(all(counter not in f.meaning.unit for f in self.topic.fields if f is not self.field))
        return f"몇 {counter}"

    def asks(self) -> str:
        """A whole question for it, about `{.ONE}`."""
        meaning = self.field.meaning
        frames = meaning.english_asks if self.topic.english else meaning.asks
        return self._clear(self._pick(frames, s="§")).replace("§", "{.ONE}")

    def did(self) -> str:
        """A verb for it, as it stands before a noun: 팔린."""
        meaning, act = self.field.meaning, act_in(self.field.header)
        if self.topic.english:
            return self._clear_verb(self._pick(meaning.english_deeds))
        if self._is_only_measure() and self._chance(0.2):
            return self._unlinked(IDLE_ACTS) + "한"
        if act and (not meaning.deeds or self._chance(0.6)):
            need(not any(act in f.header and f.sort == self.field.sort for f in self._others()))
            return act + self._pick("한;한;된")
        verbs = meaning.infinitives(english=False)
        if verbs and (not meaning.deeds or self._chance(0.5)):
            return self._clear_verb(conjugate(self.random.choice(verbs)).attributive)
        return self._clear_verb(self._pick(meaning.deeds))

    def by_verb(self) -> str:
        """A question for it with no noun for it: 몇 개 샀어, or "what did § buy"."""
        field, english = self.field, self.topic.english
        need(verbs := field.meaning.infinitives(english))
        verb, kind = self.random.choice(verbs), field.meaning.kind
        wh = "clock" if field.sort == "clock" else kind
        said = verb if english else conjugate(verb).past
        rivals = [
            f
            for f in self._others()
            if (f.meaning.kind, f.meaning.unit) == (kind, field.meaning.unit)
        ]
        need(self.topic.means_only(said, field, [f for f in rivals if f is not self.topic.key]))
        if english:
            return self._pick(_ENGLISH_BY_VERB[wh], v=verb).replace("§", "{.ONE}")
        asks = field.meaning.wh if field.sort == "measure" else _BY_VERB.get(wh, field.meaning.wh)
        forms = conjugate(verb)
        endings = f"{forms.past}<어>;{forms.past}<어>;{forms.informal}[|요];{forms.others[1]}요"
        return f"{self._pick(asks)} {self._pick(endings)}"

    def verb(self) -> str:
        """An English verb for it."""
        need(verbs := self.field.meaning.infinitives(english=True))
        return self._clear_verb(self.random.choice(verbs))

    def does(self) -> str:
        return self._finite(self.did())

    def high(self) -> str:
        """An adjective for its high end, without 가장: 비싼. In English, the superlative."""
        meaning = self.field.meaning
        return self._end(meaning.english_high if self.topic.english else meaning.high, "많이")

    def low(self) -> str:
        meaning = self.field.meaning
        return self._end(meaning.english_low if self.topic.english else meaning.low, "적게")

    def highest(self) -> str:
        """A whole clause for its high end: 최고령, or 책이 가장 많은."""
        return self._clear(self._pick(self.field.meaning.high, most=self._pick("가장;제일")))

    def lowest(self) -> str:
        return self._clear(self._pick(self.field.meaning.low, most=self._pick("가장;제일")))

    def higher(self) -> str:
        """The comparative: "more expensive", or 비싸 to end a question."""
        return self._comparative(self.high())

    def lower(self) -> str:
        return self._comparative(self.low())

    def plain(self) -> str:
        return only_if(not self.field.labels)

    def is_text(self) -> str:
        return only_if(self.field.sort == "text")

    def is_measure(self) -> str:
        return only_if(self.field.sort == "measure")

    def is_time(self) -> str:
        return only_if(self.field.sort in TIMES)

    def is_person(self) -> str:
        return only_if(self.field.meaning.kind == "person")

    def is_money(self) -> str:
        """The only column of money."""
        kinds = [field.meaning.kind for field in self._others()]
        return only_if(
            self.field.meaning.kind == "money" and "money" not in kinds and not self.field.labels
        )

    def is_alone(self) -> str:
        """The only column that its question word could ask for."""
        return only_if(self.only_wh())

    def is_source(self) -> str:
        """The only column of places or of companies, which 어디서 asks for."""
        sources = [
            f for f in self.topic.fields if f.meaning.kind == "place" or f.meaning.name == "company"
        ]
        return only_if(sources == [self.field])

    def is_distinct(self) -> str:
        return only_if(self.field.sort in ("text", *TIMES) and not self.field.is_group)

    def is_flag(self) -> str:
        return only_if(self.field.meaning.name == "flag")

    def flagged(self) -> str:
        return _FLAG.sub("", self.field.header)

    def who_or_what(self) -> str:
        return self.field.meaning.wh.split(";")[0]

    def spoken_unit(self) -> str:
        """The unit that the table gives it, or else its usual one. A caption's is for money."""
        meaning, is_money = self.field.meaning, self.field.meaning.kind == "money"
        unit = self.field.column.unit if is_money or not self.topic.table.unit else ""
        return unit or meaning.unit.split(";")[0] or "원" * (is_money and not self.topic.english)

    def is_nameable(self) -> str:
        """Words that one row has. In a ledger a recurring name would mean its total."""
        return only_if(
            self.field.sort == "text" and (not self.field.is_group or self.topic.layout != "LEDGER")
        )

    def has_blanks(self) -> str:
        return only_if(not self.field.is_ghost and self.field.column.missing[self.topic.rows].any())

    def _others(self) -> list[Field]:
        return [
            f
            for f in self.topic.fields
            if f is not self.field and not (f.labels and self.field.labels)
        ]

    def _is_only_measure(self) -> bool:
        sorts = [other.sort for other in self._others()]
        return self.field.sort == "measure" and not self.field.is_ghost and "measure" not in sorts

    def _clear(self, words: str) -> str:
        """The words, if they can only be about this column."""
        need(self.topic.means_only(words, self.field))
        return words

    def _clear_verb(self, verb: str) -> str:
        """A verb may also suit columns of another sort: 산 has a buyer, a thing and an amount."""
        rivals = [other for other in self._others() if other.sort == self.field.sort]
        need(self.topic.means_only(verb, self.field, rivals))
        return verb

    def _end(self, frames: str, adverb: str) -> str:
        if self.topic.english:
            return self._clear(self._pick(frames))
        own = [
            frame.removeprefix("{most} ")
            for frame in frames.split(";")
            if frame.startswith("{most} ")
        ]
        adds = self.field.sort == "measure" and self.field.meaning.adds
        if adds and (not own or self._chance(0.4)):
            return f"{adverb} {self.did()}"
        words = self._clear(self._pick(";".join(own)))
        # 가장 높은 says nothing of which measure.
        is_vague = words in ("높은", "낮은", "많은", "적은", "큰", "작은")
        need(not is_vague or self._is_only_measure())
        return words

    def _comparative(self, words: str) -> str:
        if not self.topic.english:
            return self._finite(words)
        need("-" not in words and words not in ("best", "worst"))
        return re.sub(r"est$", "er", words.replace("most ", "more ").replace("least ", "less "))


def parts_of(header: str) -> list[str]:
    """What is left when people clip a header: 연차 of 잔여 연차, 재고 of 재고량."""
    if " " in header:
        return [word for word in header.split() if len(word) > 1 and word not in ("여부", "Total")]
    halves = [header[:2], header[2:]] if len(header) in (4, 5) and not header.isascii() else []
    return [re.sub("(?<=..)(량|수|액|명|일자|여부)$", "", header), *halves]


@dataclass
class ItemRole(ColumnRole):
    """A row of an infobox, which is spoken of as a column would be."""

    @property
    def code(self) -> str:
        return constant("match", f"{self.topic.table.header[0]}={self.field.header}")

    def asks(self) -> str:
        subject = self._pick(
            "it;{s}" if self.topic.english else "{s};여기;이거;§;§", s=self.topic.subject
        )
        return re.sub(r"§\S*", "", super().asks().replace("{.ONE}", subject))
