"""The page: a tab for each pipeline."""

import json
from collections.abc import Callable
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

import gradio as gr

from kqa_hf.demo import views
from kqa_hf.errors import InputError
from kqa_hf.languages.nlvr.picture import draw_scene
from kqa_hf.languages.nlvr.scene import read_scene, scene_from_json
from kqa_hf.pipelines import pipeline
from kqa_hf.stories.text import sentences
from kqa_hf.tables import TableCollection, as_tables

_SCENE = [
    [(40, 80, 20, "square", "Black"), (40, 59, 20, "square", "#0099ff")],
    [(12, 20, 30, "circle", "Yellow"), (65, 70, 30, "triangle", "Black")],
    [(10, 60, 20, "circle", "Yellow"), (70, 15, 10, "circle", "#0099ff")],
]
_STORY = "Mary went to the garden.\nJohn took the apple.\nJohn walked to the office."

_bundled = cache(pipeline)


def build_page(ask: Any) -> gr.Blocks:
    """`ask` is the table pipeline. The other two load when they are first used."""
    with gr.Blocks(title="kqa", fill_width=True, analytics_enabled=False) as page:
        gr.Markdown("## Answers with their evidence\nYour files stay on this machine.")
        with gr.Tab("Tables"):
            _table_tab(ask)
        with gr.Tab("Scenes"):
            _scene_tab()
        with gr.Tab("Stories"):
            _story_tab()
    return page


def _table_tab(ask: Any) -> None:
    file = partial(gr.File, label="CSV, Excel, HTML, HWPX, …", height=150)
    question = partial(gr.Textbox, label="Question", placeholder="In Korean or English")
    _form(partial(_ask_table, ask), file, question, "Ask")


def _scene_tab() -> None:
    keys = ("x_loc", "y_loc", "size", "type", "color")
    boxes = [[dict(zip(keys, item, strict=True)) for item in box] for box in _SCENE]
    scene = partial(gr.Textbox, json.dumps(boxes), label="An NLVR scene, as JSON", lines=8)
    sentence = partial(gr.Textbox, "There are exactly 2 yellow circles.", label="Sentence")
    _form(_check_scene, scene, sentence, "Check", draw_scene(read_scene(boxes)))


def _story_tab() -> None:
    story = partial(gr.Textbox, _STORY, label="Story", lines=8)
    question = partial(gr.Textbox, "Where is the apple?", label="Question about the story")
    _form(_read_story, story, question, "Read")


def _form(
    respond: Callable[[Any, str], str],
    source: Callable[[], Any],
    question: Callable[[], Any],
    action: str,
    opening: str = "",
) -> None:
    """A source and a question on the left, and what `respond` makes of them on the right."""

    def shown(given: Any, asked: str) -> str:
        try:
            return respond(given, asked)
        except InputError as error:
            return views.message(str(error))

    with gr.Row():
        with gr.Column(scale=1):
            inputs = [source(), question()]
            button = gr.Button(action, variant="primary")
        with gr.Column(scale=3):
            result = gr.HTML(opening, elem_classes="result")
    triggers = [button.click, inputs[1].submit]
    if isinstance(inputs[0], gr.File):
        triggers.append(inputs[0].change)
    gr.on(triggers, shown, inputs, result, trigger_mode="always_last", api_visibility="private")


def _ask_table(ask: Any, path: str | None, question: str) -> str:
    if path is None:
        raise InputError("Drop a file first.")
    tables = _open(str(path))
    if not question.strip():
        return views.table_view(tables.tables[0])
    answer = ask(tables, question)
    return views.table_answer(tables.best(question), answer)


@lru_cache(maxsize=1)
def _open(path: str) -> TableCollection:
    """An upload's folder is named by its content, so a path always holds the same bytes."""
    try:
        return TableCollection(as_tables(path))
    except InputError as error:
        raise InputError(str(error).replace(path, Path(path).name)) from error


def _check_scene(text: str, sentence: str) -> str:
    scene = scene_from_json(text)
    return views.scene_answer(scene, _bundled("semantic-parsing")(sentence, scene=scene))


def _read_story(story: str, question: str) -> str:
    told = sentences(story)
    return views.story_answer(told, _bundled("story-question-answering")(told, question))
