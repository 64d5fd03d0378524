# Messages in the resolver's form. A line that starts with a space is not reflowed by CMake.

function(_archresolve_fail code cause fix)
    message(FATAL_ERROR " error: ${cause} [${code}]\n   fix: ${fix}")
endfunction()

function(_archresolve_warn code cause fix)
    get_property(is_strict GLOBAL PROPERTY _ArchResolve_STRICT)
    if(is_strict)
        _archresolve_fail(${code} "${cause}, and `strict` is on" "${fix}")
    endif()
    message(WARNING " warning: ${cause} [${code}]\n   fix: ${fix}")
endfunction()

# Shows the messages of the caller's reply, each once in a configure, and stops on its errors.
function(_archresolve_report)
    _archresolve_say("${reply_messages}")
endfunction()

function(_archresolve_say messages)
    foreach(each IN LISTS messages)
        string(MD5 key "${${each}_key}")
        get_property(said GLOBAL PROPERTY _ArchResolve_SAID)
        if(NOT key IN_LIST said)
            set_property(GLOBAL APPEND PROPERTY _ArchResolve_SAID ${key})
            message(${${each}_mode} "${${each}_text}")
        endif()
    endforeach()
endfunction()

function(_archresolve_status text)
    set(status_mode STATUS)
    set(status_key "${text}")
    set(status_text "archresolve: ${text}")
    _archresolve_say(status)
endfunction()

# To follow cmake_parse_arguments(PARSE_ARGV n arg ...).
function(_archresolve_check_arguments usage)
    if(DEFINED arg_UNPARSED_ARGUMENTS)
        list(GET arg_UNPARSED_ARGUMENTS 0 word)
        _archresolve_fail(bad-usage "unknown argument '${word}'" "write ${usage}")
    elseif(DEFINED arg_KEYWORDS_MISSING_VALUES)
        _archresolve_fail(bad-usage "${arg_KEYWORDS_MISSING_VALUES} has no value" "write ${usage}")
    endif()
endfunction()

function(_archresolve_check_target target caller)
    if(NOT TARGET "${target}")
        _archresolve_fail(
            bad-usage
            "${caller}: there is no target '${target}'"
            "call it after the add_library() or add_executable()"
        )
    endif()
endfunction()
