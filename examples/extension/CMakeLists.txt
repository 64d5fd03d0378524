# Nothing here mentions archresolve: the table in pyproject.toml applies it.
cmake_minimum_required(VERSION 3.19)
project(which_gpu LANGUAGES CXX CUDA)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

pybind11_add_module(which_gpu src/module.cpp src/kernel.cu)
install(TARGETS which_gpu DESTINATION .)
