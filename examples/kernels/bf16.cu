#include <cuda_bf16.h>

#include "kernels.h"

static __global__ void dot(float *out, float value) {
    __nv_bfloat16 one = __float2bfloat16(value), sum = __float2bfloat16(0);
    for (int i = 0; i < 16; ++i) sum = __hfma(one, one, sum);
    *out = __bfloat162float(sum);
}

void dot_bf16(float *out) { dot<<<1, 1>>>(out, 1); }
