import pytest


@pytest.fixture(autouse=True)
def no_download_from_upstream(tmp_path, monkeypatch):
    """Give each test an empty cache, and fail one that would reach for the internet."""
    import datasets
    import pooch

    retrieve = pooch.retrieve

    def loopback_only(url, *args, **options):
        assert url.startswith("http://127.0.0.1:"), f"a test tried to download {url}"
        return retrieve(url, *args, **options)

    monkeypatch.setattr(pooch, "retrieve", loopback_only)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.delenv("KQA_DATA", raising=False)
