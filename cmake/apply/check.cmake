# Included by each try_compile(), so that a project's checks see the flags that it will be built with.

if(_ArchResolve_CUDA_ACCEPTED)
    include("${CMAKE_CURRENT_LIST_DIR}/cuda/check.cmake")
endif()
if(NOT _ArchResolve_REPLACES_NATIVE)
    return()
endif()

function(_archresolve_replace_native text out)
    string(
        REGEX REPLACE "(^|[ ;])-m(arch|cpu)=native[+a-z0-9]*"
        "\\1${_ArchResolve_NATIVE}"
        text
        "${text}"
    )
    set(${out} "${text}" PARENT_SCOPE)
endfunction()

function(add_definitions)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "") # keeps a ; within an argument
    _archresolve_replace_native("${arg_UNPARSED_ARGUMENTS}" flags)
    _add_definitions(${flags})
endfunction()

function(_archresolve_replace_in_variables)
    get_cmake_property(names VARIABLES)
    list(FILTER names INCLUDE REGEX "^CMAKE_(C|CXX)_FLAGS(_[A-Z]+)?$")
    foreach(name IN LISTS names)
        _archresolve_replace_native("${${name}}" flags)
        set(${name} "${flags}" PARENT_SCOPE)
    endforeach()
endfunction()

cmake_language(DEFER CALL _archresolve_replace_in_variables)
