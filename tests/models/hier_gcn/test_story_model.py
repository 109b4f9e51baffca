from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import kqa_hf
from kqa_hf import InputError
from kqa_hf.models.hier_gcn.chains import ChainConvolution, Chains
from kqa_hf.models.hier_gcn.paper import GraphConvolution
from kqa_hf.training.story_practice.questions import generate

EXAMPLES = [generate(Random(seed), (1, 2, 6, 8)[seed % 4], False, 12) for seed in range(60)]
NO_PARSER = {"configuration": "paper", "edge_kinds": ["sequence", "coreference"]}


def build(**settings):
    torch.manual_seed(0)
    model, processor = kqa_hf.new_story_model(EXAMPLES, **{"hidden_size": 16} | settings)
    return model.eval(), processor


@given(st.lists(st.integers(1, 9), min_size=1, max_size=6))
def test_the_chain_convolution_and_its_gradient_equal_a_walk_node_by_node(lengths):
    torch.manual_seed(0)
    chain = torch.arange(len(lengths)).repeat_interleave(torch.tensor(lengths))
    layer = ChainConvolution(4).double()
    nodes = (4 * torch.randn(len(chain), 4, dtype=torch.double)).requires_grad_()
    sent = layer.message(nodes).view(-1, 2, 2, 2)
    halves = []
    for direction, order in enumerate([range(len(chain)), range(len(chain))[::-1]]):
        received, carried = {}, {}
        for node in order:
            gate, value = (
                torch.nn.functional.hardsigmoid(sent[node, direction, 0]),
                sent[node, direction, 1],
            )
            received[node] = carried.get(int(chain[node]), 0 * value)
            carried[int(chain[node])] = (1 - gate) * received[node] + gate * value
        halves.append(torch.stack([received[node] for node in sorted(received)]))
    walked, scanned = torch.cat(halves, 1), layer(nodes, Chains(chain))
    torch.testing.assert_close(scanned, walked)
    weights = torch.randn_like(walked)
    torch.testing.assert_close(*(torch.autograd.grad(y, nodes, weights) for y in (scanned, walked)))


@given(st.sets(st.tuples(st.integers(0, 7), st.integers(0, 7)).filter(lambda e: e[0] < e[1])))
def test_the_paper_layer_equals_the_dense_formula_and_gcnconv(pairs):
    from torch_geometric.nn import GCNConv

    torch.manual_seed(0)
    layer, nodes = GraphConvolution(5), torch.randn(8, 5)
    edges = torch.tensor(sorted(pairs), dtype=torch.long).view(-1, 2)
    adjacency = torch.eye(8)
    adjacency[edges[:, 0], edges[:, 1]] = adjacency[edges[:, 1], edges[:, 0]] = 1
    scale = adjacency.sum(1).rsqrt().diag()
    dense = scale @ adjacency @ scale @ nodes @ layer.linear.weight.T
    theirs = GCNConv(5, 5, bias=False)
    theirs.lin.weight.data = layer.linear.weight.data
    torch.testing.assert_close(layer(nodes, edges), dense)
    torch.testing.assert_close(
        layer(nodes, edges), theirs(nodes, torch.cat([edges, edges.flip(1)]).T)
    )


def test_the_paper_network_equals_its_equations_written_densely():
    model, processor = build(**NO_PARSER)
    story = "Mary went to the park. John went to the park.\n\nMary took the apple."
    question, network = "Where is the apple?", model.network

    def represent(text):
        graph = processor.graph(text)
        nodes = model.embeddings(
            torch.tensor(processor.tokenizer.convert_tokens_to_ids(graph.words))
        )
        parents = [graph.sentence_of_word, graph.paragraph_of_sentence, None]
        for level, [layer], parent in zip(
            ("word", "sentence", "paragraph"), network.levels, parents, strict=True
        ):
            adjacency = torch.eye(len(nodes))
            for source, target in graph.edges(level=level):
                adjacency[source, target] = adjacency[target, source] = 1
            scale = adjacency.sum(1).rsqrt().diag()
            nodes = (scale @ adjacency @ scale @ layer.linear(nodes)).relu()
            members = torch.nn.functional.one_hot(
                torch.tensor(parent or [0] * len(nodes))
            ).T.float()
            nodes = members @ nodes / members.sum(1, keepdim=True)
        return nodes

    product = network.document(represent(story)) * network.question(represent(question))
    logits = model(**processor(story, question)).logits
    torch.testing.assert_close(logits[:, : len(processor.answers)], model.classifier(product))
    assert logits[:, len(processor.answers) :].max() < -1000


