__global__ void scale(float *values, float factor) { values[threadIdx.x] *= factor; }

void scale_on_gpu(float *values, int count, float factor) { scale<<<1, count>>>(values, factor); }
