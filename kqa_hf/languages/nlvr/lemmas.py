"""How to read real sentences in the lemmatised style of the paper's abstract examples."""

_NUMBERS = ("one|a single|single", "two", "three", "four", "five", "six", "seven")

#: Whole words, as regular expressions, and what stands for them. They apply in order.
LEMMAS = {
    **{words: str(number) for number, words in enumerate(_NUMBERS, 1)},
    "gr[ae]y (?:box|boxes|squares?)|boxes": "box",
    "(?:block|object|item)s?": "item",
    "towers": "tower",
    "circles": "circle",
    "squares": "square",
    "triangles": "triangle",
    "colou?r(?:s|ed)?": "color",
    "shapes": "shape",
    "walls?|edges": "edge",
    "bases?": "bottom",
    "roof": "top",
    "touch(?:ing|es)|attached (?:to|with)": "touch",
    "stacked": "stack",
    "has|having": "have",
    "contain(?:s|ing)": "contain",
    "on top of(?! it)|above|over": "on",
    "beneath|under": "below",
    "an|any": "a",
    "nearly": "closely",
    "multiple|a lot of": "many",
    "just": "only",
    "but": "and",
    "at ?least|t ?least": "at least",
}
