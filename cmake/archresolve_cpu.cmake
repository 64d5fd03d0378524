# archresolve_cpu([MINIMUM <level>...] [MAXIMUM <level>...] [TARGETS <target>... | NO_APPLY])
#
# Gives the CPU flags to the targets created after the call, or to TARGETS alone. They are private
# options for C, C++ and the host side of CUDA. A limit holds for the CPU family that it names.
#
#   archresolve_cpu(MINIMUM x86-64-v2+avx armv8.2-a)
#   if("avx512vnni" IN_LIST ArchResolve_CPU_FEATURES)
#       target_sources(ops PRIVATE vnni.cpp)
#   endif()
#
# Results: ArchResolve_CPU_LEVEL, _CPU_FEATURES and _CPU_FLAGS.
function(archresolve_cpu)
    cmake_parse_arguments(PARSE_ARGV 0 arg "NO_APPLY" "" "MINIMUM;MAXIMUM;TARGETS")
    _archresolve_check_arguments(
        "archresolve_cpu([MINIMUM levels...] [MAXIMUM levels...] [TARGETS targets... | NO_APPLY])"
    )
    if(NOT CMAKE_SYSTEM_NAME)
        _archresolve_fail(
            bad-usage
            "archresolve_cpu() comes before project(), so there is no compiler to confirm the flags"
            "call it after project()"
        )
    endif()
    foreach(target IN LISTS arg_TARGETS)
        _archresolve_check_target("${target}" "archresolve_cpu()")
    endforeach()

    set(question "")
    _archresolve_tell(parts "cpu;requires")
    _archresolve_tell("argument:cpu-min:archresolve_cpu(MINIMUM)" "${arg_MINIMUM}")
    _archresolve_tell("argument:cpu-max:archresolve_cpu(MAXIMUM)" "${arg_MAXIMUM}")
    if(CMAKE_CUDA_COMPILER_LOADED OR ArchResolve_CUDA_FOUND)
        _archresolve_tell(uses_cuda TRUE)
    endif()
    set(inherits FALSE)
    if(_ArchResolve_CPU_SPEC AND NOT _ArchResolve_CPU_DIRECTORY STREQUAL CMAKE_CURRENT_BINARY_DIR)
        set(inherits TRUE)
        _archresolve_tell(parent_cpu "${_ArchResolve_CPU_SPEC}")
    endif()
    _archresolve_tell_current_flags()
    _archresolve_tell_search_paths()
    _archresolve_ask(plan)
    _archresolve_report()
    _archresolve_remember_inputs()

    if(inherits)
        set(answer_cpu_flags "${_ArchResolve_CPU_FLAGS}") # with its tuning, which a level lacks
    elseif(answer_cpu_level)
        _archresolve_say_once(STATUS " CPU ${answer_cpu_spec} (${answer_cpu_reason})")
    endif()
    _archresolve_cpu_options("${answer_cpu_flags}" ours)
    if(arg_TARGETS)
        foreach(target IN LISTS arg_TARGETS)
            _archresolve_replace_cpu_options("TARGET;${target}" "${ours}")
            set_property(TARGET ${target} PROPERTY _ArchResolve_CPU_RESOLVED TRUE)
        endforeach()
    elseif(NOT arg_NO_APPLY)
        _archresolve_replace_cpu_options(DIRECTORY "${ours}")
        set(_ArchResolve_CPU_OPTIONS "${ours}" PARENT_SCOPE)
        foreach(variable IN ITEMS CMAKE_C_FLAGS CMAKE_CXX_FLAGS CMAKE_CUDA_FLAGS)
            _archresolve_remove_flags("${${variable}}" "${answer_cpu_replaces}" flags)
            if(NOT flags STREQUAL "${${variable}}")
                set(${variable} "${flags}" PARENT_SCOPE)
            endif()
        endforeach()
    endif()
    if(NOT arg_TARGETS AND NOT inherits)
        set(_ArchResolve_CPU_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" PARENT_SCOPE)
        set(_ArchResolve_CPU_SPEC "${answer_cpu_spec}" PARENT_SCOPE)
        set(_ArchResolve_CPU_FLAGS "${answer_cpu_flags}" PARENT_SCOPE)
    endif()
    set(ArchResolve_CPU_LEVEL "${answer_cpu_level}" PARENT_SCOPE)
    set(ArchResolve_CPU_FEATURES "${answer_cpu_features}" PARENT_SCOPE)
    set(ArchResolve_CPU_FLAGS "${answer_cpu_flags}" PARENT_SCOPE)
endfunction()

function(_archresolve_tell_current_flags)
    get_directory_property(options COMPILE_OPTIONS)
    list(REMOVE_ITEM options ${_ArchResolve_CPU_OPTIONS} "")
    _archresolve_named_cpus("${options}" named)
    _archresolve_compiler_flags(SCOPE flags)
    string(JOIN " " flags "${flags}" ${named})
    # The project's own `native` is only its default, and must not outrank anyone.
    _archresolve_compiler_flags(CACHE persons)
    if(NOT persons MATCHES "=native")
        _archresolve_remove_flags("${flags}" "-m[a-z]+=native" flags)
    endif()
    _archresolve_tell(cxx_flags "${flags}")
    set(question "${question}" PARENT_SCOPE)
endfunction()

# A later -march does not undo an earlier -m flag, so those of an earlier call have to go.
function(_archresolve_replace_cpu_options scope ours)
    get_property(options ${scope} PROPERTY COMPILE_OPTIONS)
    _archresolve_remove_flags("${options}" "${answer_cpu_replaces}" options)
    list(REMOVE_ITEM options ${_ArchResolve_CPU_OPTIONS} "")
    set_property(${scope} PROPERTY COMPILE_OPTIONS ${options} ${ours})
endfunction()
