"""The rows under a header, put as a clean copy of the table would have them."""

from dataclasses import dataclass, field

from kqa_hf.tables.layout.block import Block
from kqa_hf.tables.layout.captions import is_aside, is_note, is_sentence, is_unit_line
from kqa_hf.tables.layout.shapes import is_value, value_columns
from kqa_hf.tables.totals import is_grand_total_label, may_be_total_label

_DITTO = frozenset(["〃", '"', "″", "“", "”", "''"])


@dataclass
class Body:
    """Rows of text, and for each the grid row that it came from."""

    header: list[str]
    cells: list[list[str]] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    columns: list[int] = field(default_factory=list)
    moved: dict[tuple[int, int], tuple[int, int]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def source(self, row: int, column: int) -> tuple[int, int]:
        return self.moved.get((row, column)) or (self.rows[row], self.columns[column])


def read_body(block: Block, header: range, names: list[str], section_name: str) -> Body:
    body = Body(names, columns=list(block.columns))
    kept = _data_rows(block, header, body.notes)
    sections = _section_rows(block, kept)
    for row in kept:
        if row not in sections:
            _append(body, block, row)
    _drop_empty_columns(body)
    _fill_groups(body)
    if sections:
        _add_sections(body, block, kept, sections, section_name)
    _unfold(body)
    return body


def _data_rows(block: Block, header: range, notes: list[str]) -> list[int]:
    """The body's rows, less notes and the header that a printout repeats on each page."""
    repeated = {cells[0]: cells for cells in block.cells[: header.stop]} if block.width > 1 else {}
    above = block.cells[: header.stop]
    last = len(block) - 1
    while last >= header.stop and block.width > 1 and _is_footer(block, last):
        last -= 1
    apart = False
    kept = []
    for row in range(header.stop, len(block)):
        cells = block.cells[row]
        if cells[0] in repeated and cells in above:
            continue
        if row > last:
            text = " ".join(block.texts(row))
            apart = (
                apart
                or block.follows_gap(row)
                and not _is_spaced(block, row)
                or _is_remark(block, row)
            )
            if apart and not (
                block.counts[row] == 1
                and is_value(text)
                and block.filled(row)[0] > 0
                and not is_aside(text)
                and text[:1].isdigit()
                and _is_figure(block, row)
            ):
                notes.append(text)
                continue
        elif (
            block.counts[row] == 1
            and block.width > 1
            and block.texts(row)[0].startswith(("※", "주)"))
        ):
            notes.append(block.texts(row)[0])
            continue
        kept.append(row)
    return kept


def _is_figure(block: Block, row: int) -> bool:
    """Whether a lone cell is a figure under a column of figures, as an unlabelled sum is."""
    return block.filled(row)[0] in value_columns(block.cells[max(row - 4, 0) : row])


def _is_spaced(block: Block, row: int) -> bool:
    """Whether the rows above all have blank rows between them, as some exports do."""
    return row > 2 and all(
        block.follows_gap(r) and block.counts[r - 1] > 1 for r in range(row - 2, row + 1)
    )


def _is_footer(block: Block, row: int) -> bool:
    texts = block.texts(row)
    if len(texts) == 1:
        return True
    marked = is_note(texts[0]) and not texts[0].startswith(("*", "#")) or all(map(is_aside, texts))
    return marked and (
        2 * len(texts) <= block.width or block.follows_gap(row) or texts[0].endswith(":")
    )


def _is_remark(block: Block, row: int) -> bool:
    text = block.texts(row)[0]
    across = len(block.filled(row)) == block.width and block.counts[row] == 1
    return across or is_note(text) or is_sentence(text) or is_aside(text) or is_unit_line(text)


def _section_rows(block: Block, kept: list[int]) -> set[int]:
    """Lines such as `■ 수도권` that head the rows below them, if the body is cut up that way."""
    lone = [row for row in kept if block.counts[row] == 1 and block.filled(row)[0] == 0]
    full = [row for row in kept if block.counts[row] > 1]
    if len(lone) < 2 or not full or any(row + 1 in lone for row in lone[:50]):
        return set()
    opening = [
        row for row in kept[: kept.index(lone[0])] if not may_be_total_label(block.texts(row)[0])
    ]
    merged = all(len(block.filled(row)) > 1 for row in lone)
    ordinary = merged or (block.width > 2 and len(full) > len(lone))
    return set(lone) if ordinary and not opening and lone[-1] != kept[-1] else set()


def _append(body: Body, block: Block, row: int) -> None:
    cells = block.cells[row]
    if block.rows[row] in block.grid.merged_rows:
        for column in block.filled(row):
            if (corner := block.corner(row, column)) != (block.rows[row], block.columns[column]):
                body.moved[len(body.cells), column] = corner
        if block.counts[row] == 1:  # A heading across the table is no value of each column.
            cells = [text * (not block.continues_left(row, c)) for c, text in enumerate(cells)]
    if body.cells and not _DITTO.isdisjoint(cells):
        cells = [
            up if text in _DITTO else text for up, text in zip(body.cells[-1], cells, strict=True)
        ]
    body.cells.append(cells)
    body.rows.append(block.rows[row])


def _drop_empty_columns(body: Body) -> None:
    """Margins and spacers, and the copies that a column merged in every row leaves."""

    def says_nothing(column: int) -> bool:
        copied = column > 0 and body.header[column] == body.header[column - 1]
        if copied and all(
            body.source(r, column) == body.source(r, column - 1) or not cells[column]
            for r, cells in enumerate(body.cells)
        ):
            return True
        return not body.header[column] and not any(cells[column] for cells in body.cells)

    used = [column for column in range(len(body.header)) if not says_nothing(column)]
    if len(used) < len(body.header):
        position = {column: index for index, column in enumerate(used)}
        body.header, body.columns = (
            [line[c] for c in used] for line in (body.header, body.columns)
        )
        body.cells = [[cells[column] for column in used] for cells in body.cells]
        body.moved = {(r, position[c]): at for (r, c), at in body.moved.items() if c in position}


def _fill_groups(body: Body) -> None:
    """Repeat a group's name down the blanks that its merged cell left, in the leftmost columns."""
    for column in range(len(body.header) - 2):
        named = [row for row, cells in enumerate(body.cells) if cells[column]]
        if column == 0 and len(named) == len(body.cells) and _counts_rows(body):
            continue
        blanks = [
            row
            for row, cells in enumerate(body.cells)
            if not cells[column] and not any(map(is_grand_total_label, cells[: column + 3]))
        ]
        first = next(
            (
                r
                for r, cells in enumerate(body.cells)
                if not any(map(is_grand_total_label, cells[: column + 2]))
            ),
            0,
        )
        if not _is_grouped(body, column, named, blanks, first):
            return
        for row in blanks:
            above = body.cells[row - 1]
            same_group = (
                column == 0
                or above[column - 1] == body.cells[row][column - 1]
                or _counts_rows(body)
            )
            if same_group and not is_grand_total_label(above[column]):
                body.cells[row] = [
                    *body.cells[row][:column],
                    above[column],
                    *body.cells[row][column + 1 :],
                ]
                body.moved[row, column] = body.source(row - 1, column)


def _is_grouped(body: Body, column: int, named: list[int], blanks: list[int], first: int) -> bool:
    if 4 * len(blanks) < len(body.cells) or not body.cells[first][column] or len(named) < 2:
        return False
    names = [body.cells[row][column] for row in named]
    # A name written twice running shows that blanks do not stand for it.
    restated = any(
        a == b and not may_be_total_label(a) for a, b in zip(names, names[1:], strict=False)
    )
    has_members = all(any(body.cells[row][column + 1 : column + 3]) for row in blanks)
    return has_members and not restated and any(len(name) > 1 or name.isalnum() for name in names)


def _counts_rows(body: Body) -> bool:
    return [cells[0] for cells in body.cells[:3]] == ["1", "2", "3"]


def _add_sections(body: Body, block: Block, kept: list[int], sections: set[int], name: str) -> None:
    """Give each row its section in a new last column."""
    section, index = None, 0
    for row in kept:
        if row in sections:
            section = row
            continue
        cells = body.cells[index]
        closing = row == kept[-1] and is_grand_total_label(block.texts(row)[0])
        label = (
            "" if section is None or closing else block.texts(section)[0].strip(" ■□▣○●◎◆◇▶[]<>")
        )
        body.cells[index] = [*cells, label]
        body.moved[index, len(cells)] = block.corner(row if section is None else section, 0)
        index += 1
    body.header.append(name)
    body.columns.append(block.columns[0])


def _unfold(body: Body) -> None:
    """Stack the halves of a table that was folded to fit its page: `지역, 인구, 지역, 인구`."""
    names = body.header
    width = names.index(names[0], 1) if names and names[0] in names[1:] else 0
    if (
        width < 2
        or len(set(names)) < width
        or "" in names
        or names != names[:width] * (len(names) // width)
    ):
        return
    places = [
        (row, start)
        for start in range(0, len(names), width)
        for row, cells in enumerate(body.cells)
        if any(cells[start : start + width])
    ]
    body.moved = {
        (index, column): body.source(row, start + column)
        for index, (row, start) in enumerate(places)
        for column in range(width)
    }
    body.cells = [body.cells[row][start : start + width] for row, start in places]
    body.rows = [body.rows[row] for row, _ in places]
    body.header, body.columns = names[:width], body.columns[:width]
