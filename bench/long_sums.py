"""The error of long sums on random shapes, through PyTorch on a CUDA GPU.

    python3 bench/long_sums.py > cublas.csv
    ANYBLAS_MATH=pedantic build/anyblas run -- python3 bench/long_sums.py --beside cublas.csv

`run` is the number of terms that, added in a row, would give the error. dispatch/plan/long_sums.c
follows the lower edge of cuBLAS's.
"""

import argparse
import csv
import math
import random
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

import torch

ERROR_OF_ONE_TERM = 0.3  # in units of the rounding error, on random data


class Shape(NamedTuple):
    type: str
    trans: str
    m: int
    n: int
    k: int


def draw_shapes(seed: int, count: int) -> Iterator[Shape]:
    source = random.Random(seed)
    while count > 0:
        least = source.choice([1, 1, 256])
        ranges = [(least, 8192), (least, 8192), (64, 131072)]
        sizes = [round(low * (high / low) ** source.random()) for low, high in ranges]
        unit = source.choice([1, 8])
        m, n, k = (size if size < unit else size // unit * unit for size in sizes)
        if m * n >= 256 and m * n * k <= 1.5e11 and max(m, n) * k <= 2e8:
            count -= 1
            kind = source.choice(["f32"] * 5 + ["f64", "c32"])
            yield Shape(kind, "".join(source.choices("NT", k=2)), m, n, k)


def make_factors(shape: Shape, fill: Callable[..., torch.Tensor]) -> list[torch.Tensor]:
    """B and A by rows, whose product is C by columns."""
    sizes = [(shape.n, shape.k), (shape.k, shape.m)]
    return [
        fill(size[::-1]).t() if trans == "T" else fill(size)
        for size, trans in zip(sizes, reversed(shape.trans), strict=True)
    ]


def single_error(shape: Shape) -> float:
    narrow = torch.float32 if shape.type == "f32" else torch.complex64
    wide = torch.promote_types(narrow, torch.float64)
    b, a = make_factors(shape, lambda size: torch.randn(size, device="cuda", dtype=narrow))
    exact = b.to(wide) @ a.to(wide)
    return float((b @ a - exact).norm() / exact.norm()) * 2**24


def double_error(shape: Shape) -> float:
    """On integers of 30 bits, whose halves have exact products."""
    half = 2**15
    b, a = make_factors(
        shape, lambda size: torch.randint(-(2**29), 2**29, size, device="cuda").double()
    )
    b_high, a_high = (b / half).round(), (a / half).round()
    b_low, a_low = b - b_high * half, a - a_high * half
    c = b @ a
    rest = c - b_high @ a_high * half**2 - (b_high @ a_low + b_low @ a_high) * half - b_low @ a_low
    return float(rest.norm() / c.norm()) * 2**53


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=8000)
    parser.add_argument("--beside", help="the output for the same shapes: adds the errors' ratio")
    options = parser.parse_args()
    others = []
    if options.beside:
        with open(options.beside, newline="") as file:
            others = [float(row["error"]) for row in csv.DictReader(file)]
    torch.manual_seed(options.seed)
    out = csv.writer(sys.stdout)
    out.writerow([*Shape._fields, "error", "run", "ratio"])
    for i, shape in enumerate(draw_shapes(options.seed, options.count)):
        error = double_error(shape) if shape.type == "f64" else single_error(shape)
        ratio = f"{error / others[i]:.2f}" if others else ""
        out.writerow([*shape, f"{error:.3f}", math.ceil((error / ERROR_OF_ONE_TERM) ** 2), ratio])


if __name__ == "__main__":
    main()
