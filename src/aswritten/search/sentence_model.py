"""Finds and runs the model that turns an English sentence into a vector. It needs the extra `meaning`."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import tokenizers
from numpy.typing import NDArray

from aswritten.i18n.messages import Messages
from aswritten.runtime.cache import files_digest
from aswritten.runtime.progress import progress

Vectors = NDArray[np.float32]

_VARIABLE = "ASWRITTEN_MODEL"
_REPOSITORY, _REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MOST_TOKENS = 256
_TOKENS_AT_ONCE = 512


class SentenceModel:
    def __init__(self, tokenizer: Path, weights: Path) -> None:
        self.digest = files_digest([tokenizer, weights])
        settings = tokenizers.Tokenizer.from_file(str(tokenizer))
        settings.padding, settings.truncation = None, tokenizers.Truncation(_MOST_TOKENS)
        self._tokenizer = settings.compile()
        # Its official builds report their use over the network, unless this is set before they start.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self.width = len(self._embed_alike([self._tokenizer.encode("a").ids])[0])

    def embed(self, texts: Sequence[str], label: str | None = None) -> Vectors:
        """Return a unit vector for each text. Texts of one length go together, which saves all padding."""
        tokens = [self._tokenizer.encode(text.encode(errors="replace").decode()).ids for text in texts]
        by_length: dict[int, list[int]] = {}
        for at, each in enumerate(tokens):
            by_length.setdefault(len(each), []).append(at)
        vectors, done = np.zeros((len(texts), self.width), np.float32), 0
        with progress(label, len(texts)) as advance:
            for length, places in by_length.items():
                for start in range(0, len(places), size := _TOKENS_AT_ONCE // length):
                    batch = places[start : start + size]
                    vectors[batch] = self._embed_alike([tokens[at] for at in batch])
                    advance(done := done + len(batch))
        return vectors

    def _embed_alike(self, tokens: list[list[int]]) -> Vectors:
        ids = np.array(tokens, np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        inputs = {each.name: given[each.name] for each in self._session.get_inputs()}
        means: Vectors = self._session.run(None, inputs)[0].mean(axis=1)
        means /= np.linalg.norm(means, axis=1, keepdims=True)
        return means


def load_model(say: Messages, tell: Callable[[str], None]) -> SentenceModel:
    """Load the model from the user's folder, or else from Hugging Face's cache, which is filled once."""
    if chosen := os.environ.get(_VARIABLE):
        folder = Path(chosen).expanduser()
        weights = next(
            (folder / name for name in _WEIGHTS if (folder / name).is_file()), folder / "model.onnx"
        )
        files = [folder / _TOKENIZER, weights]
    else:
        files = _from_hub(say, tell)
    try:
        return SentenceModel(*files)
    # onnxruntime's errors share no base class.
    except Exception as error:
        raise say.refuse(
            "The model in {folder} cannot be loaded: {cause}",
            "Set {variable} to a folder with a sentence model's tokenizer.json and model.onnx.",
            folder=files[0].parent,
            cause=str(error).partition("\n")[0],
            variable=_VARIABLE,
        ) from None


def _from_hub(say: Messages, tell: Callable[[str], None]) -> list[Path]:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    names = _TOKENIZER, _WEIGHTS[0]
    cached = [try_to_load_from_cache(_REPOSITORY, name, revision=_REVISION) for name in names]
    if len(files := [Path(each) for each in cached if isinstance(each, str)]) == len(names):
        return files
    tell(say("Downloading the model {name} (24 MB) from Hugging Face, once.", name=_REPOSITORY))
    try:
        return [Path(hf_hub_download(_REPOSITORY, name, revision=_REVISION)) for name in names]
    # Nor do those of the hub and of its HTTP client.
    except Exception as error:
        raise say.refuse(
            "The model cannot be downloaded: {cause}",
            "Check the connection, or set {variable} to a folder with the model.",
            cause=str(error).partition("\n")[0],
            variable=_VARIABLE,
        ) from None
