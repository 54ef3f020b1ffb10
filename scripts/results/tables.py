"""Rewrites the docs' tables from the results that measure.py keeps.

In a page, a table lies between the lines `<!-- table: NAME -->` and `<!-- end -->`.
"""

import argparse
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from statistics import geometric_mean, median

from measure import ERROR_DATA, ERROR_MATH, RESULTS, ROOT, Json

PAGES = ["README.md", "docs/performance.md", "docs/accuracy.md"]
TYPES = ["f32", "c32", "bf16", "f16", "tf32", "f64", "c64"]
GROUPS = ["standard", "unaligned", "small", "skinny", "splitk", "batched"]

Rows = list[Json]
Table = Iterator[list[str]]  # the headings first


@cache
def load(name: str) -> Rows:
    kept = json.loads((RESULTS / f"{name}.json").read_text())
    return [dict(zip(kept["columns"], row, strict=True)) for row in kept["rows"]]


def select(name: str, **wanted: object) -> Rows:
    return [row for row in load(name) if wanted.items() <= row.items()]


def distinct(name: str, column: str) -> list[str]:
    return list(dict.fromkeys(row[column] for row in load(name)))


# Cells


def figure(value: float) -> str:
    if value < 0.01:
        return f"{value:.4f}"
    return f"{value:.2f}" if value < 10 else f"{value:.0f}"


def error(value: float) -> str:
    return f"{value:.1e}".replace("e-0", "e-")


def span(values: Iterable[float], form: str) -> str:
    ordered = sorted(values)
    return " to ".join(dict.fromkeys(format(end, form) for end in (ordered[0], ordered[-1])))


def shape(row: Json) -> str:
    m, n, k, batch = row["m"], row["n"], row["k"], row.get("batch", 1)
    sizes = f"{m}^3" if m == n == k else f"{m}x{n}x{k}"
    return f"{row['trans']} {sizes}" + (f", batch {batch}" if batch > 1 else "")


def ratio(rows: Rows) -> str:
    return figure(geometric_mean(row["ratio"] for row in rows)) if rows else ""


def least_ratio(rows: Rows) -> str:
    return figure(min(row["ratio"] for row in rows))


def worst(rows: Rows) -> str:
    return f"{least_ratio(rows)} at {shape(min(rows, key=lambda row: row['ratio']))}"


def tflops(rows: Rows) -> str:
    most = max(row["gflops"] for row in rows) / 1000
    return f"{most:.0f}" if most >= 10 else f"{most:.1f}"


def errors(row: Json) -> list[str]:
    return [error(row["anyblas.relative_error"]), error(row["peer.relative_error"])]


# README.md


def f32_summary() -> Table:
    yield ["f32", *GROUPS]
    for title, name in {
        "Default": "gemm",
        "FMAs alone": "pedantic",
        "Through Vulkan": "vulkan",
    }.items():
        yield [title, *(ratio(select(name, type="f32", group=group)) for group in GROUPS)]


def other_summary() -> Table:
    yield ["Other work", "Ratio", "Worst case"]
    level_3 = ["symm", "syrk", "trmm", "trsm"]
    for title, rows in {
        "bf16, standard shapes": select("gemm", type="bf16", group="standard"),
        "bf16, unaligned shapes": select("gemm", type="bf16", group="unaligned"),
        "bf16, shapes of language models": [
            row for row in load("models") if row["group"] != "accumulate"
        ],
        "The same with beta = 1": select("models", group="accumulate"),
        "f16 and bf16 through Vulkan, standard shapes": [
            row for row in select("vulkan", group="standard") if row["type"] in ("f16", "bf16")
        ],
        "TF32 through Vulkan, standard shapes": select("vulkan", type="tf32", group="standard"),
        "f64, standard shapes": select("gemm", type="f64", group="standard"),
        "f64 from residues, in 8 GiB of scratch": select("residues", run="residues", type="f64"),
        "int4 weights at 1 to 16 tokens, beside bf16": select(
            "weights", run="weights", type="int4-g128-bf16:bf16", group="decode"
        ),
        "ssymm, ssyrk, strmm and strsm": [
            row for row in select("routines", type="f32") if row["routine"] in level_3
        ],
        "trsv, in all four types": select("routines", routine="trsv"),
        "SGEMM on host memory at 16384, beside NVBLAS": select("routines", routine="host_gemm"),
    }.items():
        yield [title, ratio(rows), least_ratio(rows)]


