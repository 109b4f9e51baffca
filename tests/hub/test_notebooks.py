from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))


def has_a_picture(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return any(kind.startswith("image/") for each in outputs for kind in each.get("data", {}))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_draws_and_shares(path, hub, tmp_path, monkeypatch):
    ours = {"KQA_NAMESPACE": path.stem, "TMPDIR": str(tmp_path), "OMP_NUM_THREADS": "1"}
    for name, value in (hub.environment(tmp_path / "home") | ours).items():
        monkeypatch.setenv(name, value)
    notebook = nbformat.read(path, as_version=4)
    assert has_a_picture(notebook), "save it with its outputs"
    NotebookClient(notebook, timeout=300).execute(cwd=str(tmp_path))
    assert has_a_picture(notebook)
    (repo,) = (repo for repo in hub.private if repo.startswith(f"{path.stem}/"))
    assert {"model.safetensors", "processor_config.json"} <= hub.repos[repo].keys()
