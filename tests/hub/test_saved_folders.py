import json
import resource
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
import torch
from model_cases import CASES, FORMAT_1, nearly, run_python, saved, weights
from transformers import AutoConfig, AutoModel, AutoProcessor

import kqa_hf
from kqa_hf import InputError
from kqa_hf.models.saving import save_together

FRESH_PIPELINE = """
import json, sys, transformers
task, folder, again, request = sys.argv[1:]
assert "kqa_hf" not in sys.modules
pipe = transformers.pipeline(task, model=folder, trust_remote_code=True)
pipe.save_pretrained(again)
print(json.dumps(pipe(json.loads(request))))
"""
FRESH_PROCESSOR = """
import sys, transformers
processor = transformers.AutoProcessor.from_pretrained(sys.argv[1], trust_remote_code=True)
print(type(processor).__name__)
"""


@pytest.fixture
def folder(case, tmp_path):
    save_together(*case.build(), tmp_path / "model")
    return tmp_path / "model"


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in found}


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | changes), "utf-8")


@contextmanager
def room_for(size):
    """The system itself refuses to write more of any file, as a full disk does."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("old", sorted(path.name for path in FORMAT_1.iterdir()))
def test_a_checkpoint_of_format_1_gives_its_recorded_outputs(old):
    model, processor = saved(old)
    for call in json.loads((FORMAT_1 / old / "expected.json").read_text("utf-8")):
        outputs = model(**processor(*call["arguments"]))
        for key, expected in call["outputs"].items():
            found = outputs[key].detach()
            torch.testing.assert_close(found, found.new_tensor(expected), atol=1e-4, rtol=1e-4)


def test_a_fresh_process_answers_the_same_and_saves_again(case, tmp_path):
    first, again = tmp_path / "first", tmp_path / "again"
    pipe = kqa_hf.pipeline(case.task, *case.build())
    pipe.save_pretrained(first)
    home = {"HF_HOME": str(tmp_path / "home")}
    request = json.dumps(case.request)
    answer = json.loads(
        run_python("-c", FRESH_PIPELINE, case.task, first, again, request, env=home)
    )
    assert answer == nearly(pipe(case.request))
    assert files(again).keys() == files(first).keys()
    assert files(again)["model.safetensors"] == files(first)["model.safetensors"]
    assert run_python("-c", FRESH_PROCESSOR, again, env=home) == type(pipe.processor).__name__


def test_the_auto_classes_need_no_trust_once_the_package_is_imported(case, folder):
    model, processor = case.build()
    assert weights(AutoModel.from_pretrained(folder)).equal(weights(model))
    assert AutoProcessor.from_pretrained(folder).to_dict() == processor.to_dict()


def test_code_in_a_folder_is_never_run_by_our_pipeline(case, folder):
    (folder / "kqa_hf_classes.py").write_text("raise SystemExit('it ran')")
    assert case.answer_key in kqa_hf.pipeline(case.task, folder)(case.request)


@pytest.mark.parametrize(
    ("options", "dtype"),
    [
        ({}, torch.float32),
        ({"dtype": torch.bfloat16}, torch.bfloat16),
        ({"device_map": "auto"}, torch.float32),
        ({"device_map": "cpu", "dtype": "float16"}, torch.float16),
    ],
)
def test_the_bundled_model_answers_alike_in_any_dtype_and_place(case, options, dtype):
    pipe = kqa_hf.pipeline(case.task, **options)
    assert pipe.model.dtype == dtype
    expected = kqa_hf.pipeline(case.task)(case.request)[case.answer_key]
    assert expected is not None
    assert pipe(case.request)[case.answer_key] == expected


def test_transformers_pipeline_loads_the_bundled_model_in_float32(case, tmp_path, monkeypatch):
    from transformers import dynamic_module_utils, pipeline

    monkeypatch.setattr(dynamic_module_utils, "HF_MODULES_CACHE", str(tmp_path))
    pipe = pipeline(model=kqa_hf.checkpoint(case.bundled), trust_remote_code=True)
    assert (pipe.task, pipe.model.dtype) == (case.task, torch.float32)
    assert pipe(case.request) == kqa_hf.pipeline(case.task)(case.request)


def test_a_library_built_on_transformers_can_be_imported_after_us():
    pytest.importorskip("peft")
    code = "import kqa_hf, peft, transformers; print('tapas_prompt' in transformers.CONFIG_MAPPING)"
    assert run_python("-c", code) == "True"


def test_the_stock_tapas_pipeline_is_untouched(tmp_path):
    import transformers

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "[EMPTY]", "city", "oslo"]
    (tmp_path / "vocab.txt").write_text("\n".join(words))
    shape = {"vocab_size": 8, "hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = transformers.TapasForQuestionAnswering(transformers.TapasConfig(**shape))
    tokenizer = transformers.TapasTokenizer(str(tmp_path / "vocab.txt"), model_max_length=32)
    pipe = transformers.pipeline("table-question-answering", model, tokenizer=tokenizer)
    assert type(pipe) is transformers.TableQuestionAnsweringPipeline


@pytest.mark.parametrize("kept", [0, 5, 200, -1])
def test_a_cut_weights_file_is_named(case, folder, kept):
    path = folder / "model.safetensors"
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(InputError, match="cut short or damaged"):
        kqa_hf.pipeline(case.task, folder)
    with pytest.raises(InputError, match="cut short or damaged"):
        AutoModel.from_pretrained(folder)


def test_a_folder_for_another_task_is_refused(case, folder):
    for other in CASES.values():
        if other is not case:
            with pytest.raises(InputError, match="holds a .* model, not a"):
                kqa_hf.pipeline(other.task, folder)
            with pytest.raises(InputError, match="model, not a"):
                type(other.build()[0]).from_pretrained(folder)


def test_weights_of_another_model_are_refused(case, folder):
    stranger = "parser" if case is CASES["table"] else "table"
    shutil.copy(FORMAT_1 / stranger / "model.safetensors", folder)
    with pytest.raises(InputError, match="missing or of another shape"):
        kqa_hf.pipeline(case.task, folder)


def test_a_folder_with_no_processor_is_refused(case, folder):
    (folder / "processor_config.json").unlink()
    with pytest.raises(InputError, match="no processor"):
        kqa_hf.pipeline(case.task, folder)


def test_a_mistyped_setting_is_refused_at_every_door(case, folder):
    config_class, slip = type(AutoConfig.from_pretrained(folder)), {case.setting[:-1]: 4}
    doors = [
        lambda: config_class(**slip),
        lambda: AutoConfig.from_pretrained(folder, **slip),
        lambda: AutoModel.from_pretrained(folder, **slip),
        lambda: edit(folder / "config.json", **slip) or kqa_hf.pipeline(case.task, folder),
    ]
    for door in doors:
        with pytest.raises(InputError, match=f"did you mean '{case.setting}'"):
            door()


def test_a_setting_of_the_wrong_type_is_refused_and_a_users_note_is_kept(case, folder):
    edit(folder / "config.json", trained_by="our team")
    assert AutoConfig.from_pretrained(folder).trained_by == "our team"
    with pytest.raises(InputError, match=f"{case.setting} must be a whole number"):
        AutoConfig.from_pretrained(folder, **{case.setting: "4"})


def test_a_setting_out_of_its_range_is_refused(case, folder):
    with pytest.raises(InputError, match=f"{case.setting} must be a whole number from 1 up"):
        AutoConfig.from_pretrained(folder, **{case.setting: 0})
    with pytest.raises(InputError, match="min_score must lie between 0 and 1"):
        AutoConfig.from_pretrained(folder, min_score=50)


def test_a_mistyped_processor_setting_is_refused():
    with pytest.raises(InputError, match="did you mean 'max_rows'"):
        AutoProcessor.from_pretrained(FORMAT_1 / "table", max_row=3)


def test_a_newer_format_is_refused_whatever_its_keys(case, folder):
    edit(folder / "config.json", format_version=2, **{case.setting: "new", case.setting[:-1]: 1})
    with pytest.raises(InputError, match="format 2.*upgrade kqa_hf"):
        kqa_hf.pipeline(case.task, folder)


@pytest.mark.parametrize("room", [100, -1])
def test_a_full_disk_leaves_the_earlier_checkpoint(case, folder, room):
    before = files(folder)
    pipe = kqa_hf.pipeline(case.task, folder)
    pipe.model.config.note = "newer"
    size = room % len(before["model.safetensors"])
    for saver in (pipe, pipe.model):
        with pytest.raises(InputError, match="cannot save to .*model: .*too large"), room_for(size):
            saver.save_pretrained(folder)
        assert files(folder) == before


def test_saving_over_a_file_is_an_error(case, tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(InputError, match="cannot save"):
        case.build()[0].save_pretrained(tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "mine"


def test_saving_again_replaces_the_weights_and_keeps_the_users_files(case, folder):
    for name in ("README.md", ".gitignore", "notes.txt"):
        (folder / name).write_text("mine")
    model, processor = case.build()
    for shard_size in ("2KB", "1GB"):
        model.get_input_embeddings().weight.data += 1
        save_together(model, processor, folder, max_shard_size=shard_size)
        assert weights(AutoModel.from_pretrained(folder)).equal(weights(model))
    assert sum(content == b"mine" for content in files(folder).values()) == 3
    assert [path.name for path in Path(folder).glob("model*")] == ["model.safetensors"]
