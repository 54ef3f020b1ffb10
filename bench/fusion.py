"""Checks and times fused, scaled and grouped GEMMs beside their peers. Needs PyTorch and Hopper.

    python3 bench/fusion.py
    python3 bench/fusion.py fp8 --only block --algorithms 8

A ratio is the peer's time over ours. docs/programs.md has the method.
"""

import argparse
import csv
import json
import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple, TextIO

import torch
from targets import cases
from targets.rig import WORKSPACE_BYTES, Json, Settings
from targets.worker import Lost, measure_rows

ROOT = Path(__file__).resolve().parents[1]

PEERS = {
    "swiglu": "cuBLAS's bare product of twice the width",
    "residual": "cuBLAS's bare product",
    "fp8": "torch._scaled_mm",
    "experts": "torch._grouped_mm",
    "mixtures": "torch._grouped_mm",
    "gradients": "torch._grouped_mm",
    "small": "cuBLAS's grouped GEMM",
}

# Outputs, tokens and inputs, which are m, n and k; and then the number of experts.
SWIGLU = [(14336, 4096, 4096), (14336, 512, 4096), (2816, 8192, 1024), (3072, 16384, 768)]
FP8 = [
    *((m, 4096, 4096) for m in (4096, 28672)),
    *((m, 128, k) for m, k in [(4096, 4096), (28672, 4096), (4096, 14336)]),
]
TRAINED_EXPERTS = [(14336, 8192, 4096, 8), (1536, 32768, 2048, 128), (512, 16384, 1024, 64)]
EXPERTS = [*TRAINED_EXPERTS, (1536, 512, 2048, 128)]
OTHER_EXPERTS = [
    (2048, 16384, 7168, 32),
    (768, 8192, 2048, 128),
    (4096, 2048, 14336, 8),
    (2880, 4096, 2880, 32),
    (1408, 65536, 2048, 64),
    (14336, 256, 4096, 8),
    (1024, 4096, 4096, 64),
]
SMALL_GROUPS = 256


class Row(NamedTuple):
    section: str
    name: str
    make: Callable[[], cases.Case]


def prefill_shapes() -> list[tuple[int, int, int]]:
    with open(ROOT / "bench/models.csv", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["group"] == "prefill"]
    return [(int(row["m"]), int(row["n"]), int(row["k"])) for row in rows]


def all_rows() -> Iterator[Row]:
    for m, n, k in SWIGLU:
        yield Row("swiglu", f"{m}x{n}x{k}", partial(cases.swiglu, m, n, k))
    for m, n, k in prefill_shapes():
        yield Row("residual", f"{m}x{n}x{k}", partial(cases.residual, m, n, k))
    for scales in ["row", "block"]:
        for m, n, k in FP8:
            yield Row("fp8", f"{m}x{n}x{k} {scales}", partial(cases.fp8, m, n, k, scales != "row"))
    for section, shapes in {"experts": EXPERTS, "mixtures": OTHER_EXPERTS}.items():
        for m, n, k, count in shapes:
            yield Row(section, f"{m}x{n}x{k} in {count}", partial(cases.experts, m, n, k, count))
    for n, k, m, count in TRAINED_EXPERTS:
        yield Row("gradients", f"{m}x{n}x{k} in {count}", partial(cases.gradients, m, n, k, count))
    for name, dtype in {"f32": torch.float32, "f64": torch.float64}.items():
        yield Row("small", name, partial(cases.small_groups, SMALL_GROUPS, dtype))


def complete(row: Row, result: Json) -> Json:
    """Adds the row's name, and the figures of the library's own choice."""
    ours = result["algorithms"][0] if "algorithms" in result else result
    ours_us, peer_us = ours.get("device_us"), result.get("peer", {}).get("device_us")
    ratio = peer_us / ours_us if ours_us and peer_us else None
    return {"section": row.section, "name": row.name, "anyblas": ours, "ratio": ratio} | result


