"""Questions over tables that are not lists of Korean things: infoboxes, matrices, English."""

import re
from random import Random

import numpy as np

from kqa_hf.tables import Table
from kqa_hf.tables.ordering import order_rows
from kqa_hf.training.practice.invented import invent_list, invent_matrix
from kqa_hf.training.practice.phrases import fill
from kqa_hf.training.practice.questions import ASK_BY_NAME, Asker, Question

Asked = tuple[Table, Question] | None

_ENGLISH_ASKS = (
    "[What is|What's|What was|Tell me|Show] the {h} [of|for] {s};{s} {h};{h} [of|for] {s};"
    "What {h} does {s} have;What is {s}'s {h};Which {h} is listed for {s}"
)
_ENGLISH_BY_WH = {
    "누구": "Who [is|was] the {h} [of|for] {s}",
    "언제": "When [is|was] the {h} [of|for] {s};When was {s} {h}",
    "어디": "Where is the {h} of {s};Which {h} is {s} in",
    "얼마": "How [much|high|big] is the {h} of {s};How many {h} does {s} have",
}


def ask_infobox(random: Random) -> Asked:
    """One thing, with a row for each of its properties."""
    table, concepts = invent_list(random)
    asker = Asker(table, random, concepts)
    row = random.randrange(len(concepts))
    concept, name = concepts[row], table.rows[0][asker.key]
    if row == asker.key or not table.rows[0][row]:
        return None
    is_alone = concepts.count(concept) == 1
    frames = concept.asks if concept.asks and is_alone and random.random() < 0.6 else ASK_BY_NAME
    subject = fill("{n};{n};여기;이거;이곳;§", random, n=name)
    text = fill(frames, random, s=subject, h=asker.word(row), wh=fill(concept.wh, random))
    header = fill("항목|내용;구분|내용;|;|;구분|값", random).split("|")
    box = Table(header, zip(table.header, table.rows[0], strict=True), name)
    return box, (re.sub(r"§\S*", "", text), row, 1)


def ask_matrix(random: Random) -> Asked:
    table = invent_matrix(random)
    row, column = random.randrange(len(table)), random.randrange(1, len(table.header))

    def spoken(name: str) -> str:
        if year := re.match(r"20(\d\d)년?", name):
            return fill("20{y}년;20{y}년;20{y}년도;{y}년", random, y=year[1]) + name[year.end() :]
        others = {
            "남": "남자;남성",
            "여": "여자;여성",
            "계": "전체;합계;총",
            "합계": "합계;전체;총",
        }
        words = [fill(others[word], random) if word in others else word for word in name.split()]
        return " ".join(words[::-1] if random.random() < 0.2 else words)

    across = spoken(table.header[column])
    measure = fill(";;;매출;실적;값;수치;인원;점수;금액;판매량;요금", random)
    if random.random() < 0.15:
        places, is_high = order_rows(table).places[:, column], random.random() < 0.5
        ranked = np.flatnonzero(places)
        if not len(ranked):
            return None
        row = int(ranked[np.argsort(places[ranked])[-is_high]])
        frames = "{c}[에|] {m}<이> [가장|제일] " + (
            "[높은|많은|큰]" if is_high else "[낮은|적은|작은]"
        )
        frames += " [곳|것|항목|데|때|{h}]<은> [어디|뭐]<야>"
        return table, (fill(frames, random, c=across, m=measure, h=table.header[0]), row, 0)
    first, second = random.sample([spoken(table.rows[row][0]), across], 2)
    frames = (
        "{a}[의||에] {b} {m}[<은>|<이>|] [얼마|얼마|몇|몇 명|몇 점|몇 도]<야>;{a}[의|] {b} {m}[<은>|];"
        "{a} {b} {m} [알려줘|알려 주세요|좀 찾아줘];{a}[에|<은>] {b}[<은>|에|] 얼마[나|] [나왔|했|됐|팔았]<어>"
    )
    return table, (fill(frames, random, a=first, b=second, m=measure), row, column)


def ask_in_english(table: Table, asker: Asker, random: Random) -> Asked:
    """An English question, or a Korean one about English headers."""
    if len(asker.usable) < 2:
        return None
    target, other = random.sample(asker.usable, 2)
    if asker.key != target and random.random() < 0.7:
        other = asker.key
    row = random.randrange(len(table))

    def word(column: int) -> str:
        names = asker.concepts[column].english
        return (
            fill(names, random) if names and random.random() < 0.3 else table.header[column].lower()
        )

    ranks = asker.ordering.ranks[:, other]
    if ranks.any() and asker.concepts[other].name != "rank" and random.random() < 0.6:
        is_high = random.random() < 0.5
        rows = np.flatnonzero(ranks == (ranks.max() if is_high else 1))
        sizes = "highest;largest;most;biggest" if is_high else "lowest;smallest;least;fewest"
        times = "latest;most recent;last" if is_high else "earliest;first;oldest"
        end = fill(times if asker.ordering.dated[other] else sizes, random)
        frames = "[Which|What] {h} [has|had] the {e} {o};{h} with the {e} {o}"
        text = fill(frames, random, h=word(target), e=end, o=word(other))
    else:
        value = table.rows[row][other]
        rows = np.flatnonzero([cells[other] == value for cells in table.rows])
        if not 0 < len(value) < 40:
            return None
        frames = _ENGLISH_ASKS
        if other != asker.key:
            frames = "[Which|What] {h} [has|had] [{o} {s}|a {o} of {s}|{s} as {o}];{h} for {o} {s}"
        elif random.random() < 0.3:
            frames = _ENGLISH_BY_WH.get(asker.concepts[target].wh.split(";")[0], frames)
        text = fill(frames, random, h=word(target), o=word(other), s=value)
    if len(rows) != 1 or not table.rows[rows[0]][target]:
        return None
    return table, (text, int(rows[0]), target)
