"""Training the parser of the table language: from written examples, and from answers alone.

- `alignment` rewrites a written program over the constants that its question is linked to.
- `lessons` encodes such examples, and batches them.
- `people` searches for the programs of questions that have only answers.
- `recipe` builds the parser and trains one stage; `scripts/train_table_programs.py` runs them all.
"""
