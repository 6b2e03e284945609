"""Usage: make_model.py FILE. Downloads a small chat model, and writes it in the form that llama.cpp serves."""

import json
import sys
from pathlib import Path

import gguf
import numpy
from huggingface_hub import hf_hub_download

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"  # Apache-2.0


def fetch(name: str) -> Path:
    return Path(hf_hub_download(MODEL, name))


def read_tensors(path: Path) -> dict[str, numpy.ndarray]:
    """Safetensors in bfloat16, which is the upper half of a float and which NumPy lacks."""
    content = path.read_bytes()
    start = 8 + int.from_bytes(content[:8], "little")
    tensors = {}
    for name, about in json.loads(content[8:start]).items():
        if name != "__metadata__":
            assert about["dtype"] == "BF16"
            first, last = about["data_offsets"]
            halves = numpy.frombuffer(content[start + first:start + last], numpy.uint16)
            tensors[name] = (halves.astype(numpy.uint32) << 16).view(numpy.float32).reshape(about["shape"])
    return tensors


def add_vocabulary(writer: gguf.GGUFWriter) -> None:
    tokenizer = json.loads(fetch("tokenizer.json").read_text())
    fetch("tokenizer_config.json")
    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    gguf.SpecialVocab(fetch("config.json").parent, load_merges=True).add_to_gguf(writer)


def main(path: str) -> None:
    config = json.loads(fetch("config.json").read_text())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    add_vocabulary(writer)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in read_tensors(fetch("model.safetensors")).items():
        count = heads.get(name.split(".")[-2])
        if count:  # llama.cpp rotates neighbouring rows of a head, where the original rotates its two halves
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if tensor.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(name, [".weight"]), gguf.quantize(tensor, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main(sys.argv[1])
