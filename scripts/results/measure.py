"""Runs the benchmarks behind the docs' tables on an NVIDIA GPU, and keeps what the tables use.

With no NAME, all run. `cold`, `fusion` and `sums` need PyTorch. Afterwards, run tables.py.
"""

import argparse
import csv
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
RESULTS = ROOT / "bench/results/h100"

ERROR_DATA = ["normal", "positive", "wide", "cancelling"]
ERROR_MATH = ["default", "fast", "pedantic"]

SIZES = [100, 700, 3000, 8192]
DECODERS = ["llama-8b", "qwen-1.5b"]

BENCH = "build/anyblas-bench"
CHOICES = f"{BENCH} heuristics --random 100 --seed 2027 --within 1.8 --thin 24 --json"
SUMS = "python3 bench/long_sums.py --seed 2027 --count 230"
SUMS_ON_ANYBLAS = f"build/anyblas run -- {SUMS} --beside {{raw}}/sums-cublas.out"
WEIGHTS = f"{BENCH} gemm bench/weights.csv --json"
RESIDUES = f"{BENCH} gemm --scratch 8G --json"
LARGE = "8192 8192 8192 --type"
COLD = "python3 bench/cold_start.py --model"

# For each name, the commands whose output it keeps, in order. {raw} is the folder of outputs.
RUNS = {
    "gemm": {"gemm": f"{BENCH} gemm bench/gemm.csv --json --svg {{raw}}/ratios.svg"},
    "pedantic": {"pedantic": f"{BENCH} gemm bench/gemm.csv --type f32 --math pedantic --json"},
    "fast": {"fast": f"{BENCH} gemm 4096 4096 4096 --math fast --json"},
    "data": {"data": f"{BENCH} gemm 4096 4096 4096 --data all --json"},
    "models": {"models": f"{BENCH} gemm bench/models.csv --json"},
    "bias": {"bias": f"{BENCH} gemm bench/models.csv --fused --json"},
    "gelu": {"gelu": f"{BENCH} gemm bench/models.csv --activation gelu --json"},
    "fp8": {"fp8": f"{BENCH} gemm bench/models.csv --as e4m3 --json"},
    "fusion": {"fusion": "python3 bench/fusion.py --json"},
    "science": {"science": f"{BENCH} gemm bench/science.csv --json"},
    "invariant": {"invariant": f"{BENCH} gemm bench/gemm.csv --math invariant --json"},
    "choices": {
        "choices-f32": f"{CHOICES} --type f32",
        "choices-bf16": f"{CHOICES} --type bf16",
        "choices-aligned": f"{CHOICES} --type bf16 --multiple 8",
    },
    "gram": {"gram": f"{BENCH} gemm bench/results/gram.csv --json"},
    "vulkan": {"vulkan": f"{BENCH} gemm bench/gemm.csv --device vulkan --json"},
    "weights": {
        "weights": WEIGHTS,
        "weights-f16": f"{WEIGHTS} --type q4_k --as q4_k:f16",
        "weights-vulkan": f"{WEIGHTS} --type q4_0 --device vulkan",
        "weights-vulkan-f16": f"{WEIGHTS} --type q4_0 --as q4_0:f16 --device vulkan",
        "weights-models": f"{BENCH} gemm bench/models.csv --group decode --as int4-z:f16 --json",
    },
    "residues": {"residues": f"{RESIDUES} bench/residues.csv"}
    | {
        f"residues-{way}-{kind}": f"env {variables} {RESIDUES} {LARGE} {kind} {options}"
        for kind in ["f64", "f32"]
        for way, variables, options in [
            ("opposed", "", "--data opposed"),
            ("never", "ANYBLAS_RESIDUES=never", "--data opposed"),
            ("sm_89", "ANYBLAS_RESIDUES=always ANYBLAS_TARGET=sm_89", ""),
        ]
    },
    "routines": {"routines": f"{BENCH} routines --json"},
    "sizes": {
        f"size-{n}": f"{BENCH} routines --level 1,2,3 --type f32,f64 --size {n} --length {n} "
        "--band 16 --batch 4 --json"
        for n in SIZES
    },
    "cold": {
        f"cold-{way}-{model}": f"env CUDA_CACHE_DISABLE=1 ANYBLAS_CACHE_DIR={{raw}}/{way}-{model} "
        f"{prefix} {COLD} {model}"
        for model in DECODERS
        for way, prefix in [
            ("cublas", ""),
            ("ahead", "build/anyblas run --"),
            ("alone", "ANYBLAS_COMPILE_THREADS=0 build/anyblas run --"),
        ]
    },
    "errors": {
        f"acc-{data}-{math}": f"{BENCH} gemm bench/results/errors.csv --check-only "
        f"--data {data} --math {math} --json"
        for data in ERROR_DATA
        for math in ERROR_MATH
    },
    "sums": {
        "sums-cublas": SUMS,
        "sums-default": f"env ANYBLAS_MATH=default {SUMS_ON_ANYBLAS}",
        "sums-pedantic": f"env ANYBLAS_MATH=pedantic {SUMS_ON_ANYBLAS}",
    },
}

