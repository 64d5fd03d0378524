#include <cuda_bf16.h>
#include <cuda_fp16.h>

static_assert(SCALE == 2 && __cplusplus == 201402L, "the target's properties did not arrive");
#ifndef ops_EXPORTS
#error the export macro did not arrive
#endif

__global__ void combine(__nv_bfloat16 *x) { x[0] = __hmul(__hadd(x[1], x[2]), x[3]); }

void launch_combine(void *x) { combine<<<1, 1>>>(static_cast<__nv_bfloat16 *>(x)); }
