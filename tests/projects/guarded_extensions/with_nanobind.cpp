#include <nanobind/nanobind.h>

extern "C" int answer();

NB_MODULE(with_nanobind, module) { module.def("answer", &answer); }
