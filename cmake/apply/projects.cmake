# Known projects' own options. The resolver tells the user's values from defaults by the cache.

function(_archresolve_describe_options)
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
                "[cache]\nname=${name}\nvalue=${value}\nis_from_command_line=${is_given}\n"
            )
        endif()
    endforeach()
    string(APPEND query "${records}[]\n")
    if(NOT DEFINED CACHE{CMAKE_CACHEFILE_DIR}) # which is written with the cache
        _archresolve_add_field(is_new_folder TRUE)
    endif()
    _archresolve_add_field(option_record "${_ArchResolve_OPTION_RECORD}")
    _archresolve_add_field(options_set_earlier "${_ArchResolve_OPTIONS_SET}")
    foreach(
        field
        IN
        ITEMS has_our_cpu_option has_our_gpu_option has_users_cpu_option has_users_gpu_option
    )
        get_property(value GLOBAL PROPERTY _ArchResolve_${field})
        _archresolve_add_field(${field} "${value}")
    endforeach()
    set(query "${query}" PARENT_SCOPE)
endfunction()

# `project` is the prefix of its record in the caller's reply.
function(_archresolve_set_project_options project)
    foreach(name IN LISTS ${project}_withdrawn)
        unset(${name} CACHE)
    endforeach()
    set(uses_cuda TRUE)
    if(NOT ${project}_cuda_switch STREQUAL "")
        string(TOUPPER "${${${project}_cuda_switch}}" value)
        string(REGEX MATCH "^(1|ON|YES|TRUE|Y|CUDA)$" uses_cuda "${value}")
    endif()
    if(uses_cuda AND ${project}_gpu_is_users)
        set_property(GLOBAL PROPERTY _ArchResolve_has_users_gpu_option TRUE)
        # Some projects ignore their option wherever CMake's list is defined.
        _archresolve_owner_of_cached_list(owner)
        if(owner STREQUAL "DEFAULT" AND NOT CMAKE_CUDA_COMPILER_LOADED)
            unset(CMAKE_CUDA_ARCHITECTURES CACHE)
        endif()
    elseif(uses_cuda)
        _archresolve_set_options(${project}_gpu were_set)
        set_property(GLOBAL PROPERTY _ArchResolve_has_our_gpu_option ${were_set})
    endif()
    if(${project}_cpu_is_users)
        set_property(GLOBAL PROPERTY _ArchResolve_has_users_cpu_option TRUE)
    elseif(${project}_cpu_options)
        _archresolve_set_options(${project}_cpu were_set)
        set_property(GLOBAL PROPERTY _ArchResolve_has_our_cpu_option ${were_set})
    endif()
endfunction()

# In the cache, since under older policies a project's option() or set(CACHE) drops a variable.
function(_archresolve_set_options part out)
    set(${out} FALSE PARENT_SCOPE)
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
    set(${out} TRUE PARENT_SCOPE)
endfunction()
