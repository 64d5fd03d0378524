# The end of a configure: the resolver sees every target, and the build gets its audit.

function(_archresolve_finish_later)
    get_property(is_deferred GLOBAL PROPERTY _ArchResolve_FINISHING)
    if(NOT is_deferred AND CMAKE_VERSION VERSION_GREATER_EQUAL 3.19)
        set_property(GLOBAL PROPERTY _ArchResolve_FINISHING TRUE)
        variable_watch(CMAKE_FOLDER _archresolve_on_new_target)
        cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _archresolve_finish_last 0)
    endif()
endfunction()

# A call that the project defers may still create targets, or defer another. The turns are limited,
# since another module may want to be last too.
function(_archresolve_finish_last turn)
    cmake_language(DEFER GET_CALL_IDS waiting)
    if(waiting STREQUAL "" OR turn GREATER 100)
        _archresolve_finish()
    else()
        math(EXPR turn "${turn} + 1")
        cmake_language(EVAL CODE "cmake_language(DEFER CALL _archresolve_finish_last ${turn})")
    endif()
endfunction()

function(_archresolve_finish)
    set_property(GLOBAL PROPERTY _ArchResolve_FINISHED TRUE)
    _archresolve_directories(directories)
    _archresolve_borrow_compilers("${directories}")
    set(query "")
    get_property(is_unedited GLOBAL PROPERTY _ArchResolve_UNEDITED)
    if(is_unedited)
        _archresolve_before_finish("${directories}")
    endif()
    _archresolve_describe_project("${directories}" compiled)
    _archresolve_gpu_languages(languages)
    foreach(language IN LISTS languages)
        if(is_unedited)
            _archresolve_describe_given_lists(${language})
        else()
            _archresolve_report_missed_targets(${language})
        endif()
    endforeach()
    if(CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
        _archresolve_add_field(can_audit TRUE)
    endif()
    get_property(has_configs GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
    if(has_configs)
        _archresolve_add_field(configs "${CMAKE_CONFIGURATION_TYPES}")
    endif()
    _archresolve_run_resolver(finish)
    _archresolve_report()
    _archresolve_apply_edits()
    foreach(language IN LISTS languages)
        _archresolve_remember_last_lists(${language})
    endforeach()
    if(is_unedited)
        _archresolve_after_finish()
    endif()
    if(NOT reply_audit_record STREQUAL "")
        _archresolve_add_audit("${compiled}")
    endif()
endfunction()

# The top directory may not have enabled a language that one below it has.
function(_archresolve_borrow_compilers directories)
    _archresolve_gpu_languages(known)
    list(JOIN known "|" known)
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    list(FILTER languages INCLUDE REGEX "^(C|CXX|ASM|${known})$")
    foreach(language IN LISTS languages)
        set(prefix CMAKE_${language}_COMPILER)
        foreach(directory IN LISTS directories)
            get_directory_property(is_loaded DIRECTORY "${directory}" DEFINITION ${prefix}_LOADED)
            if(is_loaded)
                set(names
                    ${prefix}
                    ${prefix}_LOADED
                    ${prefix}_ID
                    ${prefix}_VERSION
                    ${prefix}_ARG1
                )
                list(APPEND names ${prefix}_TARGET CMAKE_${language}_HOST_LINK_LAUNCHER)
                foreach(name IN LISTS names)
                    get_directory_property(value DIRECTORY "${directory}" DEFINITION ${name})
                    set(${name} "${value}" PARENT_SCOPE)
                endforeach()
                break()
            endif()
        endforeach()
    endforeach()
endfunction()

# A step before the first compile. It runs once after each configure, which rewrites its record.
function(_archresolve_add_audit targets)
    set(stem "${CMAKE_BINARY_DIR}/CMakeFiles/archresolve")
    file(WRITE "${stem}/record" "${reply_audit_record}")
    _archresolve_launcher_for_the_build(launch)
    add_custom_command(
        OUTPUT "${stem}/audited"
        COMMAND ${launch} audit "${stem}/record"
        COMMAND "${CMAKE_COMMAND}" -E touch "${stem}/audited"
        DEPENDS "${stem}/record"
        COMMENT "Checking the compile lines"
        VERBATIM
    )
    add_custom_target(archresolve_audit ALL DEPENDS "${stem}/audited")
    foreach(target IN LISTS targets)
        add_dependencies(${target} archresolve_audit)
    endforeach()
    set_property(TARGET ${targets} PROPERTY EXPORT_COMPILE_COMMANDS ON)
    if(CMAKE_VERSION VERSION_LESS 3.20) # which has no such property
        set(CMAKE_EXPORT_COMPILE_COMMANDS ON CACHE BOOL "" FORCE)
    endif()
endfunction()
