"""Uploading to the Hub: one commit of freshly saved files, and nothing else."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from huggingface_hub import CommitInfo, HfApi, ModelCard
from huggingface_hub.errors import RemoteEntryNotFoundError

from kqa_hf.errors import InputError, StorageError
from kqa_hf.models.cards import DIGEST_KEY, LOCATION, PROCEDURE, TAG, card_for, read_card, sections


def upload(
    save: Callable[[Path], Any],
    repo_id: str,
    *,
    card_of: Any = None,
    procedure: str = "",
    tags: str | Sequence[str] | None = None,
    private: bool | None = None,
    token: str | bool | None = None,
    revision: str | None = None,
    create_pr: bool = False,
    commit_message: str | None = None,
    commit_description: str | None = None,
) -> CommitInfo:
    """Upload what `save` writes in an empty folder, with the card of the model `card_of`.

    `procedure` is the card's section on how the model was trained.
    """
    api = HfApi(token=token)
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        save(folder)
        try:
            repo_id = api.create_repo(repo_id, private=private, exist_ok=True).repo_id
            if revision and not revision.startswith("refs/pr") and not create_pr:
                api.create_branch(repo_id, branch=revision, exist_ok=True)
            if card_of is not None:
                card = _choose_card(card_of, _hosted_card(api, repo_id, revision))
                _annotate(card, [tags] if isinstance(tags, str) else tags or [], procedure)
                (folder / "README.md").write_text(str(card).replace(LOCATION, repo_id), "utf-8")
            return api.upload_folder(
                repo_id=repo_id,
                folder_path=folder,
                revision=revision,
                create_pr=create_pr,
                commit_message=commit_message or "Upload with kqa_hf",
                commit_description=commit_description,
            )
        except InputError:
            raise
        except Exception as error:  # The client's errors, and its HTTP library's, share no base.
            cause = " ".join(str(error).split())
            raise StorageError(f"cannot upload to {repo_id}: {cause}") from error


def _hosted_card(api: HfApi, repo_id: str, revision: str | None) -> ModelCard | None:
    try:
        path = api.hf_hub_download(repo_id, "README.md", revision=revision)
    except RemoteEntryNotFoundError:
        return None
    return read_card(Path(path).read_text("utf-8"))


def _choose_card(model: Any, hosted: ModelCard | None) -> ModelCard:
    """Keep the Hub's card, which its owner may have edited, unless either is tied to weights."""
    card = card_for(model)
    if hosted is None or card.data.get(DIGEST_KEY) or hosted.data.get(DIGEST_KEY):
        return card
    return hosted


def _annotate(card: ModelCard, tags: Sequence[str], procedure: str) -> None:
    card.data["tags"] = list(dict.fromkeys([*(card.data.get("tags") or []), TAG, *tags]))
    if procedure:
        # An earlier run's metrics are not these weights'.
        card.text = sections(PROCEDURE).sub("", card.text).rstrip() + f"\n\n{procedure}"
