"""Writing Korean questions whose answer is a known cell of a list-like table."""

import re
from collections.abc import Sequence

import numpy as np

from kqa_hf.training.table_practice.patterns import fill
from kqa_hf.training.table_practice.reader.examples import Lookup
from kqa_hf.training.table_practice.reader.wording import FRAMES, Wording

Subject = tuple[str, int]  # the words that pick a row, and that row

_VERB = re.compile(r"\{v\}(?:에서|에|<이>|<을>|<와>) ([^{};]+)")
_NOUNS = {"누구": "사람;분", "어디": "곳;데", "언제": "때;시기;해;날"}


def ask(words: Wording) -> Lookup | None:
    """Return a question, or None when the dice picked one that has no single answer."""
    if len(words.usable) < 2 or len(words.table) < 3:
        return None
    target = words.key if words.chance(0.2) else words.random.choice(words.usable)
    if words.chance(0.3):
        target = words.key if words.chance(0.45) else target
        subject = _by_order(words, target)
    else:
        subject = _by_neighbour(words) if words.chance(0.03) else _by_values(words, target)
    if subject is None:
        return None
    text, row = subject
    if not words.table.rows[row][target].strip("-—? "):
        return None
    return Lookup(words.table, ask_for(words, text, target, target == words.key), row, target)


def ask_for(words: Wording, subject: str, column: int, names_row: bool = False) -> str:
    """Ask for a column by its name, or by whatever else only that column could answer."""
    concept, random = words.concepts[column], words.random
    kind, unit = concept.wh.split(";")[0], words.table.columns[column].unit
    names = {"s": subject, "h": words.word(column), "wh": fill(concept.wh, random), "unit": unit}
    if names_row:
        return fill(FRAMES["for_row"], random, **names)

    choices = [(FRAMES["by_name"], 4.0)]
    others = [other for other in words.usable if other != column]
    if words.is_alone(column):
        choices += [(concept.asks, 4)] * bool(concept.asks)
        if verbs := _VERB.findall(concept.given):
            names["verb"] = fill(";".join(verbs), random)
            names["n"] = fill(_NOUNS.get(kind, "것") + ";{h}", random, h=names["h"])
            choices.append((FRAMES["by_verb"], 2))
    if act := words.act(column):
        names["act"] = act
        choices.append((FRAMES["by_act"], 2))
    if unit.isalpha() and all(words.table.columns[other].unit != unit for other in others):
        choices.append((FRAMES["by_unit"], 2))
    kinds = {words.concepts[other].wh.split(";")[0] for other in others if other != words.key}
    if kind in ("언제", "누구") and kind not in kinds:
        choices.append((FRAMES["by_time" if kind == "언제" else "by_person"], 1.5))
    frames, weights = zip(*choices, strict=True)
    return fill(random.choices(frames, weights)[0], random, **names)


def _matching(words: Wording, row: int, columns: Sequence[int]) -> list[int]:
    rows = words.table.rows
    return [r for r in range(len(rows)) if all(rows[r][c] == rows[row][c] for c in columns)]


def _by_values(words: Wording, target: int) -> Subject | None:
    row = words.random.randrange(len(words.table))
    cells = words.table.rows[row]
    others = [c for c in words.usable if c != target and any(map(str.isalnum, cells[c]))]
    others = [c for c in others if cells[c] != cells[target] and len(cells[c]) < 60]
    words.random.shuffle(others)
    if words.key in others and words.chance(0.75):
        others.insert(0, others.pop(others.index(words.key)))
    for count in range(1 + words.chance(0.3), min(len(others), 2) + 1):
        used = others[:count]
        if len({words.table.rows[r][target] for r in _matching(words, row, used)}) > 1:
            continue
        clauses = [words.clause(row, column) for column in used if column != words.key]
        if words.key in used:
            noun = words.noun() + " " if words.chance(0.15) else ""
            return " ".join([*clauses, noun + words.mention(row, words.key)]), row
        if target != words.key and words.chance(0.3):
            return " ".join([*clauses[1:], words.mention(row, used[0])]), row
        return " ".join([*clauses, _owner(words, target)]), row
    return None


