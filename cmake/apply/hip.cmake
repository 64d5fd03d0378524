# Giving an unedited project its gfx targets: at the first project(), and again as HIP is enabled.

function(_archresolve_before_hip variable access value file)
    get_property(done GLOBAL PROPERTY _ArchResolve_ENABLING_HIP)
    if(done OR NOT file MATCHES "/CMake(Determine)?HIPCompiler\\.cmake$")
        return()
    endif()
    set_property(GLOBAL PROPERTY _ArchResolve_ENABLING_HIP TRUE)
    get_property(has_call GLOBAL PROPERTY _ArchResolve_HIP_GOAL SET)
    _archresolve_is_hip_for_amd(is_for_amd)
    if(has_call OR NOT is_for_amd)
        return()
    endif()
    set(query "")
    _archresolve_add_field(uses_hip TRUE)
    _archresolve_run_resolver(hip)
    _archresolve_report()
    _archresolve_announce_hip_compiler()
    _archresolve_offer_hip_list()
    # CMake tests the compiler with these, and with no GPU that fails. The targets get our list.
    if(reply_hip_found AND CMAKE_HIP_FLAGS MATCHES "--offload-arch=native")
        string(REPLACE "--offload-arch=native" "" flags "${CMAKE_HIP_FLAGS}")
        set(CMAKE_HIP_FLAGS "${flags} " PARENT_SCOPE)
    endif()
endfunction()

# Puts our list in the cache, and in the calling function's parent scope if that hides it.
macro(_archresolve_offer_hip_list)
    _archresolve_is_hip_for_amd(is_for_amd)
    if(reply_hip_found AND is_for_amd)
        _archresolve_users_hip_variables(users)
        foreach(name IN ITEMS CMAKE_HIP_ARCHITECTURES GPU_TARGETS)
            if(
                reply_hip_defines_early
                AND NOT name IN_LIST users
                AND "$CACHE{${name}}" MATCHES "^(gfx|$)"
            )
                set(${name} "${reply_hip_architectures}" CACHE STRING "Chosen by archresolve" FORCE)
                set(_ArchResolve_DEFAULT_${name} "${reply_hip_architectures}" CACHE INTERNAL "")
            endif()
            if(
                "${${name}}" STREQUAL "native"
                OR (name IN_LIST users AND reply_hip_defines_early AND reply_hip_outranks_cache)
            )
                set(${name} "${reply_hip_architectures}" PARENT_SCOPE)
            endif()
        endforeach()
        unset(GPU_BUILD_TARGETS CACHE) # hip-config.cmake's copy, which would outlive a change
        if(reply_hip_is_for_torch)
            set(ENV{PYTORCH_ROCM_ARCH} "${reply_hip_architectures}")
        endif()
        string(REPLACE ";" "," offered "${reply_hip_architectures}")
        set_property(GLOBAL APPEND PROPERTY _ArchResolve_HIP_LISTS "${offered}")
    endif()
endmacro()

function(_archresolve_describe_default_hip_lists)
    get_property(lists GLOBAL PROPERTY _ArchResolve_HIP_LISTS)
    get_property(help CACHE CMAKE_HIP_ARCHITECTURES PROPERTY HELPSTRING)
    _archresolve_users_hip_variables(users)
    if(
        help MATCHES "^(HIP architectures|Chosen by archresolve)$"
        AND NOT "CMAKE_HIP_ARCHITECTURES" IN_LIST users
    )
        string(REPLACE ";" "," cached "$CACHE{CMAKE_HIP_ARCHITECTURES}")
        list(APPEND lists "${cached}")
    endif()
    _archresolve_add_field(default_hip_lists "${lists}")
    set(query "${query}" PARENT_SCOPE)
endfunction()
