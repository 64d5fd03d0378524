# HIP's compiler and cached lists. _ArchResolve_DEFAULT_<variable> holds the last value of each list
# that was ours, CMake's or the project's, so any other is the user's.

function(_archresolve_describe_hip)
    if(CMAKE_HIP_COMPILER_LOADED AND CMAKE_HIP_COMPILER_ID STREQUAL "Clang")
        _archresolve_add_field(enabled_hip_compiler "${CMAKE_HIP_COMPILER}")
    elseif(CMAKE_HIP_COMPILER)
        list(GET CMAKE_HIP_COMPILER 0 compiler)
        _archresolve_add_field(hip_compiler "${compiler}")
    endif()
    _archresolve_users_hip_variables(users)
    _archresolve_is_hip_for_amd(is_for_amd)
    if(users AND is_for_amd)
        list(GET users 0 name)
        _archresolve_add_field(users_hip_variable ${name})
        _archresolve_add_field(users_hip_list "$CACHE{${name}}")
    endif()
    get_property(goal GLOBAL PROPERTY _ArchResolve_HIP_GOAL)
    _archresolve_add_field(hip_goal "${goal}")
    set(query "${query}" PARENT_SCOPE)
endfunction()

# HIP can also be compiled by nvcc, and then its lists hold SMs.
function(_archresolve_is_hip_for_amd out)
    set(${out} TRUE PARENT_SCOPE)
    set(platforms "${CMAKE_HIP_PLATFORM};${HIP_PLATFORM};$ENV{HIP_PLATFORM}")
    if("${platforms};${CMAKE_HIP_COMPILER}" MATCHES "nvidia|nvcc|spirv")
        set(${out} FALSE PARENT_SCOPE)
    endif()
endfunction()

# Settled once, before the project can put its defaults in the cache.
function(_archresolve_users_hip_variables out)
    get_property(is_settled GLOBAL PROPERTY _ArchResolve_USERS_HIP SET)
    get_property(users GLOBAL PROPERTY _ArchResolve_USERS_HIP)
    if(NOT is_settled)
        foreach(name IN ITEMS CMAKE_HIP_ARCHITECTURES GPU_TARGETS AMDGPU_TARGETS)
            get_property(help CACHE ${name} PROPERTY HELPSTRING)
            set(default "${_ArchResolve_DEFAULT_${name}}")
            if(help STREQUAL "HIP architectures" AND NOT DEFINED _ArchResolve_DEFAULT_${name})
                set(default "$CACHE{${name}}")
            elseif(help MATCHES "^No help, ")
                set(default "")
            endif()
            # Other projects have a GPU_TARGETS too, with words of their own.
            set(words "gfx[0-9]|amdgcnspirv|^native$")
            if(name STREQUAL "CMAKE_HIP_ARCHITECTURES")
                set(words ".")
            endif()
            if("$CACHE{${name}}" MATCHES "${words}" AND NOT "$CACHE{${name}}" STREQUAL default)
                list(APPEND users ${name})
                set(_ArchResolve_DEFAULT_${name} "" CACHE INTERNAL "")
            endif()
        endforeach()
        set_property(GLOBAL PROPERTY _ArchResolve_USERS_HIP "${users}")
    endif()
    set(${out} "${users}" PARENT_SCOPE)
endfunction()

function(_archresolve_remember_hip_defaults)
    _archresolve_users_hip_variables(users)
    foreach(name IN ITEMS CMAKE_HIP_ARCHITECTURES GPU_TARGETS AMDGPU_TARGETS)
        if(DEFINED CACHE{${name}} AND NOT name IN_LIST users)
            set(_ArchResolve_DEFAULT_${name} "$CACHE{${name}}" CACHE INTERNAL "")
        endif()
    endforeach()
endfunction()

# To the calling function's parent scope. It is never cached: CMake wipes the cache on a change.
macro(_archresolve_announce_hip_compiler)
    set(hipcxx "$ENV{HIPCXX}") # which may hold options, so CMake reads it if it is the one
    get_filename_component(hipcxx "${hipcxx}" PROGRAM PROGRAM_ARGS unused)
    if(
        reply_hip_compiler
        AND NOT CMAKE_HIP_COMPILER
        AND NOT reply_hip_compiler STREQUAL hipcxx
        AND NOT reply_hip_compiler MATCHES "hipcc"
    )
        set(CMAKE_HIP_COMPILER "${reply_hip_compiler}" PARENT_SCOPE)
    endif()
endmacro()
