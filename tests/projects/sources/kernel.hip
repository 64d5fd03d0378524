#include <hip/hip_runtime.h>

__global__ void fill(int *out) { out[threadIdx.x] = 1; }

void launch_fill(int *out) { fill<<<1, 1>>>(out); }
