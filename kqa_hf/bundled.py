"""Where the bundled models are."""

from pathlib import Path

from kqa_hf.errors import InputError

_FOLDER = Path(__file__).parent / "checkpoints"


def bundled_names() -> list[str]:
    return sorted(config.parent.name for config in _FOLDER.glob("*/config.json"))


def checkpoint(name: str) -> str:
    """Return the folder of a bundled model, such as "table", for `from_pretrained`."""
    names = bundled_names()
    if name not in names:
        raise InputError(f"no bundled model is named {name!r}; there are: {', '.join(names)}")
    return str(_FOLDER / name)
