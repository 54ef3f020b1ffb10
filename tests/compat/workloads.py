"""Runs the named workloads on the process's cuBLAS, and saves each one's tensors and time.

usage: workloads.py OUTPUT NAME...
With WORKLOADS_ON_CPU=1 those of PyTorch shrink and run on the CPU, which checks only this script.
"""

import os
import statistics
import sys
import time
import traceback

import torch
from models import Gpt, Llama

ON_GPU = os.environ.get("WORKLOADS_ON_CPU") != "1"
STEPS = 20


def wait():
    if ON_GPU:
        torch.cuda.synchronize()


def repeat(step, count):
    """Returns each step's result, and the median of the later ones' seconds."""
    results, seconds = [], []
    for index in range(count):
        wait()
        start = time.perf_counter()
        result = step(index)
        wait()
        seconds.append(time.perf_counter() - start)
        results.append(result.detach().double().cpu())
    return [torch.stack(results)], statistics.median(seconds[count // 4 :])


def train(in_bf16):
    model = Gpt() if ON_GPU else Gpt(layers=1, width=64)
    text = torch.randint(Gpt.vocabulary, (8, 1025) if ON_GPU else (1, 9))
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4, fused=True)

    def step(_):
        with torch.autocast(text.device.type, torch.bfloat16, enabled=in_bf16):
            loss = model(text)
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        return loss

    return repeat(step, STEPS)


def replayed(function):
    """The function as a CUDA graph, after the warm-up that PyTorch asks for."""
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        function()
    torch.cuda.current_stream().wait_stream(stream)
    with torch.cuda.graph(graph):
        result = function()
    return lambda: (graph.replay(), result)[1]


@torch.no_grad()
def generate(in_graph):
    """Near ties would send two runs apart, so both are fed one text and their logits compared."""
    model = (Llama() if ON_GPU else Llama(1, 512, 256, 100)).bfloat16()
    text = torch.randint(100, (64, 1, 1))
    token, position = text[0].clone(), torch.zeros(1, dtype=torch.long)

    def forward():
        return model(token, position)

    run = replayed(forward) if in_graph and ON_GPU else forward

    def step(index):
        token.copy_(text[index])
        position.fill_(index)
        return run()

    return repeat(step, len(text))


def make_scales(kind: str, n: int) -> torch.Tensor:
    """For an n by n factor, in the strides from which PyTorch tells their kind."""
    shapes = {"tensor": (1, 1), "row": (n, 1), "1x128": (n // 128, n), "128x128": (n // 128,) * 2}
    scales = torch.rand(shapes[kind]) / 4 + 0.25
    return scales.t() if kind == "1x128" else scales


def multiply_fp8(
    kind_a: str, kind_b: str, has_bias: bool = False, output: torch.dtype = torch.bfloat16
) -> tuple[list[torch.Tensor], float]:
    n = 4096 if ON_GPU else 128
    a, b = (torch.randn(n, n).to(torch.float8_e4m3fn) for _ in range(2))
    scales = make_scales(kind_a, n), make_scales(kind_b, n).t()
    bias = 8 * torch.randn(n, dtype=torch.bfloat16) if has_bias else None
    result_scale = torch.tensor(2.0) if output.itemsize == 1 else None

    def step(_: int) -> torch.Tensor:
        for _ in range(20):
            product = torch._scaled_mm(a, b.t(), *scales, bias, result_scale, output)
        return product[::61].float()

    return repeat(step, STEPS)


def factorise():
    a, b = torch.randn(600, 600, dtype=torch.double), torch.randn(600, 7, dtype=torch.double)
    positive = a @ a.t() / 600 + torch.eye(600)
    batch = positive[:24, :24].expand(40, -1, -1).contiguous()
    results = [
        torch.linalg.solve(positive, b),
        torch.linalg.solve(batch, batch[:, :, :3] + 1),
        torch.linalg.cholesky(positive),
        torch.linalg.svd(positive).S,
    ]
    return [x.cpu() for x in results], None


def factorise_batches():
    """Sizes for which PyTorch and CuPy call only cuBLAS."""
    import cupy

    results = []
    for dtype in torch.float64, torch.complex128:
        for n in 5, 40:
            a = torch.randn(300, n, n, dtype=dtype) / n + torch.eye(n).flip(0)
            b = torch.randn(300, n, 3, dtype=dtype)
            results += [torch.linalg.solve(a, b), torch.linalg.inv(a)]
            results += [torch.linalg.lstsq(a[..., 1:], b).solution]
            a, b = cupy.from_dlpack(a), cupy.from_dlpack(b)
            results += map(torch.from_dlpack, [cupy.linalg.solve(a, b), cupy.linalg.inv(a)])
    return [x.cpu() for x in results], None


def sample_normal() -> tuple[list[torch.Tensor], None]:
    """MultivariateNormal refuses a covariance that is not symmetric."""
    x = torch.randn(2048, 512) if ON_GPU else torch.randn(32, 8)
    covariance = x @ x.T
    if not torch.equal(covariance, covariance.T):
        raise ValueError("x @ x.T is not symmetric to the bit")
    covariance += x.shape[1] * torch.eye(len(x))
    normal = torch.distributions.MultivariateNormal(torch.zeros(len(x)), covariance)
    return [covariance.cpu(), normal.log_prob(x[:, 0]).cpu()], None


def use_jax() -> tuple[list[torch.Tensor], None]:
    """XLA times the algorithms that cuBLASLt lists, once its own kernels are out of the running."""
    os.environ["XLA_FLAGS"] = "--xla_gpu_enable_triton_gemm=false --xla_gpu_enable_cublaslt=true"
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    import jax.numpy as jnp

    a, b = (jnp.asarray(torch.randn(512, 512).cpu().numpy()) for _ in range(2))
    return [torch.tensor(jnp.matmul(a, b, precision="highest").tolist(), device="cpu")], None


def use_cupy(dtypes):
    import cupy
    from cupy import cublas

    results = []
    for dtype in dtypes:
        random = cupy.random.RandomState(0)
        # Positive parts, so that no sum cancels and a scalar has a relative error.
        parts = random.random_sample((2, 3, 200, 200))
        a, b, c = (parts[0] + 1j * parts[1] if "complex" in dtype else parts[0]).astype(dtype)
        x, y = a[0].copy(), b[0].copy()
        results += [a @ b, cupy.matmul(cupy.stack([a, b]), c), cublas.gemm("N", "T", a, b)]
        results += [cublas.geam("N", "T", 2, a, 3, b), cublas.dgmm("L", a, x)]
        results += [cublas.syrk("N", a), cublas.dotc(x, y), cublas.nrm2(x), cublas.asum(x)]
        results += [cublas.iamax(x), cublas.iamin(x)]
        cublas.axpy(2, x, y)
        cublas.scal(3, x)
        cublas.gemv("N", 1, a, x, 1, y)
        cublas.geru(1, x, y, c)
        results += [x, y, c]
    return [torch.from_numpy(cupy.asarray(x, "complex128").ravel().get()) for x in results], None


WORKLOADS = {
    "train-f32": lambda: train(in_bf16=False),
    "train-bf16": lambda: train(in_bf16=True),
    "generate": lambda: generate(in_graph=False),
    "generate-graph": lambda: generate(in_graph=True),
    "fp8": lambda: multiply_fp8("tensor", "tensor"),
    "fp8-bias": lambda: multiply_fp8("tensor", "tensor", True),
    "fp8-out": lambda: multiply_fp8("tensor", "tensor", False, torch.float8_e4m3fn),
    "fp8-out-bias": lambda: multiply_fp8("tensor", "tensor", True, torch.float8_e4m3fn),
    "fp8-rows": lambda: multiply_fp8("row", "row"),
    "fp8-rows-bias": lambda: multiply_fp8("row", "row", True),
    "fp8-1d-1d": lambda: multiply_fp8("1x128", "1x128"),
    "fp8-1d-2d": lambda: multiply_fp8("1x128", "128x128"),
    "fp8-2d-1d": lambda: multiply_fp8("128x128", "1x128"),
    "fp8-1d-2d-bias": lambda: multiply_fp8("1x128", "128x128", True),
    "linalg": factorise,
    "linalg-batches": factorise_batches,
    "covariance": sample_normal,
    "jax": use_jax,
    "cupy-f32": lambda: use_cupy(["float32", "complex64"]),
    "cupy-f64": lambda: use_cupy(["float64", "complex128"]),
}


def main():
    torch.set_default_device("cuda" if ON_GPU else "cpu")
    results = {}
    for name in sys.argv[2:]:
        torch.manual_seed(0)
        try:
            results[name] = WORKLOADS[name]()
        except Exception:  # The others are still worth their time on the GPU.
            traceback.print_exc()
        torch.save(results, sys.argv[1])


if __name__ == "__main__":
    main()
