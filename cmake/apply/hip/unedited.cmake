# What HIP adds for an unedited project; ../lists.cmake describes each name. Other projects have a
# GPU_TARGETS too, so that is set only once HIP is in use.

function(_archresolve_hip_at_start)
    # What the last configure cached would hide the project's own default.
    _archresolve_withdraw_list(CMAKE_HIP_ARCHITECTURES)
    _archresolve_withdraw_list(GPU_TARGETS)
    if(_ArchResolve_GAVE_HIP_PACKAGE)
        unset(GPU_BUILD_TARGETS CACHE)
        unset(_ArchResolve_GAVE_HIP_PACKAGE CACHE)
    endif()
    variable_watch(PACKAGE_PREFIX_DIR _archresolve_before_hip_package) # a package sets it first
endfunction()

macro(_archresolve_hip_at_first_project offer)
    if(NOT ${offer}_for_torch STREQUAL "")
        set(ENV{PYTORCH_ROCM_ARCH} "${${offer}_for_torch}")
        set_property(GLOBAL PROPERTY _ArchResolve_HIP_FOR_TORCH "${${offer}_for_torch}")
    endif()
endmacro()

macro(_archresolve_hip_before_enabling offer)
    if(GPU_TARGETS MATCHES "${other_list_words}")
        _archresolve_uncover_offer(HIP GPU_TARGETS "${${offer}_shown}")
    endif()
    # Our list has been withdrawn, and CMake gives its default only to a new folder.
    if(${offer}_shown AND NOT is_first_time AND NOT DEFINED CMAKE_HIP_ARCHITECTURES)
        _archresolve_cache_list(CMAKE_HIP_ARCHITECTURES "${${offer}_shown}")
    endif()
    # CMake tests the compiler with these, and with no GPU that fails. The targets get our list.
    if(${offer}_shown AND CMAKE_HIP_FLAGS MATCHES "--offload-arch=native")
        string(REPLACE "--offload-arch=native" "" flags "${CMAKE_HIP_FLAGS}")
        set(CMAKE_HIP_FLAGS "${flags} " PARENT_SCOPE)
    endif()
endmacro()

# hip-config.cmake is about to put GPU_TARGETS into hip::device, where it cannot be changed later.
function(_archresolve_before_hip_package variable access value file)
    if(NOT access STREQUAL "MODIFIED_ACCESS" OR NOT file MATCHES "/hip-config\\.cmake$")
        return()
    endif()
    _archresolve_is_left_to_us(HIP is_left_to_us)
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
        _archresolve_add_field(listed "${own}")
        _archresolve_describe_users_lists(HIP)
        _archresolve_run_resolver(hip_package)
        _archresolve_report()
        set(new "${reply_architectures}")
        set_property(GLOBAL PROPERTY "_ArchResolve_HIP_PACKAGE_${own}" "${new}")
    endif()
    if("${new}" STREQUAL "")
        return()
    endif()
    set_property(GLOBAL PROPERTY "_ArchResolve_HIP_PACKAGE_${new}" "${new}")
    if(NOT DEFINED CACHE{GPU_TARGETS}) # or the package's set(CACHE) would drop the variable
        _archresolve_cache_list(GPU_TARGETS "${new}")
    endif()
    set(GPU_TARGETS "${new}" PARENT_SCOPE)
    unset(GPU_BUILD_TARGETS CACHE) # the package's copy, which would outlive a change
    set(_ArchResolve_GAVE_HIP_PACKAGE TRUE CACHE INTERNAL "")
endfunction()