def _owner(words: Wording, target: int) -> str:
    """What a row is, now and then by way of a column that is not the answer."""
    named = [c for c in words.usable if c not in (target, words.key) and words.concepts[c].nouns]
    if not named or not words.chance(0.15):
        return words.noun()
    having = fill(FRAMES["having"], words.random, h=words.word(words.random.choice(named)))
    return f"{having} {words.noun()}"


def _by_neighbour(words: Wording) -> Subject | None:
    row, step = words.random.randrange(1, len(words.table) - 1), words.random.choice([-1, 1])
    if len(_matching(words, row, [words.key])) > 1 or (words.ordering.trends < -0.5).any():
        return None
    frames = FRAMES["next" if step > 0 else "previous"]
    return fill(frames, words.random, v=words.mention(row, words.key), n=words.noun()), row + step


def _by_order(words: Wording, target: int) -> Subject | None:
    ordered = [column for column in words.usable if words.is_ordered(column)]
    if not ordered:
        return None
    # A high rank is a low number, which takes the most teaching.
    weights = [3 if words.concepts[column].name == "rank" else 1 for column in ordered]
    is_high, is_second = words.chance(0.5), words.chance(0.1)
    column, frames = _extreme_frames(words, words.random.choices(ordered, weights)[0], is_high)
    if is_second:
        frames = ";".join(frame for frame in frames.split(";") if "{most}" in frame)
    scope, rows = _scope(words, [column, target])
    places = words.ordering.places[rows, column]
    ranking = [rows[i] for i in np.argsort(places) if places[i]][:: -1 if is_high else 1]
    ranks = words.ordering.ranks[ranking[: 2 + is_second], column]
    is_tied = len(set(ranks)) < len(ranks) and (is_second or not words.ordering.dated[column])
    if len(ranking) < 2 + is_second or is_tied or not frames:
        return None
    most = "두 번째로" if is_second else fill("가장;가장;제일", words.random)
    did = fill(FRAMES["did"], words.random)
    clause = fill(
        frames, words.random, h=words.word(column), most=most, did=did, act=words.act(column)
    )
    return f"{scope} {clause} {_owner(words, target)}", ranking[is_second]


def _extreme_frames(words: Wording, column: int, is_high: bool) -> tuple[int, str]:
    """Clauses for one end of a column, and the column that they really speak of."""
    concept, dated = words.concepts[column], words.ordering.dated
    own = concept.high if is_high else concept.low
    if concept.name == "rank" or (own and words.is_alone(column) and words.chance(0.55)):
        return column, own
    if dated[column] or concept.sequence:
        # Unnamed, time is told by the first column of dates, or else by a count.
        clock = next((c for c in words.usable if dated[c]), column)
        end = "latest" if is_high else "earliest"
        if concept.sequence or (column == clock and words.chance(0.8)):
            return clock, FRAMES[end]
        by = "act" if words.act(column) and words.chance(0.6) else "name"
        return column, FRAMES[f"{end}_by_{by}"]
    is_amount = words.table.columns[column].kind == "number" and concept.name != "code"
    return column, FRAMES["greatest" if is_high else "least"] * is_amount


def _scope(words: Wording, taken: list[int]) -> tuple[str, list[int]]:
    """All rows, or now and then a group of them and the words for it."""
    table = words.table
    groups = [c for c in words.usable if 1 < len(table.columns[c].distinct) <= len(table) * 0.6]
    groups = [column for column in groups if column not in taken]
    if groups and words.chance(0.25):
        row, group = words.random.randrange(len(table)), words.random.choice(groups)
        if table.rows[row][group]:
            among = fill("중;중에서;가운데", words.random)
            scope = f"{words.clause(row, group)} {words.noun()} {among}"
            return scope, _matching(words, row, [group])
    return "", list(range(len(table)))
