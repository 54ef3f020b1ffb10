// A handle's first call, of a routine that is forwarded, comes during a capture.
#include <cstdio>
#include <cublas_v2.h>

int main(int argc, char **)
{
    float value = 3, two = 2, *x;
    cublasHandle_t handle;
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    const bool failed =
        cudaMalloc(&x, sizeof value) || cudaMemcpy(x, &value, sizeof value, cudaMemcpyDefault) ||
        cudaStreamCreateWithFlags(&stream, argc > 1 ? cudaStreamNonBlocking : cudaStreamDefault) ||
        cublasCreate(&handle) || cublasSetStream(handle, stream) ||
        cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) ||
        cublasScalEx(handle, 1, &two, CUDA_R_32F, x, CUDA_R_32F, 1, CUDA_R_32F) ||
        cudaStreamEndCapture(stream, &graph) || cudaGraphInstantiate(&runnable, graph) ||
        cudaGraphLaunch(runnable, stream) || cudaStreamSynchronize(stream) ||
        cudaMemcpy(&value, x, sizeof value, cudaMemcpyDefault);
    std::printf("x = %g, %s\n", value, cudaGetErrorName(cudaGetLastError()));
    return failed;
}
