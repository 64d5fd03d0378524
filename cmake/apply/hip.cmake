# Giving an unedited project its gfx targets: at the first project(), as HIP is enabled, and as the
# hip package is read. Other projects have a GPU_TARGETS too, so that waits until HIP is in use.

# What the last configure cached would hide the project's own default.
function(_archresolve_withdraw_hip_lists)
    foreach(name IN ITEMS CMAKE_HIP_ARCHITECTURES GPU_TARGETS)
        get_property(help CACHE ${name} PROPERTY HELPSTRING)
        if(
            help STREQUAL "Chosen by archresolve"
            AND "$CACHE{${name}}" STREQUAL "${_ArchResolve_DEFAULT_${name}}"
        )
            unset(${name} CACHE)
        endif()
    endforeach()
    if(_ArchResolve_GAVE_HIP_PACKAGE)
        unset(GPU_BUILD_TARGETS CACHE)
        unset(_ArchResolve_GAVE_HIP_PACKAGE CACHE)
    endif()
endfunction()

function(_archresolve_cache_hip_list name list)
    set(${name} "${list}" CACHE STRING "Chosen by archresolve" FORCE)
    set(_ArchResolve_DEFAULT_${name} "${list}" CACHE INTERNAL "")
endfunction()

# It is not where the project has called archresolve_hip(), or compiles HIP for another maker.
function(_archresolve_is_hip_left_to_us out)
    get_property(has_call GLOBAL PROPERTY _ArchResolve_HIP_GOAL SET)
    _archresolve_is_hip_for_amd(is_for_amd)
    if(is_for_amd AND NOT has_call)
        set(${out} TRUE PARENT_SCOPE)
    else()
        set(${out} FALSE PARENT_SCOPE)
    endif()
endfunction()

function(_archresolve_before_hip variable access value file)
    get_property(done GLOBAL PROPERTY _ArchResolve_ENABLING_HIP)
    if(done OR NOT file MATCHES "/CMake(Determine)?HIPCompiler\\.cmake$")
        return()
    endif()
    set_property(GLOBAL PROPERTY _ArchResolve_ENABLING_HIP TRUE)
    _archresolve_is_hip_left_to_us(is_left_to_us)
    if(NOT is_left_to_us)
        return()
    endif()
    set(query "")
    _archresolve_add_field(uses_hip TRUE)
    _archresolve_run_resolver(hip)
    _archresolve_report()
    _archresolve_announce_hip_compiler()
    _archresolve_offer_hip_list()
    _archresolve_replace_hip_list(GPU_TARGETS)
    # Our list has been withdrawn, and CMake gives its default only to a new folder.
    if(NOT file MATCHES "Determine" AND NOT DEFINED CMAKE_HIP_ARCHITECTURES)
        if(reply_hip_found)
            _archresolve_cache_hip_list(CMAKE_HIP_ARCHITECTURES "${reply_hip_architectures}")
        else()
            _archresolve_cache_hip_list(CMAKE_HIP_ARCHITECTURES OFF)
        endif()
    endif()
    # CMake tests the compiler with these, and with no GPU that fails. The targets get our list.
    if(reply_hip_found AND CMAKE_HIP_FLAGS MATCHES "--offload-arch=native")
        string(REPLACE "--offload-arch=native" "" flags "${CMAKE_HIP_FLAGS}")
        set(CMAKE_HIP_FLAGS "${flags} " PARENT_SCOPE)
    endif()
endfunction()

# hip-config.cmake is about to put GPU_TARGETS into hip::device, where it cannot be changed later.
function(_archresolve_before_hip_package variable access value file)
    if(NOT access STREQUAL "MODIFIED_ACCESS" OR NOT file MATCHES "/hip-config\\.cmake$")
        return()
    endif()
    _archresolve_is_hip_left_to_us(is_left_to_us)
    if(NOT is_left_to_us)
        return()
    endif()
    set(own "${GPU_TARGETS}")
    if(own STREQUAL "")
        set(own "${AMDGPU_TARGETS}")
    endif()
    # Each ROCm library finds the package again.
    get_property(is_known GLOBAL PROPERTY "_ArchResolve_HIP_PACKAGE_${own}" SET)
    get_property(new GLOBAL PROPERTY "_ArchResolve_HIP_PACKAGE_${own}")
    if(NOT is_known)
        set(query "")
        _archresolve_add_field(hip_package_list "${own}")
        _archresolve_run_resolver(hip-package)
        _archresolve_report()
        set(new "${reply_hip_architectures}")
        set_property(GLOBAL PROPERTY "_ArchResolve_HIP_PACKAGE_${own}" "${new}")
    endif()
    if("${new}" STREQUAL "")
        return()
    endif()
    set_property(GLOBAL PROPERTY "_ArchResolve_HIP_PACKAGE_${new}" "${new}")
    string(REPLACE ";" "," given "${new}")
    set_property(GLOBAL APPEND PROPERTY _ArchResolve_HIP_PACKAGE_LISTS "${given}")
    if(NOT DEFINED CACHE{GPU_TARGETS}) # or the package's set(CACHE) would drop the variable
        _archresolve_cache_hip_list(GPU_TARGETS "${new}")
    endif()
    set(GPU_TARGETS "${new}" PARENT_SCOPE)
    unset(GPU_BUILD_TARGETS CACHE) # the package's copy, which would outlive a change
    set(_ArchResolve_GAVE_HIP_PACKAGE TRUE CACHE INTERNAL "")
endfunction()

# At each project(), for the calling function's parent scope. A value that is there already stays.
macro(_archresolve_set_hip_option)
    get_property(reply GLOBAL PROPERTY _ArchResolve_FIRST_REPLY)
    cmake_language(EVAL CODE "${reply}")
    foreach(option IN LISTS reply_hip_options)
        set(name "${${option}_name}")
        if(PROJECT_NAME STREQUAL ${option}_project AND ${${option}_switch} AND NOT DEFINED ${name})
            set(${name} "${reply_hip_architectures}" PARENT_SCOPE)
            _archresolve_status("${PROJECT_NAME} gets ${name}=${reply_hip_architectures}")
        endif()
    endforeach()
endmacro()

# Hides `native`, or a list of the user's that a setting outranks, in the caller's parent scope.
macro(_archresolve_replace_hip_list name)
    _archresolve_users_hip_variables(users)
    if(
        (reply_hip_found AND "${${name}}" STREQUAL "native")
        OR ("${name}" IN_LIST users AND reply_hip_defines_early AND reply_hip_outranks_cache)
    )
        set(${name} "${reply_hip_architectures}" PARENT_SCOPE)
    endif()
endmacro()

# Puts our list in the cache, and in the calling function's parent scope if that hides it.
macro(_archresolve_offer_hip_list)
    _archresolve_is_hip_for_amd(is_for_amd)
    if(reply_hip_found AND is_for_amd)
        _archresolve_users_hip_variables(users)
        if(
            reply_hip_defines_early
            AND NOT "CMAKE_HIP_ARCHITECTURES" IN_LIST users
            AND "$CACHE{CMAKE_HIP_ARCHITECTURES}" MATCHES "^(gfx[^;]*(;|$))*$"
        )
            _archresolve_cache_hip_list(CMAKE_HIP_ARCHITECTURES "${reply_hip_architectures}")
        endif()
        _archresolve_replace_hip_list(CMAKE_HIP_ARCHITECTURES)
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
    get_property(lists GLOBAL PROPERTY _ArchResolve_HIP_PACKAGE_LISTS)
    _archresolve_add_field(given_hip_lists "${lists}")
    set(query "${query}" PARENT_SCOPE)
endfunction()
