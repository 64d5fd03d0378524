#include "kernels.h"

static __global__ void dot(float *out, float one) {
    float sum = 0;
    for (int i = 0; i < 16; ++i) sum += one * one;
    *out = sum;
}

void dot_plain(float *out) { dot<<<1, 1>>>(out, 1); }
