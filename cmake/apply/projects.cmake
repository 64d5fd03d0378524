# Known projects' own options. The resolver tells the user's values from defaults by the cache.

function(_archresolve_describe_options field)
    get_cmake_property(names CACHE_VARIABLES)
    set(records "")
    foreach(name IN LISTS names)
        get_property(type CACHE "${name}" PROPERTY TYPE)
        if(NOT type MATCHES "^(INTERNAL|STATIC)$" AND NOT name MATCHES "^CMAKE_")
            get_property(help CACHE "${name}" PROPERTY HELPSTRING)
            string(
                COMPARE EQUAL
                "${help}"
                "No help, variable specified on the command line."
                is_given
            )
            string(REGEX REPLACE "[\r\n]" " " value "$CACHE{${name}}")
            string(
                APPEND records
                "[${field}.cache]\nname=${name}\nvalue=${value}\nis_from_command_line=${is_given}\n"
            )
        endif()
    endforeach()
    string(APPEND query "${records}[]\n")
    if(NOT DEFINED CACHE{CMAKE_CACHEFILE_DIR}) # which is written with the cache
        _archresolve_add_field(${field}.is_new_folder TRUE)
    endif()
    get_property(ours GLOBAL PROPERTY _ArchResolve_OUR_OPTIONS)
    get_property(users GLOBAL PROPERTY _ArchResolve_USERS_OPTIONS)
    _archresolve_add_field(${field}.record "${_ArchResolve_OPTION_RECORD}")
    _archresolve_add_field(${field}.set_earlier "${_ArchResolve_OPTIONS_SET}")
    _archresolve_add_field(${field}.ours "${ours}")
    _archresolve_add_field(${field}.users "${users}")
    set(query "${query}" PARENT_SCOPE)
endfunction()

# `project` is the prefix of its record in the caller's reply.
function(_archresolve_set_project_options project)
    foreach(name IN LISTS ${project}_withdrawn)
        unset(${name} CACHE)
    endforeach()
    foreach(part IN LISTS ${project}_parts)
        set(switch ON)
        if(NOT ${part}_switch STREQUAL "")
            string(TOUPPER "${${${part}_switch}}" switch)
        endif()
        if(NOT switch MATCHES "^(1|ON|YES|TRUE|Y|CUDA)$")
            continue()
        elseif(${part}_is_users)
            set_property(GLOBAL APPEND PROPERTY _ArchResolve_USERS_OPTIONS ${${part}_hardware})
            _archresolve_make_way_for_option(${${part}_hardware})
        else()
            _archresolve_set_options(${part})
        endif()
    endforeach()
endfunction()

# Some projects ignore their option wherever CMake's list is defined.
function(_archresolve_make_way_for_option hardware)
    _archresolve_gpu_languages(languages)
    foreach(language IN LISTS languages)
        _archresolve_gpu_traits(${language})
        if(vendor STREQUAL hardware AND NOT CMAKE_${language}_COMPILER_LOADED)
            _archresolve_withdraw_list(${list_variable})
        endif()
    endforeach()
endfunction()

# In the cache, since under older policies a project's option() or set(CACHE) drops a variable.
function(_archresolve_set_options part)
    foreach(option IN LISTS ${part}_options)
        set(name ${${option}_name})
        if(NOT "${${name}}" STREQUAL "$CACHE{${name}}") # a parent project has set it, and wins
            return()
        endif()
    endforeach()
    set(names ${_ArchResolve_OPTIONS_SET})
    foreach(option IN LISTS ${part}_options)
        set(${${option}_name} "${${option}_value}" CACHE STRING "Chosen by archresolve" FORCE)
        list(APPEND names ${${option}_name})
    endforeach()
    list(REMOVE_DUPLICATES names)
    set(_ArchResolve_OPTIONS_SET "${names}" CACHE INTERNAL "")
    _archresolve_say("${${part}_messages}")
    set_property(GLOBAL APPEND PROPERTY _ArchResolve_OUR_OPTIONS ${${part}_hardware})
endfunction()
