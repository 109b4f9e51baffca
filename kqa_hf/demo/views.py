"""Results as HTML. Every piece of a user's text passes through `_text`."""

import html
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from kqa_hf.languages.nlvr import Scene
from kqa_hf.languages.nlvr.picture import draw_scene
from kqa_hf.tables import Table

Result = Mapping[str, Any]

STYLE = """
.result .answer { font-size: 1.7em; font-weight: 600; margin: 0.2em 0; overflow-wrap: anywhere }
.result .aside { opacity: 0.75; font-size: 0.9rem; font-weight: 400 }
.result .program { background: var(--background-fill-secondary); padding: 0.6em 0.8em;
    border-radius: 6px; font-family: var(--font-mono); overflow-wrap: anywhere }
.result .sheet { overflow-x: auto }
.result table { border-collapse: collapse; margin: 0; word-break: keep-all }
.result table tr { border: none }
.result table :is(th, td) { border: 1px solid var(--border-color-primary); padding: 0.25em 0.7em }
.result .number { text-align: right; white-space: nowrap }
.result .lit { background: #fde68a; color: #1c1917; font-weight: 700 }
.result .condition { background: #dbeafe; color: #1c1917; font-style: italic }
.result :is(span, li).lit, .result span.condition { padding: 0.1em 0.4em }
"""
_SHORT_TABLE, _ROWS_SHOWN = 30, 100


def message(text: str) -> str:
    return f'<p role="alert">{_text(text)}</p>'


def table_answer(table: Table, answer: Result) -> str:
    lit = set(map(tuple, answer["coordinates"]))
    conditions = {tuple(cell["coordinates"]) for cell in answer["evidence"]}
    unit = answer.get("unit") or ""
    parts = [_headline(answer["answer"], answer, "" if unit in (answer["answer"] or "") else unit)]
    if answer.get("explanation"):
        parts.append(f"<p>{_text(answer['explanation'])}</p>")
    return "".join([*parts, _program(answer), table_view(table, lit, conditions)])


def table_view(
    table: Table,
    lit: Collection[tuple[int, ...]] = (),
    conditions: Collection[tuple[int, ...]] = (),
) -> str:
    """The table as it was read. Of a long one, the marked rows, or else the first."""
    wanted = chain(sorted(row for row, _ in lit), sorted(row for row, _ in conditions))
    body = dict.fromkeys(row for row in wanted if row >= 0) or range(len(table))
    rows = range(len(table)) if len(table) <= _SHORT_TABLE else sorted(islice(body, _ROWS_SHOWN))

    def cells(row: int) -> Iterator[str]:
        tag = "th" if row < 0 else "td"
        yield f'<td class="aside number">{table.locate(row, 0).row if row >= 0 else ""}</td>'
        for column, text in enumerate(table.line(row)):
            mark = "lit" if (row, column) in lit else "condition" * ((row, column) in conditions)
            side = "number" * (table.columns[column].kind == "number")
            yield f'<{tag} class="{mark} {side}">{_text(text)}</{tag}>'

    extent = f"{len(rows):,} of {len(table):,} rows shown" * (len(rows) < len(table))
    about = [table.name, table.title, table.unit and f"unit: {table.unit}", extent]
    key = ' <span class="lit">answer</span>' * bool(lit)
    key += ' <span class="condition">condition</span>' * bool(conditions)
    lines = "".join(f"<tr>{''.join(cells(row))}</tr>" for row in [-1, *rows])
    return (
        f'<p class="aside">{_text(" · ".join(filter(None, about)))}{key}</p>'
        f'<div class="sheet"><table>{lines}</table></div>'
    )


def scene_answer(scene: Scene, result: Result) -> str:
    value = None if "reason" in result else str(result["denotation"])
    return _headline(value, result) + _program(result) + draw_scene(scene)


def story_answer(sentences: Sequence[str], answer: Result) -> str:
    lit = {sentence["index"] for sentence in answer["evidence"]}
    items = "".join(
        f'<li class="{"lit" * (index in lit)}">{_text(sentence)}</li>'
        for index, sentence in enumerate(sentences)
    )
    doubt = message(f"In doubt: {answer['doubt']}") if "doubt" in answer else ""
    return f"{_headline(answer['answer'], answer)}{doubt}<ol>{items}</ol>"


def _headline(text: str | None, result: Result, unit: str = "") -> str:
    if text is None:
        return f'<p class="answer">No answer</p>{message(result["reason"])}'
    notes = " · ".join(filter(None, [unit, f"score {result['score']:.2f}"]))
    return f'<p class="answer"><b>{_text(text)}</b> <span class="aside">{_text(notes)}</span></p>'


def _program(result: Result) -> str:
    return f'<p class="program">{_text(result["program"])}</p>' if result.get("program") else ""


def _text(text: str) -> str:
    """Braces too, since Gradio reads `{{...}}` in the page as a template."""
    return html.escape(text).replace("{", "&#123;")
