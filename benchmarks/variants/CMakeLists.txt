cmake_minimum_required(VERSION 3.19)
project(variants LANGUAGES CXX)
include(ArchResolve)
archresolve_cpu(NO_APPLY)
add_compile_options(-falign-functions=64 -falign-loops=64) # or placement decides the result

foreach(name IN ITEMS native portable variants)
    add_executable(${name} main.cpp kernels.cpp)
endforeach()
target_compile_options(native PRIVATE -march=native)
archresolve_cpu(TARGETS portable variants)
archresolve_cpu_variants(variants SOURCES kernels.cpp LEVELS ${LEVELS})
