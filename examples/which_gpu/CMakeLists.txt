cmake_minimum_required(VERSION 3.18)
project(which_gpu LANGUAGES CXX)

find_package(ArchResolve REQUIRED)
archresolve_cuda()
enable_language(CUDA)
archresolve_cpu()

add_executable(which_gpu main.cu)
archresolve_cpu_guard(which_gpu)
