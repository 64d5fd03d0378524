#include <pybind11/pybind11.h>

#include <string>

#include "kernels.h"

PYBIND11_MODULE(fastdot, module) {
    module.def("instructions", &instructions, "What the chosen variant uses.");
    module.def(
        "dot",
        [](const std::string &a, const std::string &b) {
            if (a.size() != b.size()) throw pybind11::value_error("the lengths differ");
            return dot(reinterpret_cast<const std::uint8_t *>(a.data()),
                       reinterpret_cast<const std::int8_t *>(b.data()), a.size());
        },
        "The dot product of unsigned and signed bytes.");
}
