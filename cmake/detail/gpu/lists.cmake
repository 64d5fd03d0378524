# Telling whose a cached list of architectures is. By value alone CMake's default, a project's and a
# user's look alike, but each leaves its own help string. These entries remember the rest:
#
#   _ArchResolve_OURS_<variable>    the value that we cached
#   _ArchResolve_USERS_<variable>   the one that the user gave
#   _ArchResolve_LAST_<variable>    CMake's or the project's, as the last configure left it
#   _ArchResolve_PROJECTS_<variable>  one that looks like CMake's, but was there before it

# Sets `out` to DEFAULT (ours, CMake's or none), USER or PROJECT.
function(_archresolve_owner_of_cached_list language variable out)
    _archresolve_gpu_traits(${language})
    set(value "$CACHE{${variable}}")
    get_property(help CACHE ${variable} PROPERTY HELPSTRING)
    get_property(type CACHE ${variable} PROPERTY TYPE)
    set(owner PROJECT)
    if(value STREQUAL "")
        set(owner DEFAULT)
    elseif(help STREQUAL "Chosen by archresolve")
        set(owner USER) # ccmake and editors change a value and keep its help
        if(value STREQUAL "${_ArchResolve_OURS_${variable}}")
            set(owner DEFAULT)
        endif()
    elseif(value STREQUAL "${_ArchResolve_USERS_${variable}}")
        set(owner USER)
    elseif(help STREQUAL "${language} architectures" AND value MATCHES "${cmakes_default}")
        # A project may use the same words. CMake caches its own only as it finds the compiler.
        file(GLOB found "${CMAKE_BINARY_DIR}/CMakeFiles/*/CMake${language}Compiler.cmake")
        if(NOT found)
            set(_ArchResolve_PROJECTS_${variable} "${value}" CACHE INTERNAL "")
        elseif(NOT value STREQUAL "${_ArchResolve_PROJECTS_${variable}}")
            set(owner DEFAULT)
        endif()
    elseif(
        help STREQUAL "${language} architectures"
        AND "|$ENV{${environment_variable}}|" STREQUAL "|${value}|"
    )
        _archresolve_cache_list(${variable} "${value}") # a copy of what speaks for itself
        set(owner DEFAULT)
    elseif(
        type STREQUAL "UNINITIALIZED"
        OR help MATCHES "^(No help, |Default GPU architectures for)"
    )
        set(owner USER) # a -D or a preset; recent CMakes give those a help of their own
    endif()
    # A project's set(CACHE) takes over the help of a -D, so the value is remembered.
    if(owner STREQUAL "USER")
        _archresolve_remember_as_users(${variable})
    endif()
    set(${out} ${owner} PARENT_SCOPE)
endfunction()

function(_archresolve_remember_as_users variable)
    set(_ArchResolve_USERS_${variable} "$CACHE{${variable}}" CACHE INTERNAL "")
endfunction()

function(_archresolve_cache_list variable value)
    set(${variable} "${value}" CACHE STRING "Chosen by archresolve" FORCE)
    set(_ArchResolve_OURS_${variable} "${value}" CACHE INTERNAL "")
endfunction()

function(_archresolve_cache_users_list variable value)
    set(${variable} "${value}" CACHE STRING "The architectures to build" FORCE)
    _archresolve_remember_as_users(${variable})
endfunction()

function(_archresolve_withdraw_list variable)
    get_property(help CACHE ${variable} PROPERTY HELPSTRING)
    if(
        help STREQUAL "Chosen by archresolve"
        AND "$CACHE{${variable}}" STREQUAL "${_ArchResolve_OURS_${variable}}"
    )
        unset(${variable} CACHE)
    endif()
endfunction()

# At the first look of a configure, before most projects have put their defaults in the cache.
function(_archresolve_notice_edits_once language)
    get_property(has_looked GLOBAL PROPERTY _ArchResolve_LOOKED_AT_${language})
    if(has_looked)
        return()
    endif()
    set_property(GLOBAL PROPERTY _ArchResolve_LOOKED_AT_${language} TRUE)
    _archresolve_gpu_traits(${language})
    _archresolve_notice_edit(${list_variable} FALSE)
    foreach(variable IN LISTS other_list_variables)
        _archresolve_notice_edit(${variable} TRUE) # as from a toolchain file
    endforeach()