# performance.md


def machine() -> Table:
    yield ["Back end", "Device", "Driver", "Beside"]
    for title, name in {"CUDA": "gemm", "Vulkan": "vulkan"}.items():
        kept = json.loads((RESULTS / f"{name}.json").read_text())
        yield [title, kept["device"]["name"], kept["device"]["driver"], kept["peer"]]


def by_group(name: str, groups: list[str]) -> Table:
    yield ["Type", "Group", "Shapes", "Ratio", "Worst shape", "Most TFLOP/s"]
    for kind in TYPES:
        for group in groups:
            if rows := select(name, type=kind, group=group):
                yield [kind, group, str(len(rows)), ratio(rows), worst(rows), tflops(rows)]


def large() -> Table:
    transposes = ["NN", "NT", "TN", "TT"]
    yield ["4096^3", *transposes, "Most TFLOP/s"]
    for title, name, kind in [
        ("f32", "gemm", "f32"),
        ("f32, fast math", "fast", "f32"),
        ("f32, FMAs alone", "pedantic", "f32"),
        *((kind, "gemm", kind) for kind in TYPES[1:]),
    ]:
        rows = select(name, type=kind, m=4096, n=4096, k=4096)
        ratios = (ratio([row for row in rows if row["trans"] == trans]) for trans in transposes)
        yield [title, *ratios, tflops(rows)]


def real_data() -> Table:
    yield ["Data", "Ratio", "TFLOP/s", "Our error", "cuBLAS's error"]
    for row in load("data"):
        yield [row["data"], ratio([row]), tflops([row]), *errors(row)]


def layers() -> Table:
    groups = distinct("models", "group")
    yield ["Layers", *groups]
    for title, name in [("With a bias", "bias"), ("With a bias and GELU", "gelu"), ("fp8", "fp8")]:
        parts = ([row for row in select(name, group=group) if row["ratio"]] for group in groups)
        yield [title, *(f"{ratio(rows)}, {least_ratio(rows)}" if rows else "" for rows in parts)]


FUSED_WORK = {
    "swiglu": ("SwiGLU", "cuBLAS's bare product"),
    "residual": ("A bias, GELU and a residual", "cuBLAS's bare product"),
    "fp8": ("fp8 with scales", "cuBLASLt"),
    "experts": ("Experts", "`torch._grouped_mm`"),
    "mixtures": ("Experts of seven other shapes", "`torch._grouped_mm`"),
    "gradients": ("Their weights' gradients", "`torch._grouped_mm`"),
    "small": ("256 small groups", "cuBLAS's grouped GEMM"),
}


def fusion_summary() -> Table:
    yield ["Work", "Beside", "Ratio", "Worst case"]
    for section, titles in FUSED_WORK.items():
        rows = select("fusion", section=section)
        yield [*titles, ratio(rows), least_ratio(rows)]


def fusion() -> Table:
    yield ["Work", "Case", "us", "TFLOP/s", "The peer's us", "Ratio"]
    for row in load("fusion"):
        ours, peer = row["anyblas.device_us"], row["peer.device_us"]
        figures = map(figure, [ours, row["flops"] / ours / 1e6, peer, row["ratio"]])
        yield [FUSED_WORK[row["section"]][0], row["name"], *figures]


