"""How a story's graph is built."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kqa_hf.stories import english


@dataclass(frozen=True)
class GraphSettings:
    """How a graph is built. A processor saves its own, since a model fits only those.

    Args:
        function_words: Words that name nothing, and so have no coreference edges.
        pronouns: Words that are joined to their antecedents.
        parser: The spaCy pipeline that gives dependency edges, or None for no such edges.
        noun_kinds: Each noun's kind in `english.NOUNS`. With none, a pronoun is joined to every
            name nearby, which suits any language.
        singulars: Plural endings and their singulars, which overrule the inflection library.
    """

    function_words: frozenset[str] = english.ARTICLES
    pronouns: frozenset[str] = frozenset(english.PRONOUNS)
    parser: str | None = None
    noun_kinds: Mapping[str, str] = field(default_factory=dict, hash=False)
    singulars: Mapping[str, str] = field(default_factory=dict, hash=False)
