# The -C file that follows the list that --cmake-args shows. That -D is ours and not a choice, and
# it has overwritten any that the user gave before it.
if(NOT "${_ArchResolve_OVERWRITTEN}" STREQUAL "")
    _archresolve_cache_users_list("${_ArchResolve_OVERWRITTEN}")
elseif(COMMAND _archresolve_cache_list)
    _archresolve_cache_list("$CACHE{CMAKE_CUDA_ARCHITECTURES}")
endif()
