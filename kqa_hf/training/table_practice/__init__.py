"""Tables and questions of our own, for the two table models to practise on (model-written).

- `reader/` asks for one cell, and records which.
- `parser/` asks for anything that the table language can say, and records the program.

Each invents its own tables, since they teach different things, and both draw on the rest:

- `patterns`: the notation of every phrase here, and Korean particles and endings.
- `concepts`: how people speak of each family of columns in `tables/lexicon`.
- `cells`: a column of invented cells.
- `spelling`: cells, amounts and dates as people type them.

A seed fixes the examples, so a change in the order of any draws changes all that follow.
"""
