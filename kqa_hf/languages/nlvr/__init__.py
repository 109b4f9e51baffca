"""NLVR (Suhr et al. 2017): sentences that are true or false of three boxes of shapes."""

from kqa_hf.languages.nlvr.language import NLVR
from kqa_hf.languages.nlvr.paper_language import NLVR_PAPER
from kqa_hf.languages.nlvr.scene import Scene, read_scene

__all__ = ["NLVR", "NLVR_PAPER", "Scene", "read_scene"]
