# The -C file that follows the list that --cmake-args shows. That -D is ours and not a choice, and
# it has overwritten any that the user gave before it.
if(NOT "${_ArchResolve_OVERWRITTEN}" STREQUAL "")
    _archresolve_cache_users_list(CMAKE_CUDA_ARCHITECTURES "${_ArchResolve_OVERWRITTEN}")
elseif(_ArchResolve_ONLY_DISPLAYED)
    unset(CMAKE_CUDA_ARCHITECTURES CACHE)
elseif(COMMAND _archresolve_cache_list)
    # Projects compare the words of the list, or do sums with them.
    string(REGEX REPLACE "-real|-virtual" "" _ArchResolve_list "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
    _archresolve_cache_list(CMAKE_CUDA_ARCHITECTURES "${_ArchResolve_list}")
endif()
unset(_ArchResolve_ONLY_DISPLAYED CACHE)
