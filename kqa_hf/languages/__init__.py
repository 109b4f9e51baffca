"""The languages that come with the package. Nothing here imports torch."""

from pkgutil import resolve_name

from kqa_hf.programs import Language, LanguageError

# A checkpoint can only name a key of this table, so it never decides what code is imported.
LANGUAGES = {
    "nlvr": "nlvr.language:NLVR",
    "nlvr_paper": "nlvr.paper_language:NLVR_PAPER",
    "table": "table.language:TABLE",
}


def builtin_language(name: str) -> Language:
    """The language of this name that comes with the package."""
    if name not in LANGUAGES:
        raise LanguageError(
            f"the language {name!r} is not built in ({', '.join(LANGUAGES)}): "
            "pass its definition as language= in Python"
        )
    return resolve_name(f"{__name__}.{LANGUAGES[name]}")
