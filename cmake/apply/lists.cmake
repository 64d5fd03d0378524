# Showing an unedited project our list for a GPU language. NAME/unedited.cmake defines these for each:
#
#   _archresolve_NAME_at_start()                before the first project()
#   _archresolve_NAME_at_first_project(offer)   a macro, for the end of that
#   _archresolve_NAME_before_enabling(offer)    a macro; it sees the traits, and `is_first_time`
_archresolve_include_for_each_language("${CMAKE_CURRENT_LIST_DIR}" unedited.cmake)

# It is not where the project has made its own call, or compiles the language for another maker.
function(_archresolve_is_left_to_us language out)
    _archresolve_gpu_traits(${language})
    if(is_for_other_maker OR _ArchResolve_${language}_DIRECTORY)
        set(${out} FALSE PARENT_SCOPE)
    else()
        set(${out} TRUE PARENT_SCOPE)
    endif()
endfunction()

function(_archresolve_describe_every_users_list)
    _archresolve_gpu_languages(languages)
    foreach(language IN LISTS languages)
        _archresolve_describe_users_lists(${language})
    endforeach()
    set(query "${query}" PARENT_SCOPE)
endfunction()

# Puts our list in the cache, and in the calling function's parent scope if that hides it.
macro(_archresolve_offer_list language)
    _archresolve_cache_offer(${language} reply_offers_${language})
    _archresolve_uncover_offer(
        ${language}
        CMAKE_${language}_ARCHITECTURES
        "${reply_offers_${language}_shown}"
    )
endmacro()

function(_archresolve_cache_offer language offer)
    set(variable CMAKE_${language}_ARCHITECTURES)
    if(${offer}_is_off)
        _archresolve_withdraw_list(${variable})
    endif()
    if("${${offer}_shown}" STREQUAL "")
        return()
    endif()
    _archresolve_mark_list(${language} "${${offer}_shown}")
    _archresolve_watch_list(${variable} "${${offer}_shown}")
    _archresolve_owner_of_cached_list(${language} ${variable} owner)
    get_property(is_enabled GLOBAL PROPERTY _ArchResolve_ENABLING_${language})
    if(${offer}_awaits_default AND NOT is_enabled AND NOT owner STREQUAL "USER")
        _archresolve_withdraw_list(${variable})
        _archresolve_await_default(${variable})
    elseif(owner STREQUAL "DEFAULT")
        set(cached "$CACHE{${variable}}")
        if(cached OR (${offer}_defines_early AND NOT ${variable}))
            _archresolve_cache_list(${variable} "${${offer}_shown}")
        endif()
    endif()
endfunction()

# Hides `native`, an earlier list of ours, or one of the user's that a setting may outrank.
macro(_archresolve_uncover_offer language variable shown)
    if(NOT "${shown}" STREQUAL "")
        set(current "${${variable}}")
        _archresolve_is_marked(${language} "${current}" is_ours)
        _archresolve_owner_of_cached_list(${language} ${variable} owner)
        if(
            current STREQUAL "native"
            OR (is_ours AND NOT current STREQUAL "${shown}")
            OR (owner STREQUAL "USER" AND current STREQUAL "$CACHE{${variable}}")
        )
            set(${variable} "${shown}" PARENT_SCOPE)
        endif()
        if(current STREQUAL "native")
            set_property(GLOBAL PROPERTY _ArchResolve_REPLACED_${variable} native)
        endif()
    endif()
endmacro()

function(_archresolve_watch_list variable shown)
    get_property(is_watched GLOBAL PROPERTY _ArchResolve_SHOWN_${variable} SET)
    set_property(GLOBAL PROPERTY _ArchResolve_SHOWN_${variable} "${shown}")
    if(NOT is_watched)
        variable_watch(${variable} _archresolve_on_list)
    endif()
endfunction()

# Replaces `native` as it is set.
function(_archresolve_on_list variable access value)
    if(access STREQUAL "MODIFIED_ACCESS" AND value STREQUAL "native")
        _archresolve_language_of_list(${variable} language)
        if(NOT _ArchResolve_${language}_DIRECTORY)
            get_property(shown GLOBAL PROPERTY _ArchResolve_SHOWN_${variable})
            set_property(GLOBAL PROPERTY _ArchResolve_REPLACED_${variable} native)
            set(${variable} "${shown}" PARENT_SCOPE)
        endif()
    endif()
endfunction()

function(_archresolve_language_of_list variable out)
    string(REGEX REPLACE "^CMAKE_|_ARCHITECTURES$" "" language ${variable})
    set(${out} ${language} PARENT_SCOPE)
endfunction()

# As opposed to one of CMake's modules, or of ours.
function(_archresolve_is_in_projects_file stack out)
    list(POP_BACK stack file)
    get_filename_component(modules "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" DIRECTORY)
    string(FIND "${file}" "${modules}/" in_ours)
    string(FIND "${file}" "${CMAKE_ROOT}/" in_cmakes)
    if(in_ours EQUAL 0 OR in_cmakes EQUAL 0)
        set(${out} FALSE PARENT_SCOPE)
    else()
        set(${out} TRUE PARENT_SCOPE)
    endif()
endfunction()

# For the last query.
function(_archresolve_describe_given_lists language)
    _archresolve_gpu_traits(${language})
    get_property(unchosen GLOBAL PROPERTY _ArchResolve_${language}_LISTS)
    _archresolve_owner_of_cached_list(${language} ${list_variable} owner)
    if(owner STREQUAL "DEFAULT")
        string(REPLACE ";" "," default "$CACHE{${list_variable}}")
        list(APPEND unchosen "${default}")
    endif()
    _archresolve_add_field(history.lists.${vendor}.unchosen "${unchosen}")
    get_property(for_torch GLOBAL PROPERTY _ArchResolve_${language}_FOR_TORCH)
    _archresolve_add_field(history.lists.${vendor}.for_torch "${for_torch}")
    get_property(replaced GLOBAL PROPERTY _ArchResolve_REPLACED_${list_variable})
    _archresolve_add_field(history.lists.${vendor}.replaced "${replaced}")
    set(query "${query}" PARENT_SCOPE)
endfunction()
