# Telling whose the value of CMAKE_CUDA_ARCHITECTURES is. By value alone, the default that CMake
# seeds looks like a choice, but a -D replaces the cache entry's help string.

# Sets `out` to the cached value if a person gave it, and otherwise to nothing.
function(_archresolve_cached_choice out)
    _archresolve_settle_shown_list()
    set(value "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
    get_property(help CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING)
    if(help STREQUAL "Chosen by archresolve")
        # ccmake and editors change a value and keep its help.
        if(value STREQUAL "${_ArchResolve_CACHED}")
            set(value "")
        endif()
    elseif(help STREQUAL "CUDA architectures")
        if(value MATCHES "^(20|30|52|75)$")
            set(value "")
        elseif(value STREQUAL "$ENV{CUDAARCHS}" OR value STREQUAL "${_ArchResolve_CUDAARCHS}")
            _archresolve_cache_list("${value}") # a copy of CUDAARCHS, which speaks for itself
            set(value "")
        endif()
    endif()
    set(${out} "${value}" PARENT_SCOPE)
endfunction()

function(_archresolve_cache_list value)
    set(CMAKE_CUDA_ARCHITECTURES "${value}" CACHE STRING "Chosen by archresolve" FORCE)
    set(_ArchResolve_CACHED "${value}" CACHE INTERNAL "")
endfunction()

# --cmake-args shows its list as a -D, which overwrites any that the person gave before it.
function(_archresolve_settle_shown_list)
    set(value "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
    if(DEFINED _ArchResolve_SHOWN AND value STREQUAL "${_ArchResolve_SHOWN}")
        if(NOT "${_ArchResolve_OVERWRITTEN}" STREQUAL "")
            set(CMAKE_CUDA_ARCHITECTURES "${_ArchResolve_OVERWRITTEN}" CACHE STRING "" FORCE)
        else()
            _archresolve_cache_list("${value}")
        endif()
    endif()
    unset(_ArchResolve_SHOWN CACHE)
    unset(_ArchResolve_OVERWRITTEN CACHE)
endfunction()

# Tells the person's own values. CUDAARCHS is remembered, as CMake would, and then taken out of the
# environment, where CMake would prefer it to the answer.
function(_archresolve_tell_architectures chosen)
    if(NOT "$ENV{CUDAARCHS}" STREQUAL "$ENV{_ARCHRESOLVE_CUDAARCHS}" AND DEFINED ENV{CUDAARCHS})
        set(_ArchResolve_CUDAARCHS "$ENV{CUDAARCHS}" CACHE INTERNAL "")
    endif()
    unset(ENV{CUDAARCHS})
    _archresolve_tell(architectures "${chosen}")
    _archresolve_tell(cudaarchs "${_ArchResolve_CUDAARCHS}")
    set(question "${question}" PARENT_SCOPE)
endfunction()

# Every list that archresolve has given out in this configure is known again by its value.
function(_archresolve_mark_list value)
    string(REPLACE ";" "," word "${value}")
    set_property(GLOBAL APPEND PROPERTY _ArchResolve_LISTS "${word}")
endfunction()

function(_archresolve_is_marked value out)
    string(REPLACE ";" "," word "${value}")
    get_property(lists GLOBAL PROPERTY _ArchResolve_LISTS)
    if(word IN_LIST lists)
        set(${out} TRUE PARENT_SCOPE)
    else()
        set(${out} FALSE PARENT_SCOPE)
    endif()
endfunction()
