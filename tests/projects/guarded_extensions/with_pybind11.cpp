#include <pybind11/pybind11.h>

extern "C" int answer();

PYBIND11_MODULE(with_pybind11, module) { module.def("answer", &answer); }
