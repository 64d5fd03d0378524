# Replacing `native` as the project sets it. A watch runs in the variable's own scope, and nothing
# else can write to the variables of another directory.

function(_archresolve_watch)
    variable_watch(CMAKE_CUDA_COMPILER _archresolve_before_cuda)
    variable_watch(CMAKE_CUDA_ARCHITECTURES _archresolve_on_list)
    variable_watch(CMAKE_REQUIRED_FLAGS _archresolve_on_flags)
    foreach(language IN ITEMS C CXX CUDA)
        foreach(
            config
            IN
            ITEMS "" _RELEASE _RELWITHDEBINFO _MINSIZEREL _DEBUG
        )
            variable_watch(CMAKE_${language}_FLAGS${config} _archresolve_on_flags)
        endforeach()
    endforeach()
endfunction()

function(_archresolve_on_list variable access value file)
    if(NOT access STREQUAL "MODIFIED_ACCESS" OR _ArchResolve_CUDA_DIRECTORY OR value STREQUAL "")
        return()
    endif()
    get_property(set_aside GLOBAL PROPERTY _ArchResolve_SET_ASIDE)
    _archresolve_is_marked("${value}" ours)
    _archresolve_is_overridden("${value}" is_overridden)
    if(is_overridden AND NOT ours AND NOT set_aside)
        get_property(early GLOBAL PROPERTY _ArchResolve_EARLY_LIST)
        set(${variable} "${early}" PARENT_SCOPE)
    endif()
endfunction()

# Until the end, the project's own checks of the compiler have to see flags in place of `native`.
# Those are removed as the generator reads them, and each target has the final ones by then.
function(_archresolve_on_flags variable access value)
    get_property(patterns GLOBAL PROPERTY _ArchResolve_FINALLY_REMOVED)
    if(_ArchResolve_CPU_DIRECTORY)
        return()
    elseif(patterns)
        _archresolve_remove_flags("${value}" "${patterns}" flags)
    elseif(access STREQUAL "MODIFIED_ACCESS" AND NOT variable MATCHES "CUDA")
        _archresolve_replace_native("${value}" flags)
    else()
        return()
    endif()
    if(NOT flags STREQUAL value)
        set(${variable} "${flags}" PARENT_SCOPE)
    endif()
endfunction()

function(_archresolve_replace_native text out)
    get_property(has_compilers GLOBAL PROPERTY _ArchResolve_USERS_FLAGS SET)
    if(has_compilers AND text MATCHES "-m(arch|cpu)=native")
        _archresolve_early_cpu_flags(flags)
        if(flags)
            _archresolve_replace_flags("${text}" "-march=native;-mcpu=native" "${flags}" text)
        endif()
    endif()
    set(${out} "${text}" PARENT_SCOPE)
endfunction()

# The -U does nothing but tell them from the same flags as the project's own choice.
function(_archresolve_early_cpu_flags out)
    get_property(asked GLOBAL PROPERTY _ArchResolve_NATIVE_REPLACEMENT SET)
    if(NOT asked)
        set(query "")
        set(reply_cpu_flags "") # an error comes again from the final answer
        get_property(users GLOBAL PROPERTY _ArchResolve_USERS_FLAGS)
        _archresolve_add_field(parts cpu)
        _archresolve_add_field(cxx_flags "${users}")
        _archresolve_add_field(uses_cuda "${CMAKE_CUDA_COMPILER_LOADED}")
        _archresolve_run_resolver(plan)
        list(JOIN reply_cpu_flags " " flags)
        if(flags)
            string(APPEND flags " -UARCHRESOLVE_NATIVE")
        endif()
        set_property(GLOBAL PROPERTY _ArchResolve_NATIVE_REPLACEMENT "${flags}")
    endif()
    get_property(flags GLOBAL PROPERTY _ArchResolve_NATIVE_REPLACEMENT)
    set(${out} "${flags}" PARENT_SCOPE)
endfunction()

# Everything that means `native` to the final answer, as regular expressions.
function(_archresolve_native_patterns out)
    get_property(replacement GLOBAL PROPERTY _ArchResolve_NATIVE_REPLACEMENT)
    string(REGEX REPLACE "[.+]" "[\\0]" replacement "${replacement}")
    string(REPLACE " " "." replacement "${replacement}") # the project may have split it into a list
    set(${out} ${replacement} ${reply_cpu_replaces} PARENT_SCOPE)
endfunction()

# Flags given to add_definitions() cannot be read back, so the command is wrapped. Each redefinition
# moves a command to its name with one more underscore. Two put the built-in one out of reach of a
# project that wraps it as well.
if(NOT COMMAND _add_definitions)
    function(add_definitions)
        cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "") # keeps a ; within an argument
        set(flags "${arg_UNPARSED_ARGUMENTS}")
        set_property(DIRECTORY APPEND PROPERTY _ArchResolve_DEFINITIONS "${flags}")
        if(flags MATCHES "=native" AND NOT _ArchResolve_CPU_DIRECTORY)
            _archresolve_early_cpu_flags(replaced)
            if(replaced)
                _archresolve_remove_flags("${flags}" "-m[a-z]+=native" flags)
            endif()
        endif()
        __add_definitions(${flags})
    endfunction()

    function(_add_definitions)
        __add_definitions(${ARGV})
    endfunction()
endif()
