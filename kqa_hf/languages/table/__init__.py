"""The language of questions over tables: exact programs, and links from a question to a table."""

from kqa_hf.languages.table.language import TABLE
from kqa_hf.languages.table.running import Outcome, run

__all__ = ["TABLE", "Outcome", "run"]
