# Replacing `native` as the project sets it. A watch runs in the variable's own scope, and nothing
# else can write to the variables of another directory.

function(_archresolve_watch)
    variable_watch(CMAKE_CUDA_COMPILER _archresolve_before_cuda)
    variable_watch(CMAKE_CUDA_ARCHITECTURES _archresolve_on_list)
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
    _archresolve_gives_way("${value}" gives_way)
    if(gives_way AND NOT ours AND NOT set_aside)
        get_property(early GLOBAL PROPERTY _ArchResolve_EARLY_LIST)
        set(${variable} "${early}" PARENT_SCOPE)
    endif()
endfunction()

function(_archresolve_on_flags variable access value)
    if(NOT value MATCHES "native" OR _ArchResolve_CPU_DIRECTORY)
        return()
    endif()
    # A value that came through PARENT_SCOPE or the cache is caught when the generator reads it.
    get_property(finished GLOBAL PROPERTY _ArchResolve_FINISHED)
    if(finished OR access STREQUAL "MODIFIED_ACCESS")
        _archresolve_without_native("${value}" flags)
        set(${variable} "${flags}" PARENT_SCOPE)
    endif()
endfunction()

function(_archresolve_without_native text out)
    if(text MATCHES "native" AND CMAKE_SYSTEM_NAME)
        get_property(asked GLOBAL PROPERTY _ArchResolve_CPU_REPLACES SET)
        if(NOT asked)
            # An error here leaves the flags alone, and comes again from the final answer.
            set(question "")
            set(answer_cpu_replaces "")
            _archresolve_tell(parts cpu)
            _archresolve_ask(plan)
            set_property(GLOBAL PROPERTY _ArchResolve_CPU_REPLACES "${answer_cpu_replaces}")
        endif()
        get_property(cpu GLOBAL PROPERTY _ArchResolve_CPU_REPLACES)
        get_property(cuda GLOBAL PROPERTY _ArchResolve_CUDA_REPLACES)
        list(APPEND cpu ${cuda})
        _archresolve_remove_flags("${text}" "${cpu}" text)
    endif()
    set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Flags given to add_definitions() cannot be read back, so the command is wrapped. Each redefinition
# moves a command to its name with one more underscore. Two put the built-in one out of reach of a
# project that wraps it as well.
if(NOT COMMAND _add_definitions)
    function(add_definitions)
        set(flags "")
        foreach(flag IN LISTS ARGV)
            _archresolve_without_native("${flag}" flag)
            list(APPEND flags "${flag}")
        endforeach()
        if(ARGV MATCHES "native")
            __add_definitions(${flags})
        else()
            cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "") # keeps a ; within an argument
            __add_definitions(${arg_UNPARSED_ARGUMENTS})
        endif()
        set_property(DIRECTORY APPEND PROPERTY _ArchResolve_DEFINITIONS ${flags})
    endfunction()

    function(_add_definitions)
        __add_definitions(${ARGV})
    endfunction()
endif()