def cold_start() -> Table:
    ways = {"cublas": "cuBLAS", "ahead": "anyblas", "alone": "With nothing compiled ahead"}
    yield ["Seconds", *ways.values(), "anyblas, second pass"]
    for model in distinct("cold", "model"):
        runs = {row["way"]: row for row in select("cold", model=model)}
        seconds = [*(runs[way]["first"] for way in ways), runs["ahead"]["second"]]
        yield [model, *(figure(float(time)) for time in seconds)]


def gram() -> Table:
    yield ["Type", "Shape", "Ratio"]
    for row in load("gram"):
        yield [row["type"], shape(row), ratio([row])]


def invariant() -> Table:
    yield ["Type", *GROUPS]
    for kind in TYPES:
        yield [kind, *(ratio(select("invariant", type=kind, group=group)) for group in GROUPS)]


def choices() -> Table:
    yield ["Random shapes", "Shapes", "First choice over best", "Ratio to cuBLAS"]
    halves = select("choices", type="bf16")
    aligned = [row for row in halves if all(row[size] % 8 == 0 for size in "mnk")]
    for title, rows in {
        "f32": select("choices", type="f32"),
        "bf16, multiples of 8": aligned,
        "bf16, others": [row for row in halves if row not in aligned],
    }.items():
        firsts = [row["first_choice"] for row in rows]
        choice = f"{geometric_mean(firsts):.3f}, {min(firsts):.2f}"
        yield [title, str(len(rows)), choice, f"{ratio(rows)}, {least_ratio(rows)}"]


def vulkan() -> Table:
    yield ["Type", *GROUPS, "Worst shape", "Most TFLOP/s"]
    for kind in TYPES:
        rows = select("vulkan", type=kind)
        ratios = (ratio(select("vulkan", type=kind, group=group)) for group in GROUPS)
        yield [kind, *ratios, worst(rows), tflops(rows)]


def weights() -> Table:
    groups = {"decode": "1 to 16 tokens", "batched": "64", "prefill": "512 and 4,096"}
    yield ["Weights and B", "Back end", *groups.values()]
    for run in [run for run in distinct("weights", "run") if run != "weights-models"]:
        for kind in dict.fromkeys(row["type"] for row in select("weights", run=run)):
            parts = (select("weights", run=run, type=kind, group=group) for group in groups)
            cells = (f"{ratio(rows)}, {least_ratio(rows)}" for rows in parts)
            yield [f"`{kind}`", "Vulkan" if "vulkan" in run else "CUDA", *cells]


def small_weights() -> Table:
    rows = [row for row in select("weights", run="weights-models") if row["m"] * row["k"] < 2**24]
    yield ["Smaller layers of `models.csv`, at 1 to 64 tokens", "Ratio", "Worst shape"]
    yield [f"`{rows[0]['type']}`", ratio(rows), worst(rows)]


def residues() -> Table:
    ways = {
        "residues": "",
        "residues-opposed": "Data that cannot be certified",
        "residues-never": "The same, with residues off",
        "residues-sm_89": "Forced, with `ANYBLAS_TARGET=sm_89`",
    }
    yield ["Type", "Shape", "Ratio", "TFLOP/s", "Case"]
    for way, title in ways.items():
        for row in load("residues"):
            if row["run"] in (way, f"{way}-{row['type']}"):
                is_taken = row["algorithm.name"].endswith("-residues")
                case = title or ("" if is_taken else "The selector takes the ordinary kernel")
                yield [row["type"], shape(row), ratio([row]), tflops([row]), case]


def routines() -> Table:
    kinds = ["f32", "f64", "c32", "c64"]
    yield ["Routine", *kinds]
    for name in distinct("routines", "routine"):
        yield [name, *(ratio(select("routines", routine=name, type=kind)) for kind in kinds)]


def sizes() -> Table:
    yield ["Size", "Calls", "Ratio", "Under 0.9", "The slowest"]
    for run in distinct("sizes", "run"):
        rows = sorted(
            (row for row in select("sizes", run=run) if row["ratio"]), key=lambda row: row["ratio"]
        )
        slow = sum(row["ratio"] < 0.9 for row in rows)
        slowest = (f"{row['routine']} {row['type']} {ratio([row])}" for row in rows[:3])
        yield [
            run.removeprefix("size-"),
            str(len(rows)),
            ratio(rows),
            str(slow),
            ", ".join(slowest),
        ]


