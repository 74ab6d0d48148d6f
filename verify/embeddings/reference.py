"""minilm as its publisher's files define it: their tokenizer in `tokenizers`, and their weights in onnxruntime.

The graph is BERT's, put together here from onnxruntime's own operators, so that it needs no PyTorch.
"""

import json

import numpy
import onnxruntime
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file
from tokenizers import Tokenizer

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
WINDOW = 128


def published(name: str) -> str:
    return hf_hub_download(REPOSITORY, name, revision=REVISION)


def graph() -> bytes:
    """Takes a batch of texts of one length, and gives the mean of each one's final states."""
    with open(published("config.json")) as file:
        config = json.load(file)
    weights = load_file(published("model.safetensors"))
    nodes, constants = [], []

    def constant(value: numpy.ndarray) -> str:
        constants.append(numpy_helper.from_array(value, f"constant{len(constants)}"))
        return constants[-1].name

    def node(kind: str, *inputs: str, **attributes: object) -> str:
        nodes.append(helper.make_node(kind, inputs, [f"node{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def linear(name: str, x: str) -> str:
        return node("Add", node("MatMul", x, constant(weights[f"{name}.weight"].T)), constant(weights[f"{name}.bias"]))

    def norm(name: str, x: str) -> str:
        parts = [constant(weights[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias")]
        return node("LayerNormalization", x, *parts, epsilon=config["layer_norm_eps"])

    x = node("Gather", constant(weights["embeddings.word_embeddings.weight"]), "tokens")
    x = node("Add", x, node("Gather", constant(weights["embeddings.position_embeddings.weight"]), "positions"))
    x = norm("embeddings", node("Add", x, constant(weights["embeddings.token_type_embeddings.weight"][0])))
    for layer in (f"encoder.layer.{index}" for index in range(config["num_hidden_layers"])):
        projections = [linear(f"{layer}.attention.self.{part}", x) for part in ("query", "key", "value")]
        seen = node("MultiHeadAttention", *projections, domain="com.microsoft", num_heads=config["num_attention_heads"])
        x = norm(f"{layer}.attention.output", node("Add", x, linear(f"{layer}.attention.output.dense", seen)))
        inner = node("Gelu", linear(f"{layer}.intermediate.dense", x))
        x = norm(f"{layer}.output", node("Add", x, linear(f"{layer}.output.dense", inner)))
    mean = node("ReduceMean", x, constant(numpy.array([1])), keepdims=0)
    inputs = [
        helper.make_tensor_value_info("tokens", TensorProto.INT64, ["texts", "length"]),
        helper.make_tensor_value_info("positions", TensorProto.INT64, ["length"]),
    ]
    outputs = [helper.make_tensor_value_info(mean, TensorProto.FLOAT, ["texts", config["hidden_size"]])]
    sets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
    whole = helper.make_graph(nodes, "minilm", inputs, outputs, constants)
    return helper.make_model(whole, opset_imports=sets, ir_version=9).SerializeToString()


class Reference:
    def __init__(self, threads: int = 0) -> None:
        self.tokenizer = Tokenizer.from_file(published("tokenizer.json")).compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self.session = onnxruntime.InferenceSession(graph(), options)

    def tokens(self, text: str) -> list[int]:
        """With the markers at both ends."""
        return list(self.tokenizer.encode(text, encode_special_tokens=True, padding=None, truncation=None).ids)

    def vectors(self, batch: list[list[int]]) -> numpy.ndarray:
        """Of texts of one length, each scaled to a length of 1."""
        means = self.session.run(None, {"tokens": numpy.array(batch), "positions": numpy.arange(len(batch[0]))})[0]
        return means / numpy.linalg.norm(means, axis=1, keepdims=True)
