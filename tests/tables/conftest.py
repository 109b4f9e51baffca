import pytest

from kqa_hf.tables import as_tables


@pytest.fixture
def read(tmp_path):
    """Save text or bytes under a name, and read its tables."""

    def read(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return as_tables(path, **options)

    return read
