"""Questions that no cell of their table answers."""

import re
from random import Random

from kqa_hf.tables import Table
from kqa_hf.tables.linking import link
from kqa_hf.training.practice.invented import invent_list, invent_matrix
from kqa_hf.training.practice.phrases import fill
from kqa_hf.training.practice.questions import Asker
from kqa_hf.training.practice.variation import Example

_BY_ORDER = re.compile(
    "가장|제일|처음|마지막|최[초근신고저대소다후]|첫|번째로|est |most|least|first|last"
)
_CALCULATIONS = (
    "[{g} {n}의|{g} {n}|전체|모든 {n}의|] {h}[의|] [합계|총합|합|평균|총액][<은>|<은> 얼마<야>|<을> 구해줘|];"
    "[{g} {n}의|] {h}<을> [모두|다|전부] [더하면|합치면|합하면] [얼마<야>|];"
    "[{g} {n}의|] [평균|총] {h}<은> [얼마<야>|];"
    "{g} [{n}<은>|것은|건] [모두|총|] 몇 [개|명|건|곳|번][<야>|이나 돼];{g} {n}[의|] [수|개수|건수][<은>|];"
    "{h}<이> {v} [이상인|이하인|넘는|보다 큰|미만인] {n}<은> 몇 [개|명|곳]<야>;[전체|총] {n}<은> 몇 [개|명]<야>;"
    "{a}<와> {b}[의|] {h} 차이[<은>|<은> 얼마<야>|];{a}<은> {b}보다 {h}<이> 얼마나 [많아|높아|적어|커];"
    "{a}<와> {b}의 {h}<을> [더하면|합치면];{g} {n}[<을>|] [모두|전부|다] [알려줘|나열해 줘|보여줘];"
    "{g} {n} [목록|명단|리스트][| 알려줘| 보여줘]"
)
_ACROSS = (
    "{a}의 {h}부터 {k}까지 [합계|평균][<은>|];{a}[의|] {h}<와> {k}[의|] 차이[<은>|];{h} [합계|평균|총합][<은>|];"
    "{a}<은> {h}보다 {k}에 얼마나 [늘었|줄었]<어>;{a}[의|] [평균|전체 합계][<은>| 얼마<야>]"
)
_IN_ENGLISH = (
    "What is the [total|average|sum of] {h};How many {n} [are there|have {h} above {v}];"
    "[What is the difference|Difference] in {h} between {a} and {b}"
)


def without_answer(example: Example, random: Random) -> Example | None:
    """Take away the row that the question names, or the column that it asks for."""
    rows, header, question = example["rows"], example["header"], example["question"]
    places = [
        (r, row.index(example["answers"][0]))
        for r, row in enumerate(rows)
        if example["answers"][0] in row
    ]
    if len(places) != 1 or len(rows) < 4 or example.get("level") == "5":
        return None
    row, column = places[0]
    cells = [cell for line in (header, *rows) for cell in line]
    coverage = link(question, cells, len(header)).coverage
    coverage = coverage.reshape(-1, len(header))
    absent = example | {"answers": [], "coordinates": []}
    # Only a pattern's question is sure to have no second column that would do.
    if example["coordinates"] and len(header) > 2 and random.random() < 0.45:
        if coverage[0, column] < 1 and column == 0:
            return None
        lines = [[*line[:column], *line[column + 1 :]] for line in (header, *rows)]
        return absent | {"header": lines[0], "rows": lines[1:]}
    named = coverage[1:] == 1
    is_infobox = len(header) == 2 and example["coordinates"]
    if not is_infobox and (
        _BY_ORDER.search(question) or not (named[row] & (named.sum(0) == 1)).any()
    ):
        return None
    # What else the question says might still pick a row.
    if (named[row] & (named.sum(0) > 1)).any() or named[row].sum() > 1:
        return None
    return absent | {"rows": [*rows[:row], *rows[row + 1 :]]}


def ask_for_calculation(random: Random) -> Example | None:
    """A sum, an average, a count, a difference or a list."""
    if random.random() < 0.2:
        table = invent_matrix(random)
        first, second = sorted(random.sample(range(1, len(table.header)), 2))
        if any(re.search("계|평균", name) for name in (*table.header, *table.columns[0].texts)):
            return None
        names = {
            "a": random.choice(table.rows)[0],
            "h": table.header[first],
            "k": table.header[second],
        }
        return _example(table, fill(_ACROSS, random, **names), random)
    english = random.random() < 0.1
    table, concepts = invent_list(random, english)
    asker = Asker(table, random, concepts)
    amounts = [
        c for c in asker.usable if concepts[c].wh.startswith(("얼마", "몇 개", "몇 명", "몇 점"))
    ]
    groups = [
        c for c in asker.usable if len(table.columns[c].distinct) < len(table) and c not in amounts
    ]
    if not amounts or not groups:
        return None
    amount, group = random.choice(amounts), random.choice(groups)
    texts = table.columns[group].texts
    row = max(range(len(table)), key=lambda r: texts.count(texts[r]) * bool(texts[r]))
    one, other = random.sample(table.rows, 2)
    names = {"a": one[asker.key], "b": other[asker.key], "v": one[amount]}
    if english:
        words = {"h": table.header[amount].lower(), "n": table.header[asker.key].lower() + "s"}
    else:
        words = {"h": asker.word(amount), "n": asker.noun(), "g": asker.clause(row, group)}
    return _example(
        table, fill(_IN_ENGLISH if english else _CALCULATIONS, random, **names | words), random
    )


def _example(table: Table, question: str, random: Random) -> Example:
    known = {"question": question + random.choice(["?", "?", "?", ""]), "title": "", "answers": []}
    return known | {"header": table.header, "rows": table.rows, "coordinates": []}
