"""The graph of a story, which grows a sentence at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from kqa_hf.errors import InputError
from kqa_hf.stories import dependencies, text

Edge = tuple[int, int]
EDGE_KINDS = ("sequence", "dependency", "coreference")
LEVELS = ("word", "sentence", "paragraph")
ENGLISH_PRONOUNS = ("he", "her", "him", "it", "she", "them", "they")

_MOST_ANTECEDENTS = 8


@dataclass(frozen=True)
class GraphSettings:
    """How a graph is built. A processor saves its own, since a model fits only those.

    Args:
        function_words: Words that name nothing, and so have no coreference edges.
        pronouns: Words that are joined to their candidate antecedents.
        parser: The spaCy pipeline that gives dependency edges, or None for no such edges.
    """

    function_words: frozenset[str] = frozenset({"a", "an", "the"})
    pronouns: frozenset[str] = frozenset(ENGLISH_PRONOUNS)
    parser: str | None = None


class MentionKind(IntEnum):
    WORD = 0
    SINGULAR = 1  # "mice" also mentions "mouse".
    PAIR = 2  # "sphere" after "red" also mentions "red sphere".
    PRONOUN = 3  # "she" may mention each name of the sentence before.


#: A word that refers to an entity: (word, partner, kind, entity). The partner is a pair's first
#: word, or an antecedent. Tuples of plain numbers are quick to make, and the collector skips them.
Mention = tuple[int, int, int, int]
_WORD, _SINGULAR, _PAIR, _PRONOUN = map(int, MentionKind)


class StoryGraph:
    """Words, and above them sentences, paragraphs and the one document.

    Every list only grows, so adding a sentence costs the same however long the story is.
    """

    def __init__(
        self, story: str | Sequence[str] = (), settings: GraphSettings | None = None
    ) -> None:
        self.settings = settings or GraphSettings()
        self.words: list[str] = []
        self.sentences: list[str] = []
        self.sentence_of_word: list[int] = []
        self.paragraph_of_sentence: list[int] = []
        self.dependencies: list[Edge] = []
        self.mentions: list[Mention] = []
        self.entities: dict[str, int] = {}
        self._paragraph = 0
        self._last_names: list[Mention] = []
        self._subject_names: list[Mention] = []
        self.add(story)

    def add(self, story: str | Sequence[str]) -> None:
        """Add sentences. A blank line, or "" in a list, starts a paragraph."""
        sentences = text.sentences(story)
        # All that can fail comes first, so that a refused text leaves the graph as it was.
        split = [text.words(sentence) for sentence in sentences]
        for sentence, words in zip(sentences, split, strict=True):
            if sentence and not words:
                raise InputError(f"the sentence {sentence!r} has no word")
        parses = dependencies.parse(self.settings.parser, sentences)
        for sentence, words, arcs in zip(sentences, split, parses, strict=True):
            if words:
                self._add_sentence(sentence, words, arcs)
            elif self.sentences:
                self._paragraph = self.paragraph_of_sentence[-1] + 1

    def edges(self, kinds: Iterable[str] = EDGE_KINDS, level: str = "word") -> list[Edge]:
        """Directed edges: earlier to later, head to dependent, antecedent to pronoun.

        Two sentences or paragraphs are joined when any of their words are.
        """
        kinds = {kinds} if isinstance(kinds, str) else set(kinds)
        if not kinds <= set(EDGE_KINDS) or level not in LEVELS:
            raise InputError(f"the edge kinds are {EDGE_KINDS}, and the levels {LEVELS}")
        found = {
            *(pairwise(range(len(self.words))) if "sequence" in kinds else ()),
            *(self.dependencies if "dependency" in kinds else ()),
            *(self._coreferences() if "coreference" in kinds else ()),
        }
        for parent in (self.sentence_of_word, self.paragraph_of_sentence)[: LEVELS.index(level)]:
            found = {(parent[source], parent[target]) for source, target in found}
        return sorted(edge for edge in found if edge[0] != edge[1])

    def spelling(self, entity: str) -> str:
        """An entity as the story writes it: with a capital only if it always has one."""
        index = self.entities[entity]
        spelled = [word for sentence in self.sentences for word in text.spelled_words(sentence)]
        forms = [
            " ".join(spelled[partner : word + 1])
            for word, partner, kind, its_entity in self.mentions
            if its_entity == index and kind in (_WORD, _PAIR)
        ]
        return entity if entity in forms or not forms else forms[0]

    def _coreferences(self) -> Iterable[Edge]:
        """Each mention is joined to the one before, so edges grow no faster than words do."""
        latest: dict[int, int] = {}
        for word, partner, kind, entity in self.mentions:
            yield latest.get(entity, word), word
            if kind == _PRONOUN:
                yield partner, word
            latest[entity] = word

    def _add_sentence(self, sentence: str, words: Sequence[str], arcs: Sequence[Edge]) -> None:
        start = len(self.words)
        self.words += words
        self.sentence_of_word += [len(self.sentences)] * len(words)
        self.sentences.append(sentence)
        self.paragraph_of_sentence.append(self._paragraph)
        self.dependencies += [(start + head, start + dependent) for head, dependent in arcs]

        function_words, pronouns = self.settings.function_words, self.settings.pronouns
        names: list[Mention] = []
        has_pronoun = False
        for index, word in enumerate(words, start):
            if word in pronouns:
                has_pronoun = True
                self._add_pronoun(index, names)
            elif word not in function_words:
                if names and names[-1][0] == index - 1:
                    pair = f"{self.words[index - 1]} {word}"
                    self._mention(index, index - 1, _PAIR, pair)
                if (singular := text.singular(word)) != word:
                    self._mention(index, index, _SINGULAR, singular)
                names.append(self._mention(index, index, _WORD, word))
        self._last_names = names
        if not has_pronoun:
            self._subject_names = names

    def _add_pronoun(self, index: int, names_so_far: list[Mention]) -> None:
        """After "Mary left. She took the apple.", the next "she" still needs the first sentence."""
        nearest_last = [*self._subject_names, *self._last_names, *names_so_far]
        candidates = {entity: word for word, _, _, entity in nearest_last[-_MOST_ANTECEDENTS:]}
        self.mentions += [(index, word, _PRONOUN, entity) for entity, word in candidates.items()]

    def _mention(self, word: int, partner: int, kind: int, name: str) -> Mention:
        mention = word, partner, kind, self.entities.setdefault(name, len(self.entities))
        self.mentions.append(mention)
        return mention
