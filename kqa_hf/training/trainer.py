"""`Trainer`, with an upload that is the model's own."""

from copy import deepcopy
from typing import Any

import transformers
from transformers.modelcard import TrainingSummary

from kqa_hf.models.cards import PROCEDURE, sections


class Trainer(transformers.Trainer):
    """Trains as the stock class does, and differs only in `push_to_hub`.

    The stock class uploads its whole output folder, under a card with no licence or credits.
    """

    def push_to_hub(
        self,
        commit_message: str | None = "End of training",
        blocking: bool = True,
        token: str | None = None,
        revision: str | None = None,
        **options: Any,
    ) -> Any:
        """Upload the model, its processor, and its card with this run's settings and metrics.

        A LoRA adapter is merged into the uploaded weights. The call always blocks.
        """
        if not self.is_world_process_zero():
            return None
        private = options.pop("private", self.args.hub_private_repo)
        if self.hub_model_id is None:
            self.init_hf_repo(token, private)
        self._finish_current_push()
        model = self.accelerator.unwrap_model(self.model)
        if hasattr(model, "merge_and_unload"):
            model = deepcopy(model).merge_and_unload()
        summary = TrainingSummary.from_trainer(self).to_model_card()
        return model.push_to_hub(
            self.hub_model_id,
            processor=self.processing_class,
            procedure="".join(sections(PROCEDURE).findall(summary)),
            commit_message=commit_message,
            token=token or self.args.hub_token,
            revision=revision or self.args.hub_revision,
            **options,
        )
