"""Questions over stories, after "Structural knowledge representation learning"."""

from transformers import AutoConfig, AutoModel, AutoProcessor

from kqa_hf.models.hier_gcn.building import extend_story_model, new_story_model
from kqa_hf.models.hier_gcn.configuration_hier_gcn import HierKnowledgeGCNConfig
from kqa_hf.models.hier_gcn.modeling_hier_gcn import HierKnowledgeGCN
from kqa_hf.models.hier_gcn.processing_hier_gcn import HierKnowledgeGCNProcessor

__all__ = [
    "HierKnowledgeGCN",
    "HierKnowledgeGCNConfig",
    "HierKnowledgeGCNProcessor",
    "extend_story_model",
    "new_story_model",
]

AutoConfig.register(HierKnowledgeGCNConfig.model_type, HierKnowledgeGCNConfig)
AutoModel.register(HierKnowledgeGCNConfig, HierKnowledgeGCN)
AutoProcessor.register(HierKnowledgeGCNConfig, HierKnowledgeGCNProcessor)
