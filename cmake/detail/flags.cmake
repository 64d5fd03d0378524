# Compiler flags as text, whether in a flags variable or in a list of options.

# The flags as compile options for C, C++ and the host side of CUDA.
function(_archresolve_cpu_options flags out)
    set(options "")
    foreach(flag IN LISTS flags)
        list(
            APPEND options
            "$<$<OR:$<COMPILE_LANGUAGE:C,CXX>,$<COMPILE_LANG_AND_ID:CUDA,Clang>>:${flag}>"
            "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xcompiler=${flag}>"
        )
    endforeach()
    set(${out} "${options}" PARENT_SCOPE)
endfunction()

# Removes every flag that matches a pattern, with any -Xcompiler that would be left dangling.
function(_archresolve_remove_flags text patterns out)
    set(forwarder "(-Xcompiler|--compiler-options)[ =;]")
    set(end "([ ;>]|$)")
    foreach(flag IN LISTS patterns)
        string(
            REGEX REPLACE "${forwarder}(${flag}|\"${flag}\"|'${flag}')${end}"
            "\\3"
            text
            "${text}"
        )
        string(REGEX REPLACE ",${flag}|${flag},?" "" text "${text}")
    endforeach()
    set(${out} "${text}" PARENT_SCOPE)
endfunction()

# The flags in `text` that name a CPU, in order.
function(_archresolve_named_cpus text out)
    string(REGEX MATCHALL "(-march=|-mcpu=|[-/]arch:)[A-Za-z0-9_.+-]+" found "${text}")
    set(${out} "${found}" PARENT_SCOPE)
endfunction()

# The flags for C++, and for C where only those name a CPU, as the CACHE or this SCOPE has them.
function(_archresolve_compiler_flags place out)
    string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
    set(flags "")
    set(main CMAKE_CXX_FLAGS)
    if(CMAKE_C_COMPILER_LOADED AND NOT CMAKE_CXX_COMPILER_LOADED)
        set(main CMAKE_C_FLAGS)
    endif()
    foreach(variable IN ITEMS ${main} ${main}_${config} CMAKE_C_FLAGS)
        set(more "${${variable}}")
        if(place STREQUAL "CACHE")
            set(more "$CACHE{${variable}}")
        endif()
        _archresolve_named_cpus("${flags}" already)
        _archresolve_named_cpus("${more}" named)
        if((variable STREQUAL main AND flags STREQUAL "") OR (named AND NOT already))
            string(APPEND flags " ${more}")
        endif()
    endforeach()
    set(${out} "${flags}" PARENT_SCOPE)
endfunction()
