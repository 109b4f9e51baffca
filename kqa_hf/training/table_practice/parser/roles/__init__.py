"""The parts that a table plays in a question. Each method is a slot of the phrase files.

A method returns words, or a `Phrase` where the words have code of their own. It raises `Unfit`
when this table, column or cell cannot be spoken of in that way.
"""

from kqa_hf.training.table_practice.parser.roles.base import Role, Unfit, need
from kqa_hf.training.table_practice.parser.roles.cells import CellRole
from kqa_hf.training.table_practice.parser.roles.columns import ColumnRole, ItemRole
from kqa_hf.training.table_practice.parser.roles.measures import MeasureRole
from kqa_hf.training.table_practice.parser.roles.table import IdiomRole, TableRole, YearRole
from kqa_hf.training.table_practice.parser.roles.times import TimeRole

__all__ = [
    "CellRole",
    "ColumnRole",
    "IdiomRole",
    "ItemRole",
    "MeasureRole",
    "Role",
    "TableRole",
    "TimeRole",
    "Unfit",
    "YearRole",
    "need",
]
