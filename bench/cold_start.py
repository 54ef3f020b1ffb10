"""A decoder's first and second pass over prompts of 12 lengths, through PyTorch on a CUDA GPU.

    python3 bench/cold_start.py
    export ANYBLAS_CACHE_DIR=$(mktemp -d) CUDA_CACHE_DISABLE=1
    build/anyblas run -- python3 bench/cold_start.py

Prints the seconds of each pass, with random weights in bf16.
"""

import argparse
import csv
import sys
import time
from typing import NamedTuple

import torch
from torch.nn import functional

LENGTHS = [7, 19, 33, 60, 100, 170, 290, 450, 700, 1100, 1900, 3000]
LAYERS = 4
HEAD = 64


class Model(NamedTuple):
    width: int
    keys: int
    hidden: int
    vocabulary: int
    has_bias: bool


MODELS = {
    "llama-8b": Model(4096, 1024, 14336, 128256, has_bias=False),
    "qwen-1.5b": Model(1536, 256, 8960, 151936, has_bias=True),
}


def make_layer(model: Model) -> list[torch.nn.Linear]:
    attention = [model.width, model.keys, model.keys]
    others = [(model.width, model.width), *[(model.width, model.hidden)] * 2]
    return [
        *(torch.nn.Linear(model.width, size, bias=model.has_bias) for size in attention),
        *(torch.nn.Linear(*sizes, bias=False) for sizes in [*others, (model.hidden, model.width)]),
    ]


def run_layer(layer: list[torch.nn.Linear], x: torch.Tensor) -> torch.Tensor:
    *attention, out, gate, up, down = layer
    h = functional.rms_norm(x, x.shape[-1:])
    heads = [project(h).unflatten(-1, (-1, HEAD)).transpose(1, 2) for project in attention]
    mixed = functional.scaled_dot_product_attention(*heads, is_causal=True, enable_gqa=True)
    x = x + out(mixed.transpose(1, 2).flatten(2))
    h = functional.rms_norm(x, x.shape[-1:])
    return x + down(functional.silu(gate(h)) * up(h))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", choices=MODELS, default="llama-8b")
    name = parser.parse_args().model
    model = MODELS[name]
    torch.set_default_device("cuda")
    torch.set_default_dtype(torch.bfloat16)
    torch.set_grad_enabled(False)
    # cuDNN's attention compiles for each length, which would hide what the GEMMs cost.
    torch.backends.cuda.enable_cudnn_sdp(False)
    layers = [make_layer(model) for _ in range(LAYERS)]
    head = torch.nn.Linear(model.width, model.vocabulary, bias=False)
    prompts = [torch.randn(1, length, model.width) for length in LENGTHS]

    seconds = []
    for _ in range(2):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for x in prompts:
            for layer in layers:
                x = run_layer(layer, x)
            head(x)
            torch.cuda.synchronize()
        seconds.append(f"{time.perf_counter() - start:.3f}")
    csv.writer(sys.stdout).writerows([["model", "first", "second"], [name, *seconds]])


if __name__ == "__main__":
    main()
