# A project that has never heard of archresolve, and asks for `native` as many do.
cmake_minimum_required(VERSION 3.18)
project(unedited LANGUAGES CXX CUDA)

set(CMAKE_CUDA_ARCHITECTURES native)
string(APPEND CMAKE_CXX_FLAGS " -march=native")

add_library(ops SHARED ops.cpp kernel.cu)
install(TARGETS ops DESTINATION unedited)
