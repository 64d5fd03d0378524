#include <pybind11/pybind11.h>

int ran_as();

PYBIND11_MODULE(which_gpu, module) {
    module.def("ran_as", &ran_as, "Runs a kernel, and returns the SM that it was compiled for.");
}
