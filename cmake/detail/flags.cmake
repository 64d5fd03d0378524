# Compiler flags as text, whether in a flags variable or in a list of options.

# The answer's flags as compile options for those of C, CXX and the host side of CUDA that are in
# `languages`. The condition that is always true lets them be known again.
function(_archresolve_cpu_options languages out)
    # Where the flags are the user's own CXXFLAGS, their CFLAGS stand too.
    _archresolve_named_cpus("$CACHE{CMAKE_C_FLAGS}" named)
    if(reply_cpu_adopted AND named AND NOT named MATCHES "=native")
        list(REMOVE_ITEM languages C)
    endif()
    list(JOIN languages "," languages)
    set(wanted "$<BOOL:archresolve>,$<COMPILE_LANGUAGE:${languages}>")
    set(nvcc "$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>")
    set(options "")
    foreach(flag IN LISTS reply_cpu_flags)
        list(APPEND options "$<$<AND:${wanted}>:$<${nvcc}:-Xcompiler=>${flag}>")
    endforeach()
    set(${out} "${options}" PARENT_SCOPE)
endfunction()

function(_archresolve_without_cpu_options options out)
    list(FILTER options EXCLUDE REGEX "<BOOL:archresolve>|^$")
    set(${out} "${options}" PARENT_SCOPE)
endfunction()

function(_archresolve_has_cpu_options target out)
    get_property(options TARGET ${target} PROPERTY COMPILE_OPTIONS)
    string(REGEX MATCH "<BOOL:archresolve>" found "${options}")
    set(${out} "${found}" PARENT_SCOPE)
endfunction()

# Replaces every flag that matches a pattern.
function(_archresolve_replace_flags text patterns replacement out)
    foreach(flag IN LISTS patterns)
        string(REGEX REPLACE "${flag}([^A-Za-z0-9_.+-]|$)" "${replacement}\\1" text "${text}")
    endforeach()
    set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Removes them, with any -Xcompiler or comma that would be left dangling.
function(_archresolve_remove_flags text patterns out)
    _archresolve_replace_flags("${text}" "${patterns}" "%GONE%" text)
    set(alone "(-Xcompiler|--compiler-options)[ =;](%GONE%|\"%GONE%\"|'%GONE%')([ ;>]|$)")
    string(REGEX REPLACE "${alone}" "\\3" text "${text}")
    string(REGEX REPLACE ",%GONE%|%GONE%,?" "" text "${text}")
    set(${out} "${text}" PARENT_SCOPE)
endfunction()

# The flags in `text` that name a CPU, in order.
function(_archresolve_named_cpus text out)
    set(options "-march=|-mcpu=")
    if(MSVC)
        string(APPEND options "|[-/]arch:")
    endif()
    string(REGEX MATCHALL "(${options})[A-Za-z0-9_.+-]+" found "${text}")
    set(${out} "${found}" PARENT_SCOPE)
endfunction()

# The flags for C++, and for C where only those name a CPU, as the CACHE or this SCOPE has them.
function(_archresolve_compiler_flags place out)
    string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
    set(main CMAKE_CXX_FLAGS)
    if(CMAKE_C_COMPILER_LOADED AND NOT CMAKE_CXX_COMPILER_LOADED)
        set(main CMAKE_C_FLAGS)
    endif()
    if(place STREQUAL "CACHE")
        set(flags "$CACHE{${main}}")
        set(for_config "$CACHE{${main}_${config}}")
        set(for_c "$CACHE{CMAKE_C_FLAGS}")
    else()
        set(flags "${${main}}")
        set(for_config "${${main}_${config}}")
        set(for_c "${CMAKE_C_FLAGS}")
    endif()
    _archresolve_named_cpus("${flags}" named)
    _archresolve_named_cpus("${for_config}" named_for_config)
    _archresolve_named_cpus("${for_c}" named_for_c)
    if(named_for_config)
        string(APPEND flags " ${for_config}")
    elseif(named_for_c AND NOT named)
        string(APPEND flags " ${for_c}")
    endif()
    set(${out} "${flags}" PARENT_SCOPE)
endfunction()

# CXXFLAGS, -D and a toolchain file all end up in the cache. So may flags that the project forces
# into it, and those that an earlier configure saw it add are taken out again.
function(_archresolve_users_flags out)
    _archresolve_compiler_flags(CACHE flags)
    if(DEFINED _ArchResolve_FLAGS_AFTER AND flags STREQUAL "${_ArchResolve_FLAGS_AFTER}")
        set(flags "${_ArchResolve_FLAGS_BEFORE}")
    endif()
    set(${out} "${flags}" PARENT_SCOPE)
endfunction()
