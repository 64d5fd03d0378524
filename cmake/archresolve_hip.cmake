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
    _archresolve_add_field(parts "hip;requires")
    _archresolve_add_argument(hip-supported "archresolve_hip(SUPPORTED)" "${arg_SUPPORTED}")
    if(arg_OPTIONAL)
        _archresolve_add_field(hip_is_optional TRUE)
    else()
        _archresolve_add_field(hip_is_required TRUE)
    endif()
    # The project's own list, or that of a call in a parent directory.
    set(current "${CMAKE_HIP_ARCHITECTURES}")
    if(NOT current STREQUAL "$CACHE{CMAKE_HIP_ARCHITECTURES}" AND NOT current STREQUAL "native")
        _archresolve_add_field(projects_hip_list "${current}")
    endif()
    _archresolve_describe_search_paths()
    _archresolve_run_resolver(plan)
    _archresolve_report()
    _archresolve_remember_inputs()

    if(reply_hip_found)
        _archresolve_status("HIP ${reply_hip_architectures} (${reply_hip_reason})")
        set_property(GLOBAL PROPERTY _ArchResolve_HIP_GOAL "${reply_hip_goal}")
        set(CMAKE_HIP_ARCHITECTURES "${reply_hip_architectures}" PARENT_SCOPE)
        set(GPU_TARGETS "${reply_hip_architectures}" PARENT_SCOPE)
        unset(GPU_BUILD_TARGETS CACHE) # hip-config.cmake's copy, which would outlive a change
        foreach(flag IN LISTS reply_hip_other_flags)
            add_compile_options("$<$<COMPILE_LANGUAGE:HIP>:${flag}>")
        endforeach()
        _archresolve_announce_hip_compiler()
        if(CMAKE_SYSTEM_NAME)
            _archresolve_finish_later()
        endif()
    endif()
    set(ArchResolve_HIP_FOUND "${reply_hip_found}" PARENT_SCOPE)
    set(ArchResolve_HIP_ARCHITECTURES "${reply_hip_architectures}" PARENT_SCOPE)
    set(ArchResolve_HIP_FLAGS "${reply_hip_flags}" PARENT_SCOPE)
endfunction()