def records(row: Json) -> list[Json]:
    return [row] if "error" in row else [*row["algorithms"], row["peer"]]


def describe(record: Json, flops: float) -> str:
    if "error" in record:
        return f"FAILED: {record['error']}"
    text = f"{record['device_us']:8.1f} us {flops / record['device_us'] / 1e6:5.0f} TFLOP/s"
    if "host_us" in record:
        text += f", host {record['host_us']:.1f} us"
    return text + (f", {record['wrong']} entries WRONG" if record.get("wrong") else "")


def print_row(row: Json, out: TextIO) -> None:
    title = f"{row['section']:9} {row['name']:23}"
    if "error" in row:
        print(title, describe(row, 0), file=out, flush=True)
        return
    ratio = f"{row['ratio']:.3f}" if row["ratio"] else "none "
    ours, peer = (describe(row[who], row["flops"]) for who in ("anyblas", "peer"))
    print(f"{title} {ratio} {ours} | peer {peer} | {row['anyblas']['name']}", file=out)
    for record in row["algorithms"] if len(row["algorithms"]) > 1 else []:
        predicted = f"predicted {record.get('predicted_us', 0):8.1f}"
        print(f"    {predicted} | {describe(record, row['flops'])} | {record['name']}", file=out)
    out.flush()


def print_summary(rows: list[Json], out: TextIO) -> None:
    for section, peer in PEERS.items():
        if ratios := [row["ratio"] for row in rows if row["section"] == section and row["ratio"]]:
            mean, worst = geometric_mean(ratios), min(ratios)
            print(
                f"{section}: ratio {mean:.3f}, and {worst:.3f} at worst; "
                f"{1 / mean:.3f} and {1 / worst:.3f} times the time of {peer}",
                file=out,
            )


def parse_options() -> tuple[argparse.Namespace, list[Row]]:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help=", ".join(PEERS))
    add("--only", action="append", metavar="TEXT", help="rows whose name has this; repeatable")
    add("--algorithms", type=int, default=1, metavar="N", help="time the selector's first N")
    add("--algorithm", action="append", default=[], metavar="NAME", help="and this; repeatable")
    add("--library", default=ROOT / "build/libanyblas.so", type=Path)
    add("--json", action="store_true", help="print JSON, and the lines on standard error")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(PEERS):
        parser.error(f"there is no section named {min(unknown)}")
    if options.algorithms < 1:
        parser.error("--algorithms must be 1 or more")
    if not options.library.is_file():
        parser.error(f"there is no {options.library}")
    rows = [row for row in all_rows() if row.section in (options.sections or PEERS)]
    rows = [row for row in rows if any(text in row.name for text in options.only or [""])]
    if not rows:
        parser.error("no row has such a name")
    return options, rows


def main() -> None:
    options, rows = parse_options()
    os.environ["CUBLASLT_WORKSPACE_SIZE"] = str(WORKSPACE_BYTES >> 10)  # as cuBLAS has on Hopper
    os.environ["ANYBLAS_COMPILE_THREADS"] = "0"  # they would compile for sizes that never come
    settings = Settings(str(options.library.resolve()), options.algorithms, options.algorithm)
    out = sys.stderr if options.json else sys.stdout
    machine: Json = {}
    results = []
    try:
        measured = measure_rows([row.make for row in rows], settings, machine)
        for row, result in zip(rows, measured, strict=True):
            results.append(complete(row, result))
            print_row(results[-1], out)
    except Lost as loss:
        sys.exit(f"fusion.py: {loss}")
    print_summary(results, out)
    wrong, failed = (
        sum(any(record.get(key) for record in records(row)) for row in results)
        for key in ("wrong", "error")
    )
    if options.json:
        print(json.dumps(machine | {"wrong": wrong, "failed": failed, "shapes": results}))
    sys.exit(bool(wrong or failed))


if __name__ == "__main__":
    main()
