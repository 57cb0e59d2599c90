"""The three files of a pre-trained encoder: finding or downloading them, and reading them.

Only this module needs the extra `encoder`, so it imports those libraries when they are first used.
"""

import json
import sys
import zlib
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rst_from_scratch.errors import RSTError
from rst_from_scratch.nn.gradients import flatten
from rst_from_scratch.nn.operations import Array
from rst_from_scratch.nn.weights import Params

FILES = ("config.json", "tokenizer.json", "model.safetensors")
SUITABLE = "use one of the RoBERTa family, such as FacebookAI/roberta-base or FacebookAI/xlm-roberta-base"
NEEDED = (
    f"an encoder needs {', '.join(FILES)}; save weights that are in several shards, "
    "or in pytorch_model.bin, as one file with transformers' save_pretrained"
)
NUMBER_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}
# The parts of a layer: our names, and those in the published files.
LAYER_PARTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "join_heads": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "feed_forward_norm": "output.LayerNorm",
}


class Pretrained(NamedTuple):
    params: Params  # for transformer.py
    heads: int
    tokenizer: Any
    checksum: str  # of the params and the vocabulary


def find_folder(name: str, revision: str) -> Path:
    """Where the files are. With a revision, `name` is a model on the Hugging Face Hub; else a folder."""
    _require_libraries()
    if revision:
        return _find_in_cache(name, revision) or _download(name, revision)
    if not Path(name).is_dir():
        raise RSTError(f"{name}: no such folder: put the model's encoder there, or beside the model file")
    for file in FILES:
        if not Path(name, file).is_file():
            raise RSTError(f"{name}: has no {file}: {NEEDED}")
    return Path(name)


def _require_libraries() -> None:
    advice = 'run pip install -e ".[encoder]" in rst-from-scratch\'s folder'
    if not all(map(find_spec, ("huggingface_hub", "safetensors", "tokenizers"))):
        raise RSTError(f"a pre-trained encoder needs an extra: {advice}")
    # Older versions cannot read today's tokenizer.json, and version 1 does not say where a piece stands.
    version = import_module("tokenizers").__version__
    if not [0, 20] <= list(map(int, version.split(".")[:2])) < [1, 0]:
        raise RSTError(f"a pre-trained encoder needs tokenizers 0.20 to 0.99, not {version}: {advice}")


def _find_in_cache(name: str, revision: str) -> Path | None:
    """A download by commit does not record where "main" points, so for "main" the newest whole one serves."""
    from huggingface_hub.constants import HF_HUB_CACHE

    snapshots = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots")
    candidates = snapshots.glob("*" if revision == "main" else revision)
    whole = [folder for folder in candidates if all((folder / file).is_file() for file in FILES)]
    return max(whole, key=lambda folder: folder.stat().st_mtime, default=None)


def _download(name: str, revision: str) -> Path:
    import huggingface_hub as hub

    for file in FILES:
        try:
            size = hub.get_hf_file_metadata(hub.hf_hub_url(name, file, revision=revision)).size or 0
            print(
                f"Downloading {file} of {name} ({size / 1e6:,.1f} MB) from {hub.constants.ENDPOINT} "
                f"to {hub.constants.HF_HUB_CACHE}, once.",
                file=sys.stderr,
            )
            path = Path(hub.hf_hub_download(name, file, revision=revision))
        except Exception as error:  # the Hub's client raises the errors of whichever HTTP library it uses
            if isinstance(error, hub.errors.EntryNotFoundError) and not isinstance(error, FileNotFoundError):
                raise RSTError(f"{name}: has no {file}: {NEEDED}") from error
            cause = " ".join(str(error).split())
            advice = f"you may copy {hub.constants.HF_HUB_CACHE} from a machine that has it"
            raise RSTError(f"{name}: cannot download its {file} ({cause}); {advice}") from error
        if file == "config.json":
            _read_config(name, path)  # an unsuitable model is refused before its large files come
            revision = path.parent.name  # and those come from the same commit
    return path.parent


def _read_config(name: str, path: Path) -> dict[str, Any]:
    try:
        config = dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise damaged(path.parent, f"its config.json cannot be read: {error}") from error
    if config.get("model_type") not in ("roberta", "xlm-roberta", "camembert"):
        raise RSTError(f"{name}: is a model of the type {config.get('model_type')}: {SUITABLE}")
    usual = {"hidden_act": "gelu", "position_embedding_type": "absolute", "is_decoder": False}
    if odd := [key for key, value in usual.items() if config.get(key, value) != value]:
        raise RSTError(f"{name}: has {odd[0]}={config[odd[0]]}, which is not supported: {SUITABLE}")
    if "num_attention_heads" not in config:
        raise damaged(path.parent, "its config.json has no num_attention_heads")
    return config


