"""The parts of an invented table: its columns, their cells and units, totals and a title."""

import calendar
import re
from pathlib import Path
from random import Random
from typing import NamedTuple

from kqa_hf.tables.lexicon import key_of, read_toml
from kqa_hf.training.table_practice.cells import invent_column, total_of
from kqa_hf.training.table_practice.parser.meanings import IDLE_ACTS, Meaning, meaning_of
from kqa_hf.training.table_practice.patterns import fill

SCHEMAS = read_toml(Path(__file__).with_name("schemas.toml"))
_SPEC = re.compile(r"(?P<name>[^=>]+)(?:=(?P<cells>\w+))?(?:>(?P<alias>.+))?")
_SPARE = 3
# What a column of totals is called in Korean and in English: mostly nothing but its measure.
WHOLE = (";;;;총;전체", ";;;total;overall")


class Plan(NamedTuple):
    """A column to be invented."""

    header: str
    meaning: Meaning
    pattern: str
    label: str = ""  # the word that tells it from another column of the same measure


def plan_column(spec: str, random: Random, english: bool) -> Plan | None:
    """A column as a schema writes it; None if it has no name in this language."""
    found = _SPEC.fullmatch(spec)
    assert found, spec
    named = meaning_of(found["name"])
    meaning = meaning_of(found["alias"]) if found["alias"] else named
    names = named.names(english)
    if not names:
        return None
    own = found["name"].rpartition(":")[2].replace("_", " ")
    header = random.choice(names) if random.random() < 0.5 else names[0] if english else own
    if english:
        cased = random.choice([header.title(), header.capitalize()])
        header = header if header.isupper() else cased
    elif random.random() < 0.5:
        header = header.replace(" ", "")
    pattern = f"@{found['cells']}" if found["cells"] else (english and meaning.english_values)
    return Plan(header, meaning, pattern or meaning.values)


def plan_columns(
    specs: list[str], random: Random, english: bool, count: int
) -> tuple[list[Plan], list[Plan]]:
    """The first column and `count` others, with distinct names; and those that are left out."""
    made = [plan_column(spec, random, english) for spec in specs]
    made[0] = made[0] or plan_column("facility:name", random, english)
    first, *others = {key_of(plan.header): plan for plan in made if plan}.values()
    places = sorted(range(len(others)), key=lambda place: random.random() + 0.05 * place)
    chosen = [others[place] for place in sorted(places[:count])]
    if random.random() < 0.15:
        chosen.append(
            Plan("No." if english else fill("번호;연번", random), meaning_of("연번"), "@count")
        )
    renamed = [_renamed(plan, random, english) for plan in chosen]
    if len({key_of(plan.header) for plan in [first, *renamed]}) > len(renamed):
        chosen = renamed
    return [first, *chosen], [others[place] for place in places[count:]]


def contrast(plans: list[Plan], random: Random, english: bool) -> list[Plan]:
    """Split a measure into 평일 and 주말, or keep one half or neither. Return the missing half."""
    places = [
        n for n, plan in enumerate(plans) if plan.meaning.adds and plan.meaning.names(english)
    ]
    if not places:
        return []
    place = random.choice(places)
    plan, pair = plans[place], random.choice(SCHEMAS["contrasts"][english].split()).split("/")
    form = random.choice(["{0} {1}", "{0} {1}", "{1} {0}"])
    halves = [plan._replace(header=form.format(word, plan.header), label=word) for word in pair]
    kept = random.choice([0, 1, 1, 2, 2, 3, 3])
    if kept > 1:
        total = form.format("Total" if english else fill("계;계;합계;전체;총", random), plan.header)
        whole = [plan._replace(header=total, label=WHOLE[english])] * (kept == 3)
        plans[place : place + 1] = random.choice([whole + halves, halves + whole])
        return []
    random.shuffle(halves)
    plans[place] = halves[0]._replace(label="") if kept else plan
    return halves[1:] if kept or pair[0] not in ("계획", "전년", "전월", "planned") else []