def test_the_paper_configuration_has_fixed_word2vec_features_and_a_parser(tmp_path):
    pytest.importorskip("en_core_web_sm", reason="needs spaCy's en_core_web_sm")
    model, processor = build(configuration="paper")
    assert processor.parser == "en_core_web_sm"
    assert model.embeddings.weight[1:].abs().sum(1).min() > 0
    model(**processor.collate(processor.prepare(EXAMPLES))).loss.backward()
    assert model.embeddings.weight.grad is None
    kqa_hf.pipeline("story-question-answering", model).save_pretrained(tmp_path)
    read = kqa_hf.pipeline("story-question-answering", tmp_path)
    assert read.processor.graph("Mary took the apple.").dependencies
    assert not read.model.embeddings.weight.requires_grad


@pytest.mark.parametrize(
    "settings",
    [{}, {"hierarchy": False}, {"attention": False}, NO_PARSER, NO_PARSER | {"attention": True}],
    ids=str,
)
def test_an_example_scores_the_same_alone_and_in_any_batch(settings):
    model, processor = build(**settings)
    long = {"story": ["Bill went to the park.", ""] * 50, "question": "Is it?", "answer": "no"}
    rows = processor.prepare([*EXAMPLES[:3], long, *EXAMPLES[3:6]])
    batch = processor.collate(rows)
    assert len(batch["input_ids"]) == sum(len(row.arrays["input_ids"]) for row in rows)
    together, losses = model(**batch), []
    for index, row in enumerate(rows):
        alone = dict(model(**processor.collate([row])))
        losses.append(alone.pop("loss"))
        for name, [scores] in alone.items():
            torch.testing.assert_close(
                together[name][index, : len(scores)], scores, atol=1e-3, rtol=1e-3
            )
    torch.testing.assert_close(together.loss, torch.stack(losses).mean(), atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("copies", [1, 5, 60])
def test_the_shortcuts_of_inference_change_no_score(copies):
    model, processor = build()
    # A question that is worded as a sentence of its story is still no copy of it.
    stories = [example["story"] for example in EXAMPLES] * copies
    inputs = dict(processor(stories, [story[0] for story in stories]))
    with torch.inference_mode():
        quick = model(**inputs)
    originals = inputs.pop("original_word")
    assert len(originals.unique()) < len(originals)
    torch.testing.assert_close(dict(quick), dict(model(**inputs)), atol=1e-3, rtol=1e-3)


def test_dependency_edges_reach_the_default_network():
    pytest.importorskip("en_core_web_sm", reason="needs spaCy's en_core_web_sm")
    model, processor = build(edge_kinds=["sequence", "dependency", "coreference"])
    inputs = dict(processor("Mary took the apple.", "What is Mary carrying?"))
    without = inputs | {"dependency_edges": inputs["dependency_edges"][:0]}
    assert not torch.allclose(model(**inputs).logits, model(**without).logits)
    with pytest.raises(InputError, match="not this model's"):
        model(**build()[1]("Mary took the apple.", "What is Mary carrying?"))


def test_a_story_with_no_names_still_scores():
    model, processor = build()
    assert model(**processor("The.", "Is the?")).logits.shape == (1, len(processor.answers))


def test_extending_adds_words_and_answers_and_keeps_the_old_scores():
    model, processor = build()
    new = [
        {"story": f"{who} sang.", "question": f"Was {who} loud?", "answer": "Very"}
        for who in ("Al", "Bo", "Cy")
    ]
    with pytest.raises(InputError, match="example 1: .*extend_story_model"):
        processor.prepare(new)
    larger, wider = kqa_hf.extend_story_model(model, processor, new)
    assert wider.answers == [*processor.answers, "very"]
    assert {"sang", "loud"} <= set(wider.function_words) - set(processor.function_words)
    assert larger(**wider.collate(wider.prepare(new))).loss.isfinite()
    asked, known = (EXAMPLES[0]["story"], EXAMPLES[0]["question"]), len(processor.answers)
    before, after = model(**processor(*asked)).logits, larger(**wider(*asked)).logits
    torch.testing.assert_close(before, torch.cat([after[:, :known], after[:, known + 1 :]], 1))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"answer": 3}, "some words or None"),
        ({"story": " "}, "story is empty"),
        ({"question": "?"}, "question is empty"),
        ({"supporting": [99]}, "must index"),
    ],
)
def test_a_bad_example_is_named(change, cause):
    with pytest.raises(InputError, match=f"example 2: .*{cause}"):
        build()[1].prepare([EXAMPLES[0], EXAMPLES[1] | change])
