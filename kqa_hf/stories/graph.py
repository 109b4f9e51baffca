"""The graph of a story, which grows a sentence at a time."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache, partial
from itertools import pairwise
from operator import itemgetter

from kqa_hf.errors import InputError
from kqa_hf.stories import dependencies, text
from kqa_hf.stories.pronouns import AgreeingNames, Link, NearbyNames
from kqa_hf.stories.settings import GraphSettings

Edge = tuple[int, int]
EDGE_KINDS = ("sequence", "dependency", "coreference")
LEVELS = ("word", "sentence", "paragraph")


class MentionKind(IntEnum):
    WORD = 0
    SINGULAR = 1  # "mice" also mentions "mouse".
    PAIR = 2  # "sphere" after "red" also mentions "red sphere".
    PRONOUN = 3  # "she" mentions its antecedent.


#: A word that refers to an entity: (word, partner, kind, entity). The partner is a pair's first
#: word, or an antecedent. Tuples of plain numbers are quick to make, and the collector skips them.
Mention = tuple[int, int, int, int]
#: The same with positions in its sentence, and the entity's name.
_Name = tuple[int, int, int, str]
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
        self.unclear_pronouns: list[Link] = []
        self._paragraph = 0
        self._finder = (AgreeingNames if self.settings.noun_kinds else NearbyNames)(self.settings)
        self._words_read = 0
        self.add(story)

    def add(self, story: str | Sequence[str]) -> None:
        """Add sentences. A blank line, or "" in a list, starts a paragraph."""
        sentences = text.sentences(story)
        # All that can fail comes first, so that a refused text leaves the graph as it was.
        split = list(map(text.words, sentences))
        for sentence, words in zip(sentences, split, strict=True):
            if sentence and not words:
                raise InputError(f"the sentence {sentence!r} has no word")
        parses = dependencies.parse(self.settings.parser, sentences)
        names_in = _name_finder(self.settings)
        for sentence, words, arcs in zip(sentences, split, parses, strict=True):
            if words:
                self._add_sentence(sentence, words, names_in(sentence), arcs)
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

    def entities_in(self, sentence: int) -> list[int]:
        """Those that a sentence mentions, in order."""
        start, end = (
            bisect_left(self.mentions, index, key=lambda mention: self.sentence_of_word[mention[0]])
            for index in (sentence, sentence + 1)
        )
        return [entity for *_, entity in self.mentions[start:end]]

    def spelling(self, entity: str) -> str:
        """An entity as the story writes it: with a capital only if it always has one."""
        index, first = self.entities[entity], None
        for word, partner, kind, its_entity in self.mentions:
            if its_entity == index and kind in (_WORD, _PAIR):
                sentence = self.sentence_of_word[word]
                start = bisect_left(self.sentence_of_word, sentence)
                spelled = text.spelled_words(self.sentences[sentence])
                if (form := " ".join(spelled[partner - start : word - start + 1])) == entity:
                    return entity
                first = first or form
        return first or entity

    def _coreferences(self) -> Iterable[Edge]:
        """Each mention is joined to the one before, so edges grow no faster than words do."""
        latest: dict[int, int] = {}
        for word, partner, kind, entity in self.mentions:
            yield latest.get(entity, word), word
            if kind == _PRONOUN:
                yield partner, word
            latest[entity] = word

    def _add_sentence(
        self, sentence: str, words: tuple[str, ...], names: list[_Name], arcs: Sequence[Edge]
    ) -> None:
        start, entities, mentions = len(self.words), self.entities, self.mentions
        self.words += words
        self.sentence_of_word += [len(self.sentences)] * len(words)
        self.sentences.append(sentence)
        self.paragraph_of_sentence.append(self._paragraph)
        for head, dependent in arcs:
            self.dependencies.append((start + head, start + dependent))
        first = len(mentions)
        for word, partner, kind, name in names:
            entity = entities.setdefault(name, len(entities))
            mentions.append((start + word, start + partner, kind, entity))
        if not self.settings.pronouns.isdisjoint(words):
            with_pronouns = [*mentions[first:], *self._pronoun_mentions()]
            mentions[first:] = sorted(with_pronouns, key=itemgetter(0))

    def _pronoun_mentions(self) -> Iterator[Mention]:
        """Many stories have no pronoun, so the finder catches up only when one comes."""
        links: list[Link] = []
        while (start := self._words_read) < len(self.words):
            words = text.words(self.sentences[self.sentence_of_word[start]])
            links += self._finder.read(words, start)
            self._words_read += len(words)
        self.unclear_pronouns += [link for link in links if link.rivals]
        for link in links:
            for referent in link.referents:
                for partner, word in enumerate(referent.words, referent.start):
                    yield link.word, partner, _PRONOUN, self.entities[word]
                # A pair has no word of its own to be the partner.
                for pair in pairwise(referent.words):
                    yield link.word, link.word, _PRONOUN, self.entities[" ".join(pair)]


@lru_cache(maxsize=4)
def _name_finder(settings: GraphSettings) -> Callable[[str], list[_Name]]:
    """Stories repeat their sentences, so each one's names are kept."""
    return lru_cache(maxsize=2**14)(partial(_names, settings))


def _names(settings: GraphSettings, sentence: str) -> list[_Name]:
    words = text.words(sentence)
    found: list[_Name] = []
    for index, word in enumerate(words):
        if word in settings.function_words or word in settings.pronouns:
            continue
        if found and found[-1][0] == index - 1:
            found.append((index, index - 1, _PAIR, f"{words[index - 1]} {word}"))
        if (singular := text.singular(word, settings.singulars)) != word:
            found.append((index, index, _SINGULAR, singular))
        found.append((index, index, _WORD, word))
    return found
