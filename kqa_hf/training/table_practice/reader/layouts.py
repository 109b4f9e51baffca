"""Questions over infoboxes, matrices and matches, and questions in English."""

import re
from random import Random

import numpy as np

from kqa_hf.tables import Table
from kqa_hf.tables.ordering import order_rows
from kqa_hf.training.table_practice.patterns import fill
from kqa_hf.training.table_practice.reader.examples import Lookup
from kqa_hf.training.table_practice.reader.invented import (
    invent_list,
    invent_matches,
    invent_matrix,
)
from kqa_hf.training.table_practice.reader.questions import ask_for
from kqa_hf.training.table_practice.reader.wording import FRAMES, Wording

_SPOKEN = {"남": "남자;남성", "여": "여자;여성", "계": "전체;합계;총", "합계": "합계;전체;총"}


def ask_infobox(random: Random) -> Lookup | None:
    """One thing, with a row for each of its properties."""
    words = invent_list(random, most_columns=12)
    table = words.table
    row, name = random.randrange(len(table.header)), table.rows[0][words.key]
    if row == words.key or not table.rows[0][row]:
        return None
    text = ask_for(words, fill("{n};{n};여기;이거;이곳;§;§", random, n=name), row)
    header = fill("항목|내용;항목|내용;구분|내용;|;구분|값", random).split("|")
    box = Table(header, zip(table.header, table.rows[0], strict=True), name)
    return Lookup(box, re.sub(r"§\S*", "", text), row, 1)


def ask_matrix(random: Random) -> Lookup | None:
    """A number where a row and a column cross, or the row with a column's extreme."""
    table = invent_matrix(random)
    amounts = [c for c in range(1, len(table.header)) if table.columns[c].kind == "number"]
    row, column = random.randrange(len(table)), random.choice(amounts or [-1])
    if column < 0:
        return None

    def spoken(name: str) -> str:
        if year := re.match(r"20(\d\d)년?", name):
            return fill("20{y}년;20{y}년;20{y}년도;{y}년", random, y=year[1]) + name[year.end() :]
        parts = [fill(_SPOKEN[part], random) if part in _SPOKEN else part for part in name.split()]
        return " ".join(parts[::-1] if random.random() < 0.2 else parts)

    across = spoken(table.header[column])
    measure = fill(";;;매출;실적;값;수치;인원;점수;금액;판매량;요금", random)
    if random.random() < 0.3:
        places, is_high = order_rows(table).places[:, column], random.random() < 0.5
        ranked = np.flatnonzero(places)
        if not len(ranked):
            return None
        frames = FRAMES["highest_in_column" if is_high else "lowest_in_column"]
        text = fill(frames, random, b=across, m=measure, h=table.header[0])
        return Lookup(table, text, int(ranked[np.argsort(places[ranked])[-is_high]]), 0)
    first, second = random.sample([spoken(table.rows[row][0]), across], 2)
    text = fill(FRAMES["crossing"], random, a=first, b=second, m=measure)
    return Lookup(table, text, row, column)


def ask_match(random: Random) -> Lookup | None:
    """Whom a team met, or how a match went. A team may stand in either of two columns."""
    words = invent_matches(random)
    table, concepts = words.table, words.concepts
    sides = [column for column, concept in enumerate(concepts) if concept.name == "team"]
    row, (mine, theirs) = random.randrange(len(table)), random.sample(sides, 2)
    teams = {"a": table.rows[row][mine], "b": table.rows[row][theirs]}
    if sum(cells.count(teams["a"]) for cells in table.rows) > 1:
        return None
    if random.random() < 0.4:
        return Lookup(table, fill(FRAMES["for_opponent"], random, **teams), row, theirs)
    column = random.choice([column for column in range(len(concepts)) if column not in sides])
    subject = fill(FRAMES["match"], random, **teams)
    return Lookup(table, ask_for(words, subject, column), row, column)


def ask_in_english(words: Wording) -> Lookup | None:
    table, random = words.table, words.random
    if len(words.usable) < 2:
        return None
    target, other = random.sample(words.usable, 2)
    if words.key != target and words.chance(0.7):
        other = words.key

    def word(column: int) -> str:
        names = words.concepts[column].english
        return fill(names, random) if names and words.chance(0.4) else table.header[column].lower()

    ranks = words.ordering.ranks[:, other]
    if ranks.any() and words.concepts[other].name != "rank" and words.chance(0.6):
        is_high = words.chance(0.5)
        is_second = words.chance(0.15)
        rows = np.flatnonzero(ranks == (ranks.max() - is_second if is_high else 1 + is_second))
        sizes = "highest;largest;most;biggest" if is_high else "lowest;smallest;least;fewest"
        times = "latest;most recent;last" if is_high else "earliest;first;oldest"
        end = fill(times if words.ordering.dated[other] else sizes, random)
        end = "second " * is_second + end
        text = fill(FRAMES["english_extreme"], random, h=word(target), e=end, o=word(other))
    else:
        value = random.choice(table.rows)[other]
        rows = np.flatnonzero([cells[other] == value for cells in table.rows])
        if not 0 < len(value) < 40:
            return None
        frames = FRAMES["english_by_name" if other == words.key else "english_for_row"]
        if other == words.key and words.concepts[target].english_asks and words.chance(0.5):
            frames = words.concepts[target].english_asks
        text = fill(frames, random, h=word(target), o=word(other), s=value)
    if len(rows) != 1 or not table.rows[rows[0]][target]:
        return None
    return Lookup(table, text, int(rows[0]), target)
