# What has to be caught as the project does it, since it is out of reach at the end.

function(_archresolve_watch)
    _archresolve_gpu_languages(languages)
    foreach(language IN LISTS languages)
        variable_watch(CMAKE_${language}_COMPILER _archresolve_before_enabling)
        variable_watch(CMAKE_${language}_COMPILER_WORKS _archresolve_after_enabling)
        cmake_language(CALL _archresolve_${language}_at_start)
    endforeach()
endfunction()

# The targets that had it get our flags at the end, from a record of the flags as they were.
function(_archresolve_remove_native flags out)
    _archresolve_recall_early()
    if(
        reply_native_is_replaced
        AND NOT _ArchResolve_CPU_DIRECTORY
        AND NOT flags MATCHES "\"[^;]*=native"
    )
        set(native "(-Xcompiler[ =;])?-m(arch|cpu|tune)=native[+a-z0-9]*")
        string(REGEX REPLACE "(^|[ ;:])${native}" "\\1" flags "${flags}")
    endif()
    set(${out} "${flags}" PARENT_SCOPE)
endfunction()

function(_archresolve_end_of_directory)
    # What a parent adds later does not reach this directory.
    get_property(definitions DIRECTORY PROPERTY _ArchResolve_DEFINITIONS)
    set_property(DIRECTORY PROPERTY _ArchResolve_DEFINITIONS "${definitions}")

    # An imported target can be seen only from its own directory and those below.
    string(ASCII 30 eol)
    set(imported "")
    get_directory_property(parent PARENT_DIRECTORY)
    set(directory "${CMAKE_CURRENT_BINARY_DIR}")
    while(parent)
        get_directory_property(more DIRECTORY "${directory}" IMPORTED_TARGETS) # from CMake 3.21
        list(APPEND imported ${more})
        set(directory "${parent}")
        get_directory_property(parent DIRECTORY "${directory}" PARENT_DIRECTORY)
    endwhile()
    foreach(target IN LISTS imported)
        if(NOT TARGET ${target}) # made after this directory was added
            continue()
        endif()
        get_property(is_global TARGET ${target} PROPERTY IMPORTED_GLOBAL)
        get_property(is_described TARGET ${target} PROPERTY _ArchResolve_DESCRIBED)
        if(is_global OR is_described)
            continue()
        endif()
        set_property(TARGET ${target} PROPERTY _ArchResolve_DESCRIBED TRUE)
        _archresolve_describe_interface(${target} IMPORTED "" "")
        get_property(options TARGET ${target} PROPERTY INTERFACE_COMPILE_OPTIONS)
        if(options MATCHES "=native")
            _archresolve_remove_native("${options}" options)
            set_property(TARGET ${target} PROPERTY INTERFACE_COMPILE_OPTIONS "${options}")
        endif()
    endforeach()
endfunction()

# Flags given to add_definitions() cannot be read back, so the command is wrapped. Each redefinition
# moves a command to its name with one more underscore. Two put the built-in one out of reach of a
# project that wraps it as well.
if(NOT COMMAND _add_definitions AND NOT COMMAND _remove_definitions)
    define_property(
        DIRECTORY
        PROPERTY _ArchResolve_DEFINITIONS
        INHERITED
        BRIEF_DOCS "-"
        FULL_DOCS "-"
    )

    function(add_definitions)
        cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "") # keeps a ; within an argument
        set(flags "${arg_UNPARSED_ARGUMENTS}")
        if(flags MATCHES "(^|[ ;])-[^D]")
            get_property(earlier DIRECTORY PROPERTY _ArchResolve_DEFINITIONS)
            set_property(DIRECTORY PROPERTY _ArchResolve_DEFINITIONS "${earlier};${flags}")
        endif()
        if(flags MATCHES "=native")
            _archresolve_remove_native("${flags}" flags)
        endif()
        __add_definitions(${flags})
    endfunction()

    function(_add_definitions)
        __add_definitions(${ARGV})
    endfunction()

    function(remove_definitions)
        get_property(flags DIRECTORY PROPERTY _ArchResolve_DEFINITIONS)
        list(REMOVE_ITEM flags "" ${ARGV})
        set_property(DIRECTORY PROPERTY _ArchResolve_DEFINITIONS "${flags}")
        __remove_definitions(${ARGV})
    endfunction()

    function(_remove_definitions)
        __remove_definitions(${ARGV})
    endfunction()
endif()
