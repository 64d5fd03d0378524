// Prints the architecture that its kernel ran as.
#include <cstdio>

__device__ int ran_as;

__global__ void record() {
#ifdef __CUDA_ARCH__
    ran_as = __CUDA_ARCH__ / 10;
#endif
}

int main() {
    record<<<1, 1>>>();
    int sm = 0;
    cudaError_t status = cudaGetLastError();
    if (status == cudaSuccess) status = cudaMemcpyFromSymbol(&sm, ran_as, sizeof sm);
    if (status != cudaSuccess) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
        return 1;
    }
    std::printf("ran as sm_%d\n", sm);
}