def host_time() -> Table:
    yield ["A warm SGEMM", "anyblas, us", "cuBLAS, us"]
    for title, name, group in [
        ("The small group", "gemm", "small"),
        ("The split-K group", "gemm", "splitk"),
        ("The small group, through Vulkan", "vulkan", "small"),
    ]:
        rows = select(name, type="f32", group=group)
        times = ([row[f"{who}.host_us"] for row in rows] for who in ("anyblas", "peer"))
        yield [title, *(span(column, ".1f") for column in times)]


# accuracy.md


def error_by_data() -> Table:
    yield ["Data", "k", *map(str.capitalize, ERROR_MATH), "cuBLAS"]
    for data in ERROR_DATA:
        for k in distinct("errors", "k"):
            modes = [errors(*select("errors", data=data, k=k, math=math)) for math in ERROR_MATH]
            yield [data, f"{k:,}", *(ours for ours, _ in modes), modes[0][1]]


def error_ratios(rated: list[tuple[float, Json]]) -> list[str]:
    most, row = max(rated, key=lambda pair: pair[0])
    middle = median(value for value, _ in rated)
    return [str(len(rated)), figure(middle), f"{figure(most)} at {shape(row)}"]


def error_by_run() -> Table:
    yield ["f32 rows of `bench/gemm.csv`", "Shapes", "Median", "Largest"]
    for title, name in {"Default": "gemm", "Pedantic": "pedantic", "Vulkan": "vulkan"}.items():
        rows = select(name, type="f32")
        rated = [(row["anyblas.relative_error"] / row["peer.relative_error"], row) for row in rows]
        yield [title, *error_ratios(rated)]


def long_sums() -> Table:
    yield ["Type", "Math", "Shapes", "Median", "Largest"]
    for kind in ["f32", "c32", "f64"]:
        for math in distinct("sums", "math"):
            rows = select("sums", type=kind, math=math)
            yield [kind, math, *error_ratios([(row["ratio"], row) for row in rows])]


TABLES: dict[str, Callable[[], Table]] = {
    "f32-summary": f32_summary,
    "other-summary": other_summary,
    "machine": machine,
    "gemm": lambda: by_group("gemm", GROUPS),
    "pedantic": lambda: by_group("pedantic", GROUPS),
    "models": lambda: by_group("models", distinct("models", "group")),
    "layers": layers,
    "fusion-summary": fusion_summary,
    "fusion": fusion,
    "cold-start": cold_start,
    "sizes": sizes,
    "science": lambda: by_group("science", distinct("science", "group")),
    "invariant": invariant,
    "choices": choices,
    "large": large,
    "real-data": real_data,
    "gram": gram,
    "vulkan": vulkan,
    "weights": weights,
    "small-weights": small_weights,
    "residues": residues,
    "routines": routines,
    "host-time": host_time,
    "error-by-data": error_by_data,
    "error-by-run": error_by_run,
    "long-sums": long_sums,
}


def render(marked: re.Match[str]) -> str:
    headings, *rows = TABLES[marked[1]]()
    lines = ["| " + " | ".join(cells) + " |" for cells in [headings, *rows]]
    lines.insert(1, "|---" * len(headings) + "|")
    return "\n".join([f"<!-- table: {marked[1]} -->", "", *lines, "", "<!-- end -->"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if a page would change")
    options = parser.parse_args()
    for page in PAGES:
        old = (ROOT / page).read_text()
        new = re.sub(r"<!-- table: (\S+) -->.*?<!-- end -->", render, old, flags=re.DOTALL)
        if new != old and options.check:
            sys.exit(f"{page} is out of date: run scripts/results/tables.py")
        if new != old:
            (ROOT / page).write_text(new)


if __name__ == "__main__":
    main()
