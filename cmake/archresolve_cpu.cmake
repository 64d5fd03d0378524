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

    set(query "")
    _archresolve_add_field(parts "cpu;requires")
    _archresolve_add_argument(cpu-min "archresolve_cpu(MINIMUM)" "${arg_MINIMUM}")
    _archresolve_add_argument(cpu-max "archresolve_cpu(MAXIMUM)" "${arg_MAXIMUM}")
    if(CMAKE_CUDA_COMPILER_LOADED OR ArchResolve_CUDA_FOUND)
        _archresolve_add_field(uses_cuda TRUE)
    endif()
    set(inherits FALSE)
    if(_ArchResolve_CPU_SPEC AND NOT _ArchResolve_CPU_DIRECTORY STREQUAL CMAKE_CURRENT_BINARY_DIR)
        set(inherits TRUE)
        _archresolve_add_field(parent_cpu "${_ArchResolve_CPU_SPEC}")
    endif()
    get_directory_property(options COMPILE_OPTIONS)
    _archresolve_without_cpu_options("${options}" options)
    _archresolve_add_text(CURRENT_OPTIONS COMPILE_OPTIONS "" "${options}")
    foreach(target IN LISTS arg_TARGETS)
        get_property(options TARGET ${target} PROPERTY COMPILE_OPTIONS)
        _archresolve_add_text(TARGET COMPILE_OPTIONS ${target} "${options}")
    endforeach()
    _archresolve_add_field(applies_to_targets "${arg_TARGETS}")
    _archresolve_describe_search_paths()
    _archresolve_run_resolver(plan)
    _archresolve_report()
    _archresolve_remember_inputs()

    if(inherits)
        # With the parent's tuning, which a level lacks.
        set(reply_cpu_flags "${_ArchResolve_CPU_FLAGS}")
        set(reply_cpu_options "${_ArchResolve_CPU_OPTIONS}")
    elseif(reply_cpu_level)
        _archresolve_status("CPU ${reply_cpu_spec} (${reply_cpu_reason})")
    endif()
    _archresolve_finish_later()
    if(arg_TARGETS OR NOT arg_NO_APPLY)
        _archresolve_apply_edits()
    endif()
    foreach(target IN LISTS arg_TARGETS)
        _archresolve_replace_cpu_options("TARGET;${target}")
    endforeach()
    if(NOT arg_TARGETS AND NOT arg_NO_APPLY)
        _archresolve_replace_cpu_options(DIRECTORY)
    endif()
    if(NOT arg_TARGETS AND NOT inherits)
        set(_ArchResolve_CPU_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" PARENT_SCOPE)
        set(_ArchResolve_CPU_SPEC "${reply_cpu_spec}" PARENT_SCOPE)
        set(_ArchResolve_CPU_FLAGS "${reply_cpu_flags}" PARENT_SCOPE)
        set(_ArchResolve_CPU_OPTIONS "${reply_cpu_options}" PARENT_SCOPE)
    endif()
    set(ArchResolve_CPU_LEVEL "${reply_cpu_level}" PARENT_SCOPE)
    set(ArchResolve_CPU_FEATURES "${reply_cpu_features}" PARENT_SCOPE)
    set(ArchResolve_CPU_FLAGS "${reply_cpu_flags}" PARENT_SCOPE)
endfunction()

# A later -march does not undo an earlier -m flag, so those of an earlier call have to go.
function(_archresolve_replace_cpu_options scope)
    get_property(options ${scope} PROPERTY COMPILE_OPTIONS)
    _archresolve_without_cpu_options("${options}" options)
    set_property(${scope} PROPERTY COMPILE_OPTIONS ${options} ${reply_cpu_options})
endfunction()

function(_archresolve_without_cpu_options options out)
    list(FILTER options EXCLUDE REGEX "<BOOL:archresolve>|^$")
    set(${out} "${options}" PARENT_SCOPE)
endfunction()
