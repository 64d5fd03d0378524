# archresolve_cpu([MINIMUM <level>...] [MAXIMUM <level>...] [TARGETS <target>... | NO_APPLY])
#
# Gives the CPU flags to the targets created after the call, or to TARGETS alone. They are private
# options for C, C++ and the host side of CUDA and HIP. A limit holds for the CPU family it names.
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
    _archresolve_add_argument(cpu-min "archresolve_cpu(MINIMUM)" "${arg_MINIMUM}")
    _archresolve_add_argument(cpu-max "archresolve_cpu(MAXIMUM)" "${arg_MAXIMUM}")
    set(inherits FALSE)
    if(_ArchResolve_CPU_SPEC AND NOT _ArchResolve_CPU_DIRECTORY STREQUAL CMAKE_CURRENT_BINARY_DIR)
        set(inherits TRUE)
        _archresolve_add_setting(cpu PARENT_PROJECT "the parent project" "${_ArchResolve_CPU_SPEC}")
    endif()
    get_directory_property(options COMPILE_OPTIONS)
    _archresolve_without_cpu_options("${options}" options)
    _archresolve_add_field(directory_options "${options}")
    foreach(target IN LISTS arg_TARGETS)
        get_property(options TARGET ${target} PROPERTY COMPILE_OPTIONS)
        _archresolve_add_field(has_targets TRUE)
        _archresolve_add_flags(target_options TARGET COMPILE_OPTIONS ${target} "${options}")
    endforeach()
    _archresolve_describe_search_paths()
    _archresolve_run_resolver(cpu)
    _archresolve_report()
    _archresolve_remember_inputs()

    if(inherits)
        # With the parent's tuning, which a level lacks.
        set(reply_flags "${_ArchResolve_CPU_FLAGS}")
        set(reply_options "${_ArchResolve_CPU_OPTIONS}")
    elseif(reply_level)
        _archresolve_status("CPU ${reply_spec} (${reply_reason})")
    endif()
    _archresolve_finish_later()
    if(arg_TARGETS OR NOT arg_NO_APPLY)
        _archresolve_apply_edits()
    endif()
    foreach(target IN LISTS arg_TARGETS)
        _archresolve_replace_cpu_options("TARGET;${target}")
        set_property(TARGET ${target} PROPERTY _ArchResolve_CPU_MAXIMUM "${arg_MAXIMUM}")
    endforeach()
    if(NOT arg_TARGETS AND NOT arg_NO_APPLY)
        _archresolve_replace_cpu_options(DIRECTORY)
    endif()
    if(NOT arg_TARGETS AND NOT inherits)
        set(_ArchResolve_CPU_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" PARENT_SCOPE)
        set(_ArchResolve_CPU_SPEC "${reply_spec}" PARENT_SCOPE)
        set(_ArchResolve_CPU_FLAGS "${reply_flags}" PARENT_SCOPE)
        set(_ArchResolve_CPU_OPTIONS "${reply_options}" PARENT_SCOPE)
    endif()
    if(arg_MAXIMUM AND NOT arg_TARGETS)
        set(_ArchResolve_CPU_MAXIMUM "${arg_MAXIMUM}" PARENT_SCOPE)
    endif()
    set(ArchResolve_CPU_LEVEL "${reply_level}" PARENT_SCOPE)
    set(ArchResolve_CPU_FEATURES "${reply_features}" PARENT_SCOPE)
    set(ArchResolve_CPU_FLAGS "${reply_flags}" PARENT_SCOPE)
endfunction()

# A later -march does not undo an earlier -m flag, so those of an earlier call have to go.
function(_archresolve_replace_cpu_options scope)
    get_property(options ${scope} PROPERTY COMPILE_OPTIONS)
    _archresolve_without_cpu_options("${options}" options)
    set_property(${scope} PROPERTY COMPILE_OPTIONS ${options} ${reply_options})
endfunction()

function(_archresolve_without_cpu_options options out)
    list(FILTER options EXCLUDE REGEX "<BOOL:archresolve>|^$")
    set(${out} "${options}" PARENT_SCOPE)
endfunction()
