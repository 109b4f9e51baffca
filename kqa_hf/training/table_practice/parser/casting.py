"""Choosing the columns and cells that a question speaks of.

A role is a letter, and a digit makes a second one, as `e2`:

- Columns: `k` the key, `a` any other, `g` one of groups, `t` of dates, `h` of times of day.
- Measures: `m` the one asked about, `n` one to filter by, `o` a rank, `d` one derived from two.
- Cells: `e` of the key, `v` of a group, `w` another of v's column, `x` any.
- In a matrix: `p` a column, `q` a later one, `s` a run of them, `z` a whole series, and `u` a
  measure that the matrix is not of.
- In an infobox: `i` a row, `c` a row with a number.
- `y` the year in the title.
"""

from collections.abc import Callable, Sequence
from random import Random

from kqa_hf.training.table_practice.parser.roles import (
    CellRole,
    ColumnRole,
    IdiomRole,
    ItemRole,
    MeasureRole,
    Role,
    TableRole,
    TimeRole,
    YearRole,
    need,
)
from kqa_hf.training.table_practice.parser.topics import TIMES, Field, Topic, is_speakable

_ROLES: dict[str, type[ColumnRole]] = {"t": TimeRole, "i": ItemRole, "c": ItemRole}
# How likely a role is to be the absent one. A filter is cast late, and would seldom get its turn.
_LACKS = {"m": 0.4, "v": 0.85}


class Cast:
    """One question's roles. Its filters all hold of one chosen row, so they pick something."""

    def __init__(self, topic: Topic, random: Random, in_vain: bool) -> None:
        self.topic, self.random, self._in_vain = topic, random, in_vain
        self.row = random.choice(topic.rows)
        self.roles: dict[str, Role] = {"": TableRole(topic, random, self.role)}
        self.absent = ""  # the role that the table lacks

    def role(self, name: str) -> Role:
        if name not in self.roles:
            is_open = self._in_vain and not self.absent
            may_lack = is_open and self.random.random() < _LACKS.get(name[0], 0.55)
            self.roles[name] = self._new_role(name, may_lack)
        return self.roles[name]

    def _new_role(self, name: str, may_lack: bool) -> Role:
        topic, random, letter = self.topic, self.random, name[0]
        if letter in "evwx":
            return self._cell(name, may_lack)
        if letter == "d":
            need(topic.idioms)
            return IdiomRole(topic, random, self.role, random.choice(topic.idioms))
        if letter == "y":
            need(topic.year)
            self.absent = name if may_lack else self.absent
            year = topic.year + may_lack * random.choice([-3, -2, -1, -1, 1, 2])
            return YearRole(topic, random, self.role, year)
        if letter == "k":
            field = self._one([topic.key] if topic.key else [])
        elif letter in "sz":
            whole = [span for span in topic.spans if list(span.parts) in topic.series]
            field = self._one(
                [s for s in (topic.spans if letter == "s" else whole) if not self._is_cast(s)]
            )
        elif letter == "q":
            first = self._field_of("p")
            later = [f for s in topic.series if first in s for f in s[s.index(first) + 1 :]]
            later = later[:1] if random.random() < 0.5 else later
            field = self._choose(name, later, lambda ghost: bool(ghost.labels), may_lack)
        else:
            is_moved = letter == "t" and may_lack and random.random() < 0.7
            field = self._column(name, may_lack and not is_moved)
            if is_moved:
                self.absent = name
                return TimeRole(topic, random, self.role, field, self.row, is_absent=True)
        return _ROLES.get(letter, MeasureRole)(topic, random, self.role, field, self.row)

    def _column(self, name: str, may_lack: bool) -> Field:
        letter, topic = name[0], self.topic

        def fits(field: Field) -> bool:
            if field is topic.key and letter != "t":
                return False
            if letter in "mncoth":
                sorts = {"o": ("rank",), "t": TIMES, "h": ("clock",)}.get(letter, ("measure",))
                return field.sort in sorts and field.is_computable
            if letter == "p":
                return bool(field.labels) and (
                    field.is_ghost or any(field in s for s in topic.series)
                )
            if letter == "u":
                return not field.labels and field.is_ghost and field.sort == "measure"
            if letter == "a" and not field.is_ghost and not field.cell(self.row).strip("- "):
                return False
            return field.is_group if letter in "gv" else field.sort != "serial" or letter == "x"

        # Only a filter's measure may also be what is asked for.
        fields = [f for f in topic.fields if fits(f) and not self._is_cast(f, name)]
        # Old is a high age but a low date, which takes the most teaching.
        fields += [field for field in fields if field.meaning.name == "age"] * 2
        if letter == "m":
            fields += self.random.sample(topic.spans, min(len(topic.spans), 2))
        return self._choose(
            name, fields, lambda ghost: fits(ghost) and not self._is_cast(ghost), may_lack
        )

    def _choose(
        self, name: str, fields: Sequence[Field], fits: Callable[[Field], bool], may_lack: bool
    ) -> Field:
        if may_lack and (ghosts := list(filter(fits, self.topic.ghosts))):
            self.absent = name
            return self.random.choice(ghosts)
        return self._one(fields)

    def _cell(self, name: str, may_lack: bool) -> CellRole:
        topic, random, row = self.topic, self.random, self.row
        if name[0] in "vx":
            field = self._column(name, may_lack and random.random() < 0.1)
        else:
            field = self._field_of("k" if name[0] == "e" else "v")
            row = row if name == "e" else random.choice(topic.rows)
        text = field.cell(row)
        if may_lack and not self.absent and field.sort in ("text", *TIMES):
            unused = [t for t in [*field.spare, _near_miss(text, field, random)] if topic.lacks(t)]
            if unused:
                self.absent, text, row = name, random.choice(unused), -1
        taken = [role.text for role in self.roles.values() if isinstance(role, CellRole)]
        need(is_speakable(text) and text not in taken)
        return CellRole(topic, random, self.role, field, text, row)

    def _field_of(self, name: str) -> Field:
        role = self.role(name)
        assert isinstance(role, ColumnRole | CellRole)
        return role.field

    def _is_cast(self, field: Field, name: str = "") -> bool:
        return any(
            getattr(role, "field", None) is field and {other, name} != {"m", "n"}
            for other, role in self.roles.items()
        )

    def _one(self, fields: Sequence[Field]) -> Field:
        need(fields)
        return self.random.choice(fields)


def _near_miss(text: str, field: Field, random: Random) -> str:
    """A name that differs from a cell in one part: 김민서 for 김민수."""
    other = random.choice([*field.spare, *field.column.distinct])
    if field.sort != "text" or not other or len(text) < 3:
        return ""
    if " " in text:
        return f"{other.partition(' ')[0]} {text.partition(' ')[2]}"
    is_varied = field.meaning.kind == "person" or text[-1].isdigit()
    return text[:-1] + other[-1] if is_varied else ""
