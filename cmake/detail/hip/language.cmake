# HIP as a GPU language; ../gpu/languages.cmake describes each name.

macro(_archresolve_hip_traits)
    set(vendor hip)
    set(source_ending "[.]hip$")
    set(cmakes_default "^(gfx[0-9a-f]+;?)+$") # the cards that it found, or gfx906
    set(other_list_variables GPU_TARGETS AMDGPU_TARGETS)
    set(other_list_words "gfx[0-9]|amdgcnspirv|^native$") # other projects have a GPU_TARGETS too
    set(environment_variable "")
    set(needs_toolkit FALSE)
    # HIP can also be compiled by nvcc, and then its lists hold SMs.
    set(is_for_other_maker FALSE)
    set(platforms "${CMAKE_HIP_PLATFORM};${HIP_PLATFORM};$ENV{HIP_PLATFORM}")
    if("${platforms};${CMAKE_HIP_COMPILER}" MATCHES "nvidia|nvcc|spirv")
        set(is_for_other_maker TRUE)
    endif()
endmacro()

function(_archresolve_hip_describe)
    if(CMAKE_HIP_COMPILER_LOADED AND CMAKE_HIP_COMPILER_ID STREQUAL "Clang")
        _archresolve_add_field(context.gpus.hip.compiler "${CMAKE_HIP_COMPILER}")
        # It compiles the host's side too, and so gets the CPU flags.
        if(CMAKE_C_COMPILER_LOADED OR CMAKE_CXX_COMPILER_LOADED)
            _archresolve_add_variable(context.compilers.others HIP "${CMAKE_HIP_COMPILER}")
        else()
            _archresolve_add_field(context.compilers.cxx "${CMAKE_HIP_COMPILER}")
        endif()
    elseif(CMAKE_HIP_COMPILER)
        list(GET CMAKE_HIP_COMPILER 0 compiler)
        _archresolve_add_setting(hipcxx BUILD_VARIABLE CMAKE_HIP_COMPILER "${compiler}")
    endif()
    set(query "${query}" PARENT_SCOPE)
endfunction()

function(_archresolve_hip_implied_flags target out)
    set(${out} "" PARENT_SCOPE)
endfunction()

# To the calling function's parent scope. It is never cached: CMake wipes the cache on a change.
macro(_archresolve_hip_announce answer)
    set(hipcxx "$ENV{HIPCXX}") # which may hold options, so CMake reads it if it is the one
    get_filename_component(hipcxx "${hipcxx}" PROGRAM PROGRAM_ARGS unused)
    if(
        ${answer}_compiler
        AND NOT CMAKE_HIP_COMPILER
        AND NOT ${answer}_compiler STREQUAL hipcxx
        AND NOT ${answer}_compiler MATCHES "hipcc"
    )
        set(CMAKE_HIP_COMPILER "${${answer}_compiler}" PARENT_SCOPE)
    endif()
endmacro()
