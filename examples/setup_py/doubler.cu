#include <ATen/ATen.h>
#include <torch/csrc/utils/pybind.h>

__global__ void twice(float *values, int64_t count) {
    for (int64_t i = threadIdx.x; i < count; i += blockDim.x) values[i] *= 2;
}

at::Tensor doubled(const at::Tensor &input) {
    TORCH_CHECK(input.is_cuda(), "the tensor has to be on a GPU");
    at::Tensor result = input.contiguous().clone();
    twice<<<1, 256>>>(result.data_ptr<float>(), result.numel());
    cudaError_t status = cudaGetLastError();
    TORCH_CHECK(status == cudaSuccess, cudaGetErrorString(status));
    return result;
}

PYBIND11_MODULE(doubler, module) { module.def("doubled", &doubled); }
