"""Finding and downloading an encoder. The Hub is a server of our own, on this machine."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer
from tokenizers.processors import TemplateProcessing

from rst_from_scratch import RSTError
from rst_from_scratch.tuned.encoder import Encoder
from rst_from_scratch.tuned.encoder_files import read_pretrained
from tests.encoder.tiny_encoder import build

COMMIT = "c0ffee" + "0" * 34
# In a process of its own, because the Hub's client reads its settings as it is imported.
PROGRAM = """
import sys
from rst_from_scratch import RSTError
from rst_from_scratch.tuned.encoder_files import find_folder, read_pretrained
for request in sys.argv[1:]:
    name, _, revision = request.partition("@")
    try:
        folder = find_folder(name, revision or "main")
        read_pretrained(folder, 1)
        print(folder.name)
    except RSTError as error:
        print(error)
"""
REFUSALS = {
    "absent": (404, "RepoNotFound"),
    "private": (401, "RepoNotFound"),
    "gated": (403, "GatedRepo"),
    "rewritten": (404, "RevisionNotFound"),
    "blocked": (403, ""),
    "unmirrored": (404, ""),
}


@pytest.fixture
def hub(tmp_path):
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append(self.path)
            _, _, name, *_, file = self.path.split("/")
            path = tmp_path / "hub" / name / file
            content = path.read_bytes() if path.is_file() else b""
            status, code = REFUSALS.get(name, (200, "") if content else (404, "EntryNotFound"))
            self.send_response(status)
            self.send_header("X-Error-Code", code)
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

        def ask(*names, **more):
            requests.clear()
            address = f"http://127.0.0.1:{server.server_port}"
            variables = {k: v for k, v in os.environ.items() if not k.startswith("HF_")} | more
            variables |= {"HF_ENDPOINT": address, "HF_HOME": str(tmp_path / "home"), "no_proxy": "127.0.0.1"}
            command = [sys.executable, "-c", PROGRAM, *names]
            done = subprocess.run(command, env=variables, capture_output=True, text=True, check=True)
            return done.stdout.splitlines(), done.stderr

        ask.requests = requests
        yield ask
        server.shutdown()


def test_the_first_use_says_what_it_downloads_and_the_next_asks_nothing(hub, tmp_path):
    build(tmp_path / "hub" / "tiny")
    build(tmp_path / "hub" / "pinned")
    revisions, log = hub("me/tiny", f"me/pinned@{COMMIT}")
    assert revisions == [COMMIT, COMMIT]
    assert "Downloading model.safetensors of me/tiny (0.0 MB)" in log and str(tmp_path / "home") in log
    assert hub("me/tiny", "me/pinned", f"me/tiny@{COMMIT}") == ([COMMIT] * 3, "")
    assert hub.requests == []

    (revision, other), _ = hub("me/pinned", "me/other", HF_HUB_OFFLINE="1")
    assert revision == COMMIT
    assert "cannot download its config.json" in other and "offline mode" in other


def test_a_refusal_of_the_hub_is_named(hub, tmp_path):
    build(tmp_path / "hub" / "bert", model_type="bert")
    for name, file in (("pickled", "pytorch_model.bin"), ("sharded", "model.safetensors.index.json")):
        build(tmp_path / "hub" / name)
        (tmp_path / "hub" / name / "model.safetensors").rename(tmp_path / "hub" / name / file)
    causes = {
        "me/absent": "Repository Not Found",
        "me/private": "make sure you are authenticated",
        "me/gated": "gated repo",
        f"me/rewritten@{COMMIT}": "Revision Not Found",
        "me/blocked": "403 Forbidden",
        "me/unmirrored": "404",
        "me/empty": "has no config.json",
        "me/pickled": "in pytorch_model.bin",
        "me/sharded": "in several shards",
        "./no/such/": "Repo id must",
        "me/bert": "of the type bert",
    }
    answers, log = hub(*causes)
    for cause, answer in zip(causes.values(), answers, strict=True):
        assert cause in answer
    assert not any("FacebookAI" in answer for answer in answers[:-1])
    assert "model.safetensors of me/bert" not in log


def test_the_advice_for_damaged_weights_names_every_copy_and_works(hub, tmp_path):
    build(tmp_path / "hub" / "tiny")
    hub("me/tiny")
    # Newer clients keep a large file in a store that all models share, and link to it again if it is there.
    model = (tmp_path / "home/hub/models--me--tiny").resolve()
    blob = (model / "snapshots" / COMMIT / "model.safetensors").resolve()
    shared = model.parent / "blobs" / "ab" / "abcd"
    shared.parent.mkdir(parents=True)
    shared.write_bytes(bytes(blob.stat().st_size))
    blob.unlink()
    blob.symlink_to(shared)
    (advice,), _ = hub("me/tiny")
    assert advice.startswith(f"{model}: its files cannot be read")
    assert f"delete this folder and {shared}," in advice
    shutil.rmtree(model)
    shared.unlink()
    assert hub("me/tiny")[0] == [COMMIT]


def test_other_forms_of_the_same_weights_are_the_same_encoder(tmp_path):
    def saved(tensors, **config):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        build(folder, **config)
        save_file(tensors, folder / "model.safetensors")
        return folder

    # Eighths are exact in every type.
    weights = {name: np.round(w * 8).astype(np.float32) / 8 for name, w in build(tmp_path / "a").items()}
    renamed = {re.sub("Norm.weight", "Norm.gamma", name): w for name, w in weights.items()}
    renamed = {re.sub("Norm.bias", "Norm.beta", name): w for name, w in renamed.items()}
    upper_halves = {name: (w.view(np.uint32) >> 16).astype(np.uint16) for name, w in weights.items()}
    bfloat = saved(upper_halves) / "model.safetensors"
    content = bfloat.read_bytes()
    end = 8 + int.from_bytes(content[:8], "little")
    header = content[8:end].replace(b'"U16"', b'"BF16"')
    bfloat.write_bytes(len(header).to_bytes(8, "little") + header + content[end:])
    folders = [
        saved(weights),
        saved(renamed),
        saved(weights, pad_token_id=None),
        saved({name: w.astype(np.float16) for name, w in weights.items()}),
        bfloat.parent,
    ]
    loaded = [read_pretrained(folder, 2) for folder in folders]
    assert len({pretrained.checksum for pretrained in loaded}) == 1
    assert np.array_equal(loaded[-1].params["pieces"], weights["embeddings.word_embeddings.weight"])
    assert isinstance(loaded[0].params["pieces"], np.memmap)
    with pytest.raises(RSTError, match="of the type U16"):
        read_pretrained(saved(upper_halves), 2)


@pytest.mark.parametrize("template", ["$A", "<s> $A", "$A </s> </s>"])
def test_a_tokenizer_must_open_and_close_a_text(template, tmp_path):
    build(tmp_path)
    tokenizer = Tokenizer.from_file(str(tmp_path / "tokenizer.json"))
    tokenizer.post_processor = TemplateProcessing(template, special_tokens=[("<s>", 0), ("</s>", 2)])
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    with pytest.raises(RSTError, match="does not put <s> and </s> around a text"):
        read_pretrained(tmp_path, 1)


def test_a_folder_with_other_weights_is_not_called_damaged(tmp_path):
    build(tmp_path, prefix="text_model.")
    with pytest.raises(RSTError, match="holds no weights called embeddings"):
        read_pretrained(tmp_path, 1)
    (tmp_path / "model.safetensors").rename(tmp_path / "pytorch_model.bin")
    with pytest.raises(RSTError, match="in pytorch_model.bin"):
        Encoder.named(str(tmp_path), 1)


@pytest.mark.parametrize("version", ["0.19.1", "1.0.0rc1"])
def test_an_unsuitable_version_of_tokenizers_is_named(version, monkeypatch, tmp_path):
    build(tmp_path)
    monkeypatch.setattr("tokenizers.__version__", version)
    with pytest.raises(RSTError, match=f"needs tokenizers 0.20 .* not {version}"):
        Encoder.named(str(tmp_path), 1)


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("config.json", None, "has no config.json"),
        ("config.json", b"<html>", "config.json cannot be read"),
        ("config.json", b'{"model_type": "gpt2"}', "of the type gpt2: use one of the RoBERTa family"),
        ("config.json", b'{"model_type": "roberta", "hidden_act": "relu"}', "hidden_act=relu"),
        ("config.json", b'{"model_type": "roberta"}', "has no num_attention_heads"),
        ("tokenizer.json", b"{}", "cannot be read"),
        ("model.safetensors", None, "has no model.safetensors"),
        ("model.safetensors", b"version https://git-lfs", "cannot be read.*put the original files there"),
    ],
)
def test_a_bad_folder_gets_one_line(file, content, cause, tmp_path):
    build(tmp_path)
    (tmp_path / file).write_bytes(content) if content else (tmp_path / file).unlink()
    with pytest.raises(RSTError, match=cause) as error:
        Encoder.named(str(tmp_path), 1)
    assert "\n" not in str(error.value)


def test_a_missing_extra_gets_the_command_that_installs_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "safetensors", None)
    with pytest.raises(RSTError, match=r'pip install -e "\.\[encoder\]"'):
        Encoder.named("FacebookAI/roberta-base", 6)
