# Which targets each archresolve_cuda() call is for.

# Remembers a call's list with its directory, since a call inside a function loses its variables.
function(_archresolve_record_call architectures goal)
    set_property(GLOBAL PROPERTY "_ArchResolve_GOAL_${architectures}" "${goal}")
    _archresolve_compiled_targets("${CMAKE_CURRENT_SOURCE_DIR}" earlier)
    get_directory_property(before _ArchResolve_LIST)
    if(NOT before)
        set_property(DIRECTORY PROPERTY _ArchResolve_EARLIER "${earlier}")
    endif()
    set_property(DIRECTORY PROPERTY _ArchResolve_LIST "${architectures}")
    _archresolve_finish_later()
endfunction()

# The list of the nearest archresolve_cuda() that came before the target, if there is one.
function(_archresolve_list_from_call target out)
    set(${out} "" PARENT_SCOPE)
    get_property(directory TARGET ${target} PROPERTY SOURCE_DIR)
    while(directory)
        get_directory_property(list DIRECTORY "${directory}" _ArchResolve_LIST)
        get_directory_property(earlier DIRECTORY "${directory}" _ArchResolve_EARLIER)
        if(list AND NOT target IN_LIST earlier)
            set(${out} "${list}" PARENT_SCOPE)
            return()
        endif()
        get_directory_property(directory DIRECTORY "${directory}" PARENT_DIRECTORY)
    endwhile()
endfunction()

# Gives the target its call's list if it only has the cached one. `out` is true if it is left with
# one that nobody chose.
function(_archresolve_settle_list target out)
    get_property(list TARGET ${target} PROPERTY CUDA_ARCHITECTURES)
    _archresolve_list_from_call(${target} called)
    _archresolve_owner_of_cached_list(owner)
    _archresolve_is_marked("${list}" ours)
    _archresolve_directory_variable(${target} _ArchResolve_CUDA_DIRECTORY sees_the_call)
    set(${out} FALSE PARENT_SCOPE)
    if(called AND "${list}" STREQUAL "native")
        set_property(TARGET ${target} PROPERTY CUDA_ARCHITECTURES "${called}")
    elseif("${list}" STREQUAL "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
        if(called AND NOT sees_the_call)
            set_property(TARGET ${target} PROPERTY CUDA_ARCHITECTURES "${called}")
        elseif(NOT called AND NOT ours AND owner STREQUAL "DEFAULT")
            set(${out} TRUE PARENT_SCOPE)
        endif()
    endif()
endfunction()

# At the end: adds the target's fields, and remembers it if no call reached it.
function(_archresolve_settle_target target sources out_fields)
    _archresolve_settle_list(${target} is_default)
    get_property(lists GLOBAL PROPERTY _ArchResolve_LISTS)
    if(lists AND is_default AND sources MATCHES "\\.cu(;|$)")
        set_property(GLOBAL APPEND PROPERTY _ArchResolve_MISSED ${target})
    endif()
    _archresolve_list_from_call(${target} called)
    _archresolve_directory_variable(${target} _ArchResolve_CUDA_DIRECTORY sees_a_call)
    set(${out_fields} "" PARENT_SCOPE)
    if(called OR sees_a_call)
        get_property(goal GLOBAL PROPERTY "_ArchResolve_GOAL_${called}")
        set(${out_fields} "cuda_is_projects=1${eol}cuda_goal=${goal}${eol}" PARENT_SCOPE)
    endif()
endfunction()

function(_archresolve_report_missed_targets)
    get_property(missed GLOBAL PROPERTY _ArchResolve_MISSED)
    get_property(is_unedited GLOBAL PROPERTY _ArchResolve_UNEDITED)
    if(missed AND NOT is_unedited)
        list(JOIN missed ", " missed)
        _archresolve_warn(
            target-missed
            "${missed} keeps CMake's default architecture, $CACHE{CMAKE_CUDA_ARCHITECTURES}"
            "call archresolve_cuda() before creating it, in its directory or one above"
        )
    endif()
endfunction()