# A dot reaches into an object of the bench's JSON.
SHAPE = ["type", "trans", "m", "n", "k"]
ERRORS = ["anyblas.relative_error", "peer.relative_error"]
GEMM_COLUMNS = ["group", *SHAPE, "batch", "data", "ratio", "gflops", *ERRORS]
HOST_COLUMNS = ["anyblas.host_us", "peer.host_us"]
COLUMNS = {
    "gemm": GEMM_COLUMNS + HOST_COLUMNS,
    "vulkan": GEMM_COLUMNS + HOST_COLUMNS,
    "fusion": ["section", "name", "ratio", "flops", "anyblas.device_us", "peer.device_us"],
    "weights": ["run", "group", *SHAPE, "ratio", "anyblas.device_us"],
    "residues": ["run", *SHAPE, "ratio", "gflops", "anyblas.device_us", "algorithm.name"],
    "choices": [*SHAPE, "first_choice", "ratio"],
    "routines": ["routine", "type", "trans", "ratio"],
    "sizes": ["run", "routine", "type", "trans", "ratio"],
    "cold": ["way", "model", "first", "second"],
    "errors": ["math", "data", "k", *ERRORS],
    "sums": ["math", *SHAPE, "ratio"],
}

Json = dict[str, Any]


def read_report(output: Path) -> tuple[Json, list[Json]]:
    """The machine and the rows of a run of the bench, or of fusion.py."""
    report = json.loads(output.read_text())
    if report["wrong"] or report["failed"] or not report["peer"]:
        raise ValueError("a result was wrong or failed, or there was no cuBLAS")
    rows = report["shapes" if "shapes" in report else "routines"]
    machine = {"device": report["device"], "peer": report["peer"]}
    return machine, [row | {"math": report.get("math"), "run": output.stem} for row in rows]


def read_sums(output: Path) -> tuple[Json, list[Json]]:
    """cuBLAS's own run has no ratios, and so gives no rows."""
    math = output.stem.removeprefix("sums-")
    return {}, [
        row | {"math": math, "ratio": float(row["ratio"])} | {key: int(row[key]) for key in "mnk"}
        for row in csv.DictReader(output.read_text().splitlines())
        if row["ratio"]
    ]


def read_passes(output: Path) -> tuple[Json, list[Json]]:
    way = output.stem.split("-")[1]
    return {}, [row | {"way": way} for row in csv.DictReader(output.read_text().splitlines())]


def cell(row: Json, column: str) -> object:
    outer, _, inner = column.partition(".")
    return row[outer][inner] if inner else row.get(outer)


def keep(name: str, raw: Path) -> None:
    read = {"sums": read_sums, "cold": read_passes}.get(name, read_report)
    parts = [read(raw / f"{output}.out") for output in RUNS[name]]
    columns = COLUMNS.get(name, GEMM_COLUMNS)
    lines = [json.dumps([cell(row, key) for key in columns]) for _, rows in parts for row in rows]
    head = json.dumps(parts[0][0] | {"columns": columns}).removesuffix("}")
    (RESULTS / f"{name}.json").write_text(head + ', "rows": [\n' + ",\n".join(lines) + "\n]}\n")
    if name == "gemm":
        shutil.copyfile(raw / "ratios.svg", ROOT / "docs/ratios.svg")


def run(name: str, raw: Path) -> None:
    for output, command in RUNS[name].items():
        words = [word.format(raw=raw) for word in command.split()]
        print(shlex.join(words), flush=True)
        with open(raw / f"{output}.out", "w") as file:
            subprocess.run(words, cwd=ROOT, stdout=file, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(RUNS))
    parser.add_argument(
        "--from", dest="raw", type=Path, help="run nothing: this folder has each command's NAME.out"
    )
    options = parser.parse_args()
    if unknown := set(options.names) - set(RUNS):
        parser.error(f"there is no run named {min(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        for name in options.names or RUNS:
            try:
                if not options.raw:
                    run(name, Path(folder))
                keep(name, options.raw or Path(folder))
            except (OSError, ValueError, subprocess.CalledProcessError) as error:
                sys.exit(f"{name} is not kept: {error}")


if __name__ == "__main__":
    main()
