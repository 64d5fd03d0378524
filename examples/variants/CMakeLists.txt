cmake_minimum_required(VERSION 3.19)
project(fastdot LANGUAGES CXX)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(ArchResolve REQUIRED)

archresolve_cpu()
pybind11_add_module(fastdot src/module.cpp)
archresolve_cpu_variants(
    fastdot
    SOURCES src/kernels.cpp
    LEVELS x86-64-v3 x86-64-v4+avx512vnni armv8.2-a+dotprod
)
archresolve_cpu_guard(fastdot)
install(TARGETS fastdot DESTINATION .)
