# Telling whose the value of CMAKE_CUDA_ARCHITECTURES is. By value alone CMake's default, a
# project's and a user's look alike, but each leaves its own help string on the cache entry.

# Sets `out` to DEFAULT, USER or PROJECT.
function(_archresolve_owner_of_cached_list out)
    set(value "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
    get_property(help CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING)
    get_property(type CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY TYPE)
    set(owner USER)
    if(value STREQUAL "")
        set(owner DEFAULT)
    elseif(help STREQUAL "Chosen by archresolve")
        # ccmake and editors change a value and keep its help.
        if(value STREQUAL "${_ArchResolve_CACHED}")
            set(owner DEFAULT)
        endif()
    elseif(help STREQUAL "CUDA architectures" AND value MATCHES "^(20|30|52|75)$")
        set(owner DEFAULT)
    elseif(help STREQUAL "CUDA architectures" AND "|$ENV{CUDAARCHS}|" STREQUAL "|${value}|")
        _archresolve_cache_list("${value}") # a copy of CUDAARCHS, which speaks for itself
        set(owner DEFAULT)
    elseif(
        type STREQUAL "UNINITIALIZED"
        OR help MATCHES "^(No help, |Default GPU architectures for)"
    )
        set(owner USER) # a -D or a preset; recent CMakes give those a help of their own
    elseif(NOT value STREQUAL "${_ArchResolve_PERSONS}")
        set(owner PROJECT)
    endif()
    # A project's set(CACHE) takes over the help of a -D, so the value is remembered.
    if(owner STREQUAL "USER")
        set(_ArchResolve_PERSONS "${value}" CACHE INTERNAL "")
    endif()
    set(${out} ${owner} PARENT_SCOPE)
endfunction()

function(_archresolve_cache_list value)
    set(CMAKE_CUDA_ARCHITECTURES "${value}" CACHE STRING "Chosen by archresolve" FORCE)
    set(_ArchResolve_CACHED "${value}" CACHE INTERNAL "")
endfunction()

function(_archresolve_cache_users_list value)
    set(CMAKE_CUDA_ARCHITECTURES "${value}" CACHE STRING "CUDA architectures to build" FORCE)
    set(_ArchResolve_PERSONS "${value}" CACHE INTERNAL "")
endfunction()

function(_archresolve_describe_users_list)
    _archresolve_owner_of_cached_list(owner)
    if(owner STREQUAL "USER")
        set_property(GLOBAL PROPERTY _ArchResolve_USERS_LIST "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
    endif()
    get_property(users GLOBAL PROPERTY _ArchResolve_USERS_LIST)
    if(NOT "${users}" STREQUAL "" AND NOT owner STREQUAL "USER")
        _archresolve_cache_users_list("${users}") # the project overwrote it with FORCE
    endif()
    _archresolve_add_field(users_architectures "${users}")

    # CUDAARCHS is remembered, as CMake would. A caller that has a list unsets it, or it would win.
    if("$ENV{CUDAARCHS}" STREQUAL "$ENV{_ARCHRESOLVE_CUDAARCHS}")
        unset(ENV{CUDAARCHS})
    elseif(DEFINED ENV{CUDAARCHS})
        set(_ArchResolve_CUDAARCHS "$ENV{CUDAARCHS}" CACHE INTERNAL "")
    endif()
    _archresolve_add_field(cudaarchs "${_ArchResolve_CUDAARCHS}")
    set(query "${query}" PARENT_SCOPE)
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