def read_pretrained(folder: Path, layers: int) -> Pretrained:
    """The first `layers` layers. The others are never read."""
    from tokenizers import Tokenizer

    config = _read_config(str(folder), folder / "config.json")
    if layers > (depth := config.get("num_hidden_layers", layers)):
        raise RSTError(f"the encoder has {depth} layers, not {layers}: add --set encoder_layers={depth}")
    try:
        vocabulary = (folder / "tokenizer.json").read_bytes()
        tokenizer = Tokenizer.from_buffer(vocabulary)
        params = _read_params(folder / "model.safetensors", config, layers)
    except (MemoryError, RSTError):
        raise
    except Exception as error:  # both libraries raise plain Exceptions
        raise damaged(folder, f"its files cannot be read: {error}") from error
    if tokenizer.get_vocab_size() > len(params["pieces"]):
        raise damaged(folder, "its tokenizer.json has more word pieces than its weights")
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # a "<mask>" in the text is text
    is_added = tokenizer.encode("a").special_tokens_mask
    if sum(is_added) != 2 or not (is_added[0] and is_added[-1]):
        raise RSTError(f"{folder}: its tokenizer.json does not put <s> and </s> around a text: {SUITABLE}")
    checksum = zlib.crc32(vocabulary)
    for array in flatten(params).values():
        checksum = _add_to_checksum(checksum, array)
    return Pretrained(params, config["num_attention_heads"], tokenizer, f"{checksum:08x}")


def _read_params(path: Path, config: dict[str, Any], layers: int) -> Params:
    stored = _weights_in(path)

    def mapped(name: str) -> Array:
        """In float32. If it is stored so, it stays on the disk, and only the rows that are used are read."""
        if name not in stored:
            raise RSTError(f"{path}: holds no weights called {name}: {SUITABLE}")
        kind, offset, shape = stored[name]
        if kind not in NUMBER_TYPES:
            raise RSTError(f"{path}: {name} holds numbers of the type {kind}: use floating-point weights")
        weights = np.memmap(path, NUMBER_TYPES[kind], "r", offset, shape)
        if kind == "BF16":  # NumPy lacks bfloat16, which is the upper half of a float32
            return (np.array(weights, np.uint32) << 16).view(np.float32)
        return weights if kind == "F32" else np.array(weights, np.float32)

    def part(name: str) -> Params:
        return {"weight": np.array(mapped(f"{name}.weight")), "bias": np.array(mapped(f"{name}.bias"))}

    # RoBERTa counts positions from just after its padding piece. And it inherits from BERT a vector that
    # says "first text of a pair", which every piece gets.
    padding = 1 if config.get("pad_token_id") is None else config["pad_token_id"]
    positions = np.array(mapped("embeddings.position_embeddings.weight")[padding + 1 :])
    positions += mapped("embeddings.token_type_embeddings.weight")[0]
    return {
        "pieces": mapped("embeddings.word_embeddings.weight"),  # XLM-R's table takes 770 MB
        "positions": positions,
        "norm": part("embeddings.LayerNorm"),
        "layers": {
            str(k): {ours: part(f"encoder.layer.{k}.{theirs}") for ours, theirs in LAYER_PARTS.items()}
            for k in range(layers)
        },
    }


def _weights_in(path: Path) -> dict[str, tuple[str, int, tuple[int, ...]]]:
    """Each array's type, place and shape. The file holds a header's length, that header, and the arrays."""
    from safetensors import safe_open

    with safe_open(path, "numpy") as checked, path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        stored = {}
        for key in checked.keys():  # noqa: SIM118
            name = key.removeprefix("roberta.")
            name = name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")  # older names
            entry = header[key]
            stored[name] = (entry["dtype"], file.tell() + entry["data_offsets"][0], tuple(entry["shape"]))
    return stored


def _add_to_checksum(checksum: int, array: Array) -> int:
    if not isinstance(array, np.memmap):
        return zlib.crc32(array, checksum)
    with open(str(array.filename), "rb") as file:  # read through the map, it would all stay in memory
        file.seek(array.offset)
        for left in range(array.nbytes, 0, -(2**20)):
            checksum = zlib.crc32(file.read(min(left, 2**20)), checksum)
    return checksum


def damaged(folder: Path, cause: str) -> RSTError:
    """In the Hub's cache, a revision's folder holds only links. They may lead out of the model's folder."""
    if folder.parent.name != "snapshots":
        return RSTError(f"{folder}: {cause}: put the original files there")
    model = folder.parents[1].resolve()
    contents = [(folder / file).resolve() for file in FILES]
    outside = "".join(f" and {path}" for path in contents if not path.is_relative_to(model))
    return RSTError(f"{model}: {cause}: delete this folder{outside}, and it is downloaded again")