endfunction()

# A value is the user's if it has changed since the last configure. So is one of which there is no
# record, if `unrecorded` is true.
function(_archresolve_notice_edit variable unrecorded)
    set(value "$CACHE{${variable}}")
    if(value STREQUAL "")
        unset(_ArchResolve_USERS_${variable} CACHE)
    elseif(
        value STREQUAL "${_ArchResolve_OURS_${variable}}"
        OR value STREQUAL "${_ArchResolve_LAST_${variable}}"
    )
        return()
    elseif(unrecorded OR DEFINED CACHE{_ArchResolve_LAST_${variable}})
        _archresolve_remember_as_users(${variable})
    endif()
endfunction()

# At the end of a configure.
function(_archresolve_remember_last_lists language)
    _archresolve_gpu_traits(${language})
    foreach(variable IN LISTS list_variable other_list_variables)
        _archresolve_owner_of_cached_list(${language} ${variable} owner)
        set(value "$CACHE{${variable}}")
        unset(_ArchResolve_LAST_${variable} CACHE)
        if(
            value
            AND NOT owner STREQUAL "USER"
            AND NOT value STREQUAL "${_ArchResolve_OURS_${variable}}"
        )
            set(_ArchResolve_LAST_${variable} "${value}" CACHE INTERNAL "")
        endif()
    endforeach()
endfunction()

# Adds the user's lists to `query`, as settings.
function(_archresolve_describe_users_lists language)
    _archresolve_gpu_traits(${language})
    _archresolve_notice_edits_once(${language})
    if(is_for_other_maker)
        return()
    endif()
    foreach(variable IN LISTS list_variable other_list_variables)
        _archresolve_owner_of_cached_list(${language} ${variable} owner)
        if(owner STREQUAL "USER")
            set_property(GLOBAL PROPERTY _ArchResolve_USERS_${variable} "$CACHE{${variable}}")
        endif()
        get_property(users GLOBAL PROPERTY _ArchResolve_USERS_${variable})
        if("${users}" STREQUAL "")
            continue()
        endif()
        if(variable STREQUAL list_variable AND NOT owner STREQUAL "USER")
            _archresolve_cache_users_list(${variable} "${users}") # the project has used FORCE
        endif()
        if(variable STREQUAL list_variable OR users MATCHES "${other_list_words}")
            _archresolve_add_setting(${vendor} BUILD_VARIABLE ${variable} "${users}")
            break()
        endif()
    endforeach()
    if(environment_variable)
        _archresolve_describe_environments_list(${vendor} ${environment_variable})
    endif()
    set(query "${query}" PARENT_SCOPE)
endfunction()

# It is remembered, as CMake would, unless `run` or `--print env` has exported it.
function(_archresolve_describe_environments_list vendor name)
    if("$ENV{${name}}" STREQUAL "$ENV{_ARCHRESOLVE_${name}}")
        unset(ENV{${name}})
    elseif(DEFINED ENV{${name}})
        set(_ArchResolve_${name} "$ENV{${name}}" CACHE INTERNAL "")
    endif()
    _archresolve_add_setting(${vendor} BUILD_ENVIRONMENT ${name} "${_ArchResolve_${name}}")
    set(query "${query}" PARENT_SCOPE)
endfunction()

# Every list that archresolve has given out in this configure is known again by its value.
function(_archresolve_mark_list language value)
    string(REPLACE ";" "," word "${value}")
    set_property(GLOBAL APPEND PROPERTY _ArchResolve_${language}_LISTS "${word}")
    _archresolve_gpu_traits(${language})
    if(environment_variable)
        unset(ENV{${environment_variable}}) # CMake would prefer it
    endif()
endfunction()

function(_archresolve_is_marked language value out)
    string(REPLACE ";" "," word "${value}")
    get_property(lists GLOBAL PROPERTY _ArchResolve_${language}_LISTS)
    if(word IN_LIST lists)
        set(${out} TRUE PARENT_SCOPE)
    else()
        set(${out} FALSE PARENT_SCOPE)
    endif()
endfunction()
