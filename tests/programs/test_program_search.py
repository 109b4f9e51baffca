import random

from kqa_hf.programs import Constant, restrict
from kqa_hf.programs.search import Problem, search_programs


def test_search_finds_programs_and_so_signatures_from_denotations(toy):
    rng = random.Random(0)
    tables = [{c: rng.sample(range(9), rng.randint(1, 8)) for c in "ab"} for _ in range(12)]
    columns = [Constant("column", "a"), Constant("column", "b")]
    counting = Problem("count the values of b", [(t, len(t["b"])) for t in tables], columns)
    impossible = Problem("contradict", [(tables[0], 1), (tables[0], 2)], columns)

    search_programs(toy, [counting, impossible], max_length=5, rounds=3)

    assert str(counting.programs[0]) == '(count (values (column "b")))'
    assert impossible.programs == []
    restricted = restrict(toy.grammar, counting.programs[:1])
    assert [str(each) for each in restricted.signatures["count"]] == ["Set[int] -> int"]
