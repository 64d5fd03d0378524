# Replacing `native` as the project sets it, so that its own checks see what it will be built with.

function(_archresolve_watch)
    variable_watch(CMAKE_CUDA_COMPILER _archresolve_before_cuda)
    variable_watch(CMAKE_CUDA_COMPILER_WORKS _archresolve_after_cuda)
    variable_watch(CMAKE_CUDA_ARCHITECTURES _archresolve_on_list)
    variable_watch(CMAKE_REQUIRED_FLAGS _archresolve_on_flags)
    variable_watch(CMAKE_REQUIRED_DEFINITIONS _archresolve_on_flags)
    foreach(
        config
        IN
        ITEMS "" _RELEASE _RELWITHDEBINFO _MINSIZEREL _DEBUG
    )
        variable_watch(CMAKE_C_FLAGS${config} _archresolve_on_flags)
        variable_watch(CMAKE_CXX_FLAGS${config} _archresolve_on_flags)
    endforeach()
endfunction()

function(_archresolve_on_list variable access value)
    if(
        value STREQUAL "native"
        AND access STREQUAL "MODIFIED_ACCESS"
        AND NOT _ArchResolve_CUDA_DIRECTORY
    )
        get_property(offered GLOBAL PROPERTY _ArchResolve_OFFERED)
        if(offered)
            set(${variable} "${offered}" PARENT_SCOPE)
        endif()
    endif()
endfunction()

function(_archresolve_on_flags variable access value)
    if(access STREQUAL "MODIFIED_ACCESS" AND value MATCHES "=native")
        _archresolve_replace_native("${value}" flags)
        set(${variable} "${flags}" PARENT_SCOPE)
    endif()
endfunction()

# The last query is told what was put there, and takes it for `native` again.
function(_archresolve_replace_native text out)
    _archresolve_recall_early()
    set(native "(^|[ ;])-m(arch|cpu)=native[+a-z0-9]*")
    if(reply_replaces_native AND NOT _ArchResolve_CPU_DIRECTORY AND text MATCHES "${native}")
        string(REGEX REPLACE "${native}" "\\1${reply_native_replacement}" text "${text}")
        if(reply_native_replacement STREQUAL "")
            set(reply_native_replacement -march=native)
        endif()
        get_property(known GLOBAL PROPERTY _ArchResolve_NATIVE_REPLACEMENTS)
        if(NOT reply_native_replacement IN_LIST known)
            set_property(
                GLOBAL
                APPEND
                PROPERTY _ArchResolve_NATIVE_REPLACEMENTS "${reply_native_replacement}"
            )
        endif()
    endif()
    set(${out} "${text}" PARENT_SCOPE)
endfunction()

# For flags that are out of reach at the end. Their targets get ours then, from a record of them.
function(_archresolve_remove_native text out)
    _archresolve_recall_early()
    if(reply_replaces_native AND NOT _ArchResolve_CPU_DIRECTORY)
        string(
            REGEX REPLACE "(-Xcompiler[ =;])?-m(arch|cpu|tune)=native[+a-z0-9]*"
            ""
            text
            "${text}"
        )
    endif()
    set(${out} "${text}" PARENT_SCOPE)
endfunction()

# An imported target can be seen only from its own directory and those below.
function(_archresolve_end_of_directory)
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
if(NOT COMMAND _add_definitions)
    function(add_definitions)
        cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "") # keeps a ; within an argument
        set(flags "${arg_UNPARSED_ARGUMENTS}")
        set_property(DIRECTORY APPEND PROPERTY _ArchResolve_DEFINITIONS "${flags}")
        if(flags MATCHES "=native")
            _archresolve_remove_native("${flags}" flags)
        endif()
        __add_definitions(${flags})
    endfunction()

    function(_add_definitions)
        __add_definitions(${ARGV})
    endfunction()
endif()