def _renamed(plan: Plan, random: Random, english: bool) -> Plan:
    """Now and then a longer header, or one that the lexicon does not know."""
    chance, meaning = random.random(), plan.meaning
    if chance < 0.08 and meaning.is_measure:
        # Such names look like a computation, and are not.
        prefixes = (
            "Total ;Average ;Avg ;Max ;Monthly "
            if english
            else "총;총 ;평균 ;월 ;누적 ;최대 ;연간 ;일평균 "
        )
        return plan._replace(header=fill(prefixes, random) + plan.header)
    if chance < 0.22 and meaning.kind != "time" and meaning.name != "serial":
        header = made_up_header(meaning.is_measure, random, english)
        wh = "얼마;몇" if meaning.is_measure else "무엇;뭐"
        kind = "amount" * meaning.is_measure
        unknown = Meaning(header, wh=wh, kind=kind, adds=meaning.adds, repeats=meaning.repeats)
        return Plan(header, unknown, plan.pattern)
    return plan


def made_up_header(is_measure: bool, random: Random, english: bool) -> str:
    """A header that means nothing to the lexicon."""
    [stem] = invent_column("@latin" if english else "@stem;@foreign;@topic", 1, random, english)
    if english:
        return stem + fill(";; index", random)
    endings = ";지수;도;량;값; 수; 수치;분;치;율" if is_measure else ";형; 방식;군;처; 그룹;명"
    return (random.choice(IDLE_ACTS) if random.random() < 0.5 else stem) + fill(endings, random)


def invent_cells(
    plan: Plan,
    height: int,
    random: Random,
    english: bool,
    is_key: bool = False,
    repeats: bool = False,
    step: int = 0,
) -> tuple[list[str], list[str]]:
    """A column's cells, and some more of their sort. A key's may be fewer, since all differ."""
    if plan.pattern == "@quarter":
        return [f"Q{n}" if english else f"{n}분기" for n in range(1, 5)][:height], []
    if plan.meaning.name == "month" and english:
        return calendar.month_name[1 : height + 1], calendar.month_name[height + 1 :]
    if plan.meaning.name == "month":
        months = [f"{month}월" for month in range(1, 13)]
        return months[:height], months[height:]
    if is_key and plan.meaning.name == "year":
        start, suffix = random.randint(2005, 2014), "" if english else fill(";년", random)
        years = [f"{year}{suffix}" for year in range(start - 1, start + height + 2)]
        return years[1:-2], [years[0], *years[-2:]]
    if not is_key and not repeats:
        return invent_column(plan.pattern, height, random, english, step), []
    count = height if is_key else random.randint(2, 5)
    step = 1 if is_key else step
    drawn = invent_column(plan.pattern, count + 2 * _SPARE, random, english, step)
    distinct = list(dict.fromkeys(drawn))
    kept = distinct[: min(count, max(2, len(distinct) - 1))]
    return kept if is_key else random.choices(kept, k=height), distinct[len(kept) :]


def dress(plan: Plan, cells: list[str], random: Random, english: bool, caption: str = "") -> str:
    """Put a measure's unit in its cells, in its header or nowhere. Return the header."""
    is_money, place = plan.meaning.kind == "money", random.random()
    unit = fill("$;$;USD;€" if english else "원;원;원;천원;만원;백만원", random) if is_money else ""
    unit = unit or fill(plan.meaning.unit, random)
    if not unit or (english and not is_money and not unit.isascii()) or (caption and is_money):
        return plan.header
    if place < 0.4:
        return f"{plan.header}{' ' * english}({unit})"
    if place < 0.65 and unit in ("$", "€"):
        cells[:] = [unit + cell.lstrip("-") for cell in cells]
    elif place < 0.65 and (unit == "원" or not is_money):
        cells[:] = [cell + unit for cell in cells]
    return plan.header


def total_row(rows: list[list[str]], adds: list[bool], random: Random, english: bool) -> list[str]:
    columns = list(zip(*rows, strict=True))
    totals = [total_of(cells) if add else "" for cells, add in zip(columns, adds, strict=True)]
    return ["Total" if english else fill("합계;합계;계;총계", random), *totals[1:]]


def invent_title(subjects: str, random: Random, english: bool) -> tuple[str, str, int]:
    """A title, the part of it that a question may repeat, and its year if it has one."""
    subject, year = fill(subjects, random), random.randint(2021, 2027) * (random.random() < 0.4)
    if random.random() < 0.35:
        return "", subject, 0
    if random.random() < 0.3:
        owners = "@latin" if english else "@town[시|구|군];@stem[상사|전자|식품|센터]"
        subject = f"{invent_column(owners, 1, random, english)[0]} {subject}"
    dated = f"{year}{'' if english else '년'} {subject}"
    return dated if year else subject, subject, year
