"""Runs workloads.py on cuBLAS and on anyblas, compares the results, and prints the speed-ups.

usage: compare_clients.py PATH_OF_ANYBLAS [NAME...]
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import torch

# The distance allowed between the two runs, as a share of the result's norm. Roundings that differ
# add up as a random walk: so many units of the narrowest type as the root of their number.
TOLERANCES = {
    "train-f32": 2**-24 * (20 * 50257) ** 0.5,  # steps, and the longest sum
    "train-bf16": 2**-8 * (20 * 50 / 8192) ** 0.5,  # steps and layers, in a mean over tokens
    "generate": 2**-8 * (8 * 10) ** 0.5,  # layers, and the roundings in each
    "generate-graph": 2**-8 * (8 * 10) ** 0.5,
    # One rounding of the result, which outweighs the narrow sums.
    **dict.fromkeys(["fp8", "fp8-bias", "fp8-rows", "fp8-rows-bias"], 2**-8),
    **dict.fromkeys(["fp8-1d-1d", "fp8-1d-2d", "fp8-2d-1d", "fp8-1d-2d-bias"], 2**-8),
    # Sums that are 2^-8 apart round apart, by 2^-3, in one case of 2^5.
    **dict.fromkeys(["fp8-out", "fp8-out-bias"], 2**-3 * 2**-2.5),
    "cupy-f32": 2**-24 * 2 * 200,  # every term of a sum, in both runs
    "cupy-f64": 2**-53 * 2 * 200,
    "linalg": 2**-53 * 600 * 5,  # the order, and the condition number
    "linalg-batches": 2**-53 * 40 * 2,  # likewise
    "covariance": 2**-24 * 2048 * 10,  # likewise
    "jax": 2**-24 * 2 * 512**0.5,
}
FORWARDING = {"linalg", "covariance"}


def run(launcher, names, folder):
    output = Path(folder) / "results.pt"
    script = Path(__file__).with_name("workloads.py")
    command = [*launcher, sys.executable, "-B", script, output, *names]
    output.unlink(missing_ok=True)
    has_served = False
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        for line in child.stderr:
            print(line, end="", flush=True)
            has_served |= bool(re.search(r"total +[1-9]\d* served", line))
    if child.returncode or bool(launcher) != has_served:
        print(f"FAILED: {command} ended with {child.returncode}; anyblas served: {has_served}")
        return {}
    return torch.load(output)


def main():
    anyblas, names = sys.argv[1], sys.argv[2:] or list(TOLERANCES)
    ours = {}
    with tempfile.TemporaryDirectory() as folder:
        theirs = run([], names, folder)
        for options, chosen in (
            (["--strict"], set(names) - FORWARDING),
            ([], set(names) & FORWARDING),
        ):
            if chosen:
                ours |= run([anyblas, "run", "--stats", *options, "--"], sorted(chosen), folder)
    failed = False
    for name in names:
        if name not in theirs or name not in ours:
            print(f"{name:15} FAILED  on {'anyblas' if name in theirs else 'cuBLAS'}")
            failed = True
            continue
        (expected, their_seconds), (got, our_seconds) = theirs[name], ours[name]
        pairs = zip(got, expected, strict=True)
        distance = float(torch.stack([(x - y).norm() / y.norm() for x, y in pairs]).max())
        is_right = distance <= TOLERANCES[name]
        failed |= not is_right
        line = f"{name:15} {'ok' if is_right else 'FAILED':7} off by {distance:.1e}"
        if our_seconds:
            line += (
                f"  {1e3 * our_seconds:8.3f} ms, {their_seconds / our_seconds:.2f} times as fast"
            )
        print(line)
    sys.exit(failed)


if __name__ == "__main__":
    main()
