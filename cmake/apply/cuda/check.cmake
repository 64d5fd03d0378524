# A compile check fails on an architecture that the toolkit rejects, whatever it was asking about.
# One whose architectures are all too new may be asking about just that, and is left to fail.

function(_archresolve_drop_rejected_architectures)
    string(REPLACE "," ";" accepted "${_ArchResolve_CUDA_ACCEPTED}")
    list(GET accepted 0 oldest)
    set(kept "")
    set(has_old FALSE)
    foreach(architecture IN LISTS CMAKE_CUDA_ARCHITECTURES)
        if(NOT architecture MATCHES "^(([0-9]+)[af]?)")
            return()
        endif()
        list(FIND accepted "${CMAKE_MATCH_1}" place)
        if(place GREATER_EQUAL 0)
            list(APPEND kept ${architecture})
        elseif(CMAKE_MATCH_2 LESS oldest)
            set(has_old TRUE)
        endif()
    endforeach()
    if(kept)
        set(CMAKE_CUDA_ARCHITECTURES "${kept}" PARENT_SCOPE)
    elseif(has_old)
        set(CMAKE_CUDA_ARCHITECTURES ${oldest} PARENT_SCOPE)
    endif()
endfunction()

function(_archresolve_drop_rejected_flags)
    _archresolve_without_old_architectures(
        "${CMAKE_CUDA_FLAGS}"
        "${_ArchResolve_CUDA_ACCEPTED}"
        flags
    )
    set(CMAKE_CUDA_FLAGS "${flags}" PARENT_SCOPE)
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/old_flags.cmake")
_archresolve_drop_rejected_architectures()
cmake_language(DEFER CALL _archresolve_drop_rejected_flags)
