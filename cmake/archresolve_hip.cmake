# archresolve_hip([SUPPORTED <target>...] [OPTIONAL])
#
# Sets CMAKE_HIP_ARCHITECTURES for the targets created after the call, and GPU_TARGETS for a later
# find_package(hip). Called before HIP is enabled, it also names the compiler.
#
#   project(demo LANGUAGES CXX)
#   archresolve_hip(SUPPORTED gfx90a gfx942 gfx1100 OPTIONAL)
#   if(ArchResolve_HIP_FOUND)
#       enable_language(HIP)
#   endif()
#
# Results: ArchResolve_HIP_FOUND, _HIP_ARCHITECTURES and _HIP_FLAGS.
function(archresolve_hip)
    cmake_parse_arguments(PARSE_ARGV 0 arg "OPTIONAL" "" "SUPPORTED")
    _archresolve_check_arguments("archresolve_hip([SUPPORTED architectures...] [OPTIONAL])")

    set(query "")
    _archresolve_add_argument(hip-supported "archresolve_hip(SUPPORTED)" "${arg_SUPPORTED}")
    _archresolve_call_for(HIP)
    if(reply_answer_architectures)
        set(GPU_TARGETS "${reply_answer_architectures}" PARENT_SCOPE)
        unset(GPU_BUILD_TARGETS CACHE) # hip-config.cmake's copy, which would outlive a change
        foreach(flag IN LISTS reply_answer_other_flags)
            add_compile_options("$<$<COMPILE_LANGUAGE:HIP>:${flag}>")
        endforeach()
    endif()
    set(ArchResolve_HIP_FLAGS "${reply_answer_flags}" PARENT_SCOPE)
endfunction()
