cmake_minimum_required(VERSION 3.18)
project(bf16_library LANGUAGES CXX CUDA)
include(ArchResolve)
archresolve_cuda()

add_library(ops SHARED dispatch.cu kernel.cu)
if(UNGATED)
    target_sources(ops PRIVATE bf16.cu)
else()
    archresolve_cuda_sources(ops SOURCES bf16.cu FEATURES bf16 DEFINE HAVE_BF16)
endif()

# Set after the call, and still the kernel's.
target_compile_definitions(ops PRIVATE SCALE=2)
set_target_properties(ops PROPERTIES CUDA_STANDARD 14 CUDA_SEPARABLE_COMPILATION "${SEPARABLE}")

add_executable(report report.cpp)
target_link_libraries(report PRIVATE ops)
