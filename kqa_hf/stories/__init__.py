"""A story as a graph of words, sentences, paragraphs and a document. No torch is imported here."""

from kqa_hf.stories.graph import GraphSettings, Mention, MentionKind, StoryGraph

__all__ = ["GraphSettings", "Mention", "MentionKind", "StoryGraph"]
