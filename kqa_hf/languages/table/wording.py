"""A program in plain words."""

import re

from kqa_hf.languages.table.selecting import number
from kqa_hf.languages.table.values import Trace
from kqa_hf.programs import Program

_WORDS = {
    "all": "all rows",
    "zero": "0",
    "minus": "{0} minus {1}",
    "times": "{0} times {1}",
    "per": "{0} divided by {1}",
    "where": "{1} where {0}",
    "where_not": "{1} except where {0}",
    "above": "{2} where {0} > {1}",
    "at_least": "{2} where {0} ≥ {1}",
    "below": "{2} where {0} < {1}",
    "at_most": "{2} where {0} ≤ {1}",
    "filled": "{1} where {0} is filled",
    "blank": "{1} where {0} is blank",
    "same": "the other rows with the same {0} as {1}",
    "most": "the row with the greatest {0} among {1}",
    "least": "the row with the least {0} among {1}",
    "nth_most": "the row in place {0} by greatest {1} among {2}",
    "nth_least": "the row in place {0} by least {1} among {2}",
    "top": "the {0} rows with the greatest {1} among {2}",
    "bottom": "the {0} rows with the least {1} among {2}",
    "first": "the first of {0}",
    "last": "the last of {0}",
    "next": "the row after {0}",
    "previous": "the row before {0}",
    "following": "the rows after {0}",
    "preceding": "the rows before {0}",
    "list": "{0} in {1}",
    "both": "{0} and {1} in {2}",
    "count": "the number of {0}",
    "count_distinct": "the number of different values of {0} in {1}",
    "exists": "whether there are {0}",
    "sum": "the sum of {0} in {1}",
    "average": "the average of {0} in {1}",
    "median": "the median of {0} in {1}",
    "max": "the greatest {0} in {1}",
    "min": "the least {0} in {1}",
    "group_most": "the {0} with the greatest total of {1} in {2}",
    "group_least": "the {0} with the least total of {1} in {2}",
    "group_most_average": "the {0} with the greatest average of {1} in {2}",
    "group_least_average": "the {0} with the least average of {1} in {2}",
    "commonest": "the commonest {0} in {1}",
    "rarest": "the rarest {0} in {1}",
    "header_most": "which of {0} is greatest in {1}",
    "header_least": "which of {0} is least in {1}",
    "difference": "the difference between {0} and {1}",
    "subtract": "{0}, minus {1}",
    "ratio": "{0}, divided by {1}",
    "percent": "{0}, as a percentage of {1}",
    "change": "the percent change from {0} to {1}",
    "greater": "whether {0} is greater than {1}",
    "less": "whether {0} is less than {1}",
    "equal": "whether {0} equals {1}",
}


def in_words(program: Program, trace: Trace) -> str:
    words = _words(program, trace).replace("all rows where", "the rows where")
    return re.sub("number of (?:the|all) rows", "number of rows", words).replace("are the", "are")


def _words(node: Program, trace: Trace) -> str:
    if node.token == "match" and node.text:
        field, sign, value = trace.fields.split_match(node.text)
        verb = "contains" if sign == "~" else "is in" if field.kind == "date" else "is"
        return f"{field.name} {verb} {value}"
    if node.token == "number" and node.text and node.text.isalpha():
        return f"{number(node.text).value:,.0f}"
    if node.text is not None:
        return node.text.replace("|", ", ")
    parts = [_words(arg, trace) for arg in node.args]
    words = _WORDS[node.token].format(*parts)
    inner = node.args[-1] if node.args else node
    if words.startswith(f"{parts[-1] if parts else ''} where") and " where " in _WORDS[inner.token]:
        columns = [
            trace.fields.match(n.args[0].text or "") for n in (node, inner) if n.token == "where"
        ]
        is_either = len(columns) == 2 and columns[0][0] is columns[1][0]
        is_either = is_either and not (columns[0][1] & columns[1][1]).any()
        return f"{parts[-1]} {'or' if is_either else 'and'}{words[len(parts[-1]) + 6 :]}"
    return words
