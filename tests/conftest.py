import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_folder():
    """The public corpora: $KQA_DATA, or shared/data beside the checkout."""
    folder = Path(os.environ.get("KQA_DATA") or Path(__file__).parents[2] / "shared" / "data")
    if not folder.is_dir():
        pytest.skip("needs the public corpora: set KQA_DATA")
    return folder
