"""Publish the bundled models, as they are stored and with their cards. Run `hf auth login` first.

    python scripts/publish.py my-name

makes my-name/kqa-table and its like. The table reader's repository also holds its parser.
"""

import argparse
import shutil
from functools import partial
from pathlib import Path

from kqa_hf import InputError, checkpoint
from kqa_hf.bundled import bundled_names
from kqa_hf.models.sharing import upload

COMPANIONS = {"table": {"parser": "table_programs"}}


def copy(name: str, folder: Path) -> None:
    caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(checkpoint(name), folder, ignore=caches, dirs_exist_ok=True)
    for subfolder, companion in COMPANIONS.get(name, {}).items():
        copy(companion, folder / subfolder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("namespace", help="your user or organisation on the Hub")
    parser.add_argument("--private", action="store_true")
    args = parser.parse_args()
    for name in bundled_names():
        repo_id = f"{args.namespace}/kqa-{name.replace('_', '-')}"
        try:
            print(upload(partial(copy, name), repo_id, private=args.private).repo_url)
        except InputError as error:
            parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
