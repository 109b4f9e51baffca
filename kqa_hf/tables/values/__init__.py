"""The number, date or time that one whole cell spells."""

from kqa_hf.tables.values.dates import Date, parse_date, read_date
from kqa_hf.tables.values.numbers import Number, parse_number, read_number
from kqa_hf.tables.values.times import parse_time

__all__ = ["Date", "Number", "parse_date", "parse_number", "parse_time", "read_date", "read_number"]
