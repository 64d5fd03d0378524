#include <cuda_fp16.h>

#include <cstdint>

#include "kernels.h"

// One warpgroup multiplies a 64x16 matrix by a 16x8 one. Both are read from the same ones.
static __global__ void dot(float *out) {
    __shared__ __align__(128) __half ones[64 * 16];
    for (int i = threadIdx.x; i < 64 * 16; i += blockDim.x) ones[i] = __float2half(1);
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();

    // The address and the two strides between 8x8 tiles, each in units of 16 bytes.
    std::uint64_t matrix = __cvta_generic_to_shared(ones) >> 4 | 8ull << 16 | 16ull << 32;
    float d[4] = {};
    asm volatile(
        "wgmma.fence.sync.aligned;\n"
        "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, %4, %4, 1, 1, 1, 0, 0;\n"
        "wgmma.commit_group.sync.aligned;\n"
        "wgmma.wait_group.sync.aligned 0;"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "l"(matrix)
        : "memory");
    if (threadIdx.x == 0) *out = d[0];
}

void dot_wgmma(float *out) { dot<<<1, 128>>>(out); }
