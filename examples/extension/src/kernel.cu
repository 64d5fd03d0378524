#include <stdexcept>

__device__ int architecture;

__global__ void record() {
#ifdef __CUDA_ARCH__
    architecture = __CUDA_ARCH__ / 10;
#endif
}

static void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

int ran_as() {
    record<<<1, 1>>>();
    check(cudaGetLastError());
    int sm = 0;
    check(cudaMemcpyFromSymbol(&sm, architecture, sizeof sm));
    return sm;
}
