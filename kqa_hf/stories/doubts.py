"""Finding a sentence that bears on an answer, and that the model may have misread."""

from collections.abc import Callable, Iterator, Sequence

from kqa_hf.stories import text
from kqa_hf.stories.graph import StoryGraph

_NEW_WORDING = "the wording is new to the model"


def find_doubt(
    story: StoryGraph,
    question: str,
    answer: str | None,
    evidence: Sequence[int],
    knows_sentence: Callable[[str], bool],
) -> str | None:
    """Why to doubt an answer: the question is unclear, or a sentence about a name behind it."""
    if not knows_sentence(question):
        return f"{_NEW_WORDING} in the question"
    # Later facts overrule earlier ones, but a count or a list draws on the whole story.
    start = evidence[0] if answer and answer.lower() in story.entities else 0
    if not (unclear := list(_unclear_sentences(story, start, knows_sentence))):
        return None
    concerned = {story.entities[word] for word in text.words(question) if word in story.entities}
    concerned.update(subject for index in evidence for subject in story.entities_in(index)[:1])
    for index, rivals, fault in sorted(unclear, reverse=True):
        if index in evidence or not concerned.isdisjoint([*story.entities_in(index), *rivals]):
            return f"{fault} in {story.sentences[index]!r}"
    return None


def _unclear_sentences(
    story: StoryGraph, start: int, knows_sentence: Callable[[str], bool]
) -> Iterator[tuple[int, list[int], str]]:
    """Each one's index, the entities that it may also be about, and its fault."""
    for index, sentence in enumerate(story.sentences[start:], start):
        if not knows_sentence(sentence):
            yield index, [], _NEW_WORDING
    for link in story.unclear_pronouns:
        if (index := story.sentence_of_word[link.word]) >= start:
            rivals = [story.entities[word] for rival in link.rivals for word in rival.words]
            yield index, rivals, f"{story.words[link.word]!r} is ambiguous"
