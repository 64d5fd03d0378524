cmake_minimum_required(VERSION 3.18)
project(kernels LANGUAGES CXX)

find_package(ArchResolve REQUIRED)
archresolve_cuda()
enable_language(CUDA)

add_library(kernels SHARED plain.cu)
archresolve_cuda_sources(kernels SOURCES bf16.cu FEATURES bf16 DEFINE HAVE_BF16)
archresolve_cuda_sources(kernels SOURCES wgmma.cu FEATURES wgmma DEFINE HAVE_WGMMA)

add_executable(demo demo.cu)
target_link_libraries(demo PRIVATE kernels)
