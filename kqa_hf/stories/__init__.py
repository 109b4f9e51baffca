"""A story as a graph of words, sentences, paragraphs and a document. No torch is imported here."""

from kqa_hf.stories.graph import Mention, MentionKind, StoryGraph
from kqa_hf.stories.settings import GraphSettings

__all__ = ["GraphSettings", "Mention", "MentionKind", "StoryGraph"]
