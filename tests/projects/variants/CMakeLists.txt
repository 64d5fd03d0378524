# Each kind of target, with the same variant sources and the same checks of them.
cmake_minimum_required(VERSION 3.18)
project(variants LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(Threads REQUIRED)

include(ArchResolve)
archresolve_cpu()

add_executable(program main.cpp kernels.cpp)
set(targets program)
foreach(kind IN LISTS KINDS)
    add_library(${kind}_library ${kind} kernels.cpp)
    add_executable(with_${kind} main.cpp)
    target_link_libraries(with_${kind} PRIVATE ${kind}_library Threads::Threads)
    list(APPEND targets ${kind}_library)
endforeach()
foreach(target IN LISTS targets)
    archresolve_cpu_variants(
        ${target}
        SOURCES kernels.cpp table.c
        LEVELS x86-64-v3 x86-64-v4 armv8.2-a+dotprod armv8.2-a+sve
    )
    target_compile_definitions(${target} PRIVATE SET_AFTER_THE_CALL)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Werror)
    target_link_libraries(${target} PRIVATE Threads::Threads)
endforeach()
