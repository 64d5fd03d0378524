# The cache entries of release 0.1, under the names that lists.cmake has for them.

function(_archresolve_rename_entry old new)
    if(DEFINED CACHE{${old}})
        set(${new} "$CACHE{${old}}" CACHE INTERNAL "")
        unset(${old} CACHE)
    endif()
endfunction()

function(_archresolve_upgrade_cache)
    _archresolve_rename_entry(_ArchResolve_CACHED _ArchResolve_OURS_CMAKE_CUDA_ARCHITECTURES)
    _archresolve_rename_entry(_ArchResolve_PERSONS _ArchResolve_USERS_CMAKE_CUDA_ARCHITECTURES)
    # These hold the last value that was not the user's, or nothing.
    foreach(variable IN ITEMS CMAKE_HIP_ARCHITECTURES GPU_TARGETS AMDGPU_TARGETS)
        get_property(help CACHE ${variable} PROPERTY HELPSTRING)
        if(help STREQUAL "Chosen by archresolve")
            _archresolve_rename_entry(
                _ArchResolve_DEFAULT_${variable}
                _ArchResolve_OURS_${variable}
            )
        else()
            _archresolve_rename_entry(
                _ArchResolve_DEFAULT_${variable}
                _ArchResolve_LAST_${variable}
            )
        endif()
    endforeach()
endfunction()

_archresolve_upgrade_cache()
