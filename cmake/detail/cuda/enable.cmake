# What has to happen around enable_language(CUDA), which the project calls and we do not.

# The compiler that this build folder is bound to, even where CUDA is not enabled yet in this run.
function(_archresolve_enabled_cuda_compiler out)
    set(record "${CMAKE_BINARY_DIR}/CMakeFiles/${CMAKE_VERSION}/CMakeCUDACompiler.cmake")
    set(${out} "" PARENT_SCOPE)
    if(CMAKE_CUDA_COMPILER_LOADED)
        set(${out} "${CMAKE_CUDA_COMPILER}" PARENT_SCOPE)
    elseif(CMAKE_PLATFORM_INFO_INITIALIZED AND EXISTS "${record}")
        file(READ "${record}" text)
        if(text MATCHES "^set\\(CMAKE_CUDA_COMPILER \"([^\"]+)\"")
            set(${out} "${CMAKE_MATCH_1}" PARENT_SCOPE)
        endif()
    endif()
endfunction()

# Passes the answer's toolkit and host compiler to the calling function's parent scope. They are
# never cached: CMake wipes the cache when a cached compiler changes.
macro(_archresolve_announce_toolkit)
    if(reply_cuda_root AND NOT CMAKE_CUDA_COMPILER_LOADED)
        set(CMAKE_CUDA_COMPILER "${reply_cuda_compiler}" PARENT_SCOPE)
        set(_ArchResolve_COMPILER "${reply_cuda_compiler}" PARENT_SCOPE)
        set(CUDAToolkit_ROOT "${reply_cuda_root}" PARENT_SCOPE)
        set(_ArchResolve_ROOT "${reply_cuda_root}" PARENT_SCOPE)
        set(CUDA_TOOLKIT_ROOT_DIR "${reply_cuda_root}" PARENT_SCOPE) # FindCUDA's
    endif()
    if(reply_cuda_host AND NOT CMAKE_CUDA_COMPILER_LOADED)
        set(CMAKE_CUDA_HOST_COMPILER "${reply_cuda_host}" PARENT_SCOPE)
        set(_ArchResolve_HOST "${reply_cuda_host}" PARENT_SCOPE)
    endif()
endmacro()

# CMake tests the compiler with the whole list. That takes seconds for a long one, and 3.24 to
# 4.0.1 reject some suffixes there and nowhere else. So it sees one plain number until it is done.
function(_archresolve_simplify_compiler_test sms)
    list(GET sms 0 number)
    set_property(GLOBAL PROPERTY _ArchResolve_TESTED_SM ${number})
    get_property(watching GLOBAL PROPERTY _ArchResolve_WATCHING_TEST)
    if(NOT watching)
        set_property(GLOBAL PROPERTY _ArchResolve_WATCHING_TEST TRUE)
        variable_watch(CMAKE_CUDA_COMPILER_ID_RUN _archresolve_before_compiler_test)
        variable_watch(CMAKE_CUDA_COMPILER_WORKS _archresolve_after_compiler_test)
    endif()
endfunction()

function(_archresolve_before_compiler_test variable access value file)
    if(NOT access STREQUAL "MODIFIED_ACCESS" OR NOT file MATCHES "DetermineCUDACompiler")
        return()
    endif()
    get_property(number GLOBAL PROPERTY _ArchResolve_TESTED_SM)
    if(CMAKE_CUDA_ARCHITECTURES MATCHES "^[1-9]" AND NOT CMAKE_CUDA_ARCHITECTURES STREQUAL number)
        set_property(GLOBAL PROPERTY _ArchResolve_SET_ASIDE "${CMAKE_CUDA_ARCHITECTURES}")
        set(CMAKE_CUDA_ARCHITECTURES ${number} PARENT_SCOPE)
    endif()
endfunction()

function(_archresolve_after_compiler_test variable access value)
    get_property(list GLOBAL PROPERTY _ArchResolve_SET_ASIDE)
    if(list AND value AND access STREQUAL "MODIFIED_ACCESS")
        set_property(GLOBAL PROPERTY _ArchResolve_SET_ASIDE "")
        set(CMAKE_CUDA_ARCHITECTURES "${list}" PARENT_SCOPE)
    endif()
endfunction()
