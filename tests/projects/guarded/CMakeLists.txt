cmake_minimum_required(VERSION 3.18)
project(guarded LANGUAGES C CXX)
include(ArchResolve)
add_compile_options(
    -O2
    -Wall
    -Wextra
    -Wpedantic
    -Werror
)

add_executable(through_library answer.c)
archresolve_cpu()
add_executable(bare answer.c initialiser.cpp)
add_executable(guarded answer.c initialiser.cpp)
add_library(library SHARED initialiser.cpp)
target_link_libraries(through_library PRIVATE library)

archresolve_cpu_guard(guarded)
archresolve_cpu_guard(library)
