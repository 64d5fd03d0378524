# The early reply: asked for at the first project(), and again as each GPU language is enabled.

# project() reads CMAKE_PROJECT_INCLUDE after the toolchain file has run, which may set it. Before
# 3.29 it holds one file, so ours takes its place as it is read, and then includes the others.
function(_archresolve_take_project_include)
    get_property(is_watched GLOBAL PROPERTY _ArchResolve_WATCHING_INCLUDE)
    if(NOT is_watched)
        set_property(GLOBAL PROPERTY _ArchResolve_WATCHING_INCLUDE TRUE)
        if("$CACHE{CMAKE_PROJECT_INCLUDE}" MATCHES "^[^;]*/apply/after-project\\.cmake$")
            unset(CMAKE_PROJECT_INCLUDE CACHE)
        endif()
        variable_watch(CMAKE_PROJECT_INCLUDE _archresolve_on_project_include)
    endif()
endfunction()

function(_archresolve_on_project_include variable access files)
    if(NOT access MATCHES "READ_ACCESS$")
        return()
    endif()
    if(files MATCHES "/apply/after-project\\.cmake")
        list(FILTER files EXCLUDE REGEX "/apply/after-project\\.cmake$")
        list(PREPEND files ${_ArchResolve_THEIR_AFTER})
        list(REMOVE_DUPLICATES files)
    endif()
    set(_ArchResolve_THEIR_AFTER "${files}" PARENT_SCOPE)
    set(${variable} "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/after-project.cmake" PARENT_SCOPE)
endfunction()

function(_archresolve_after_project)
    get_property(done GLOBAL PROPERTY _ArchResolve_USERS_FLAGS SET)
    if(done)
        _archresolve_recall_early()
    else()
        _archresolve_survive_a_cache_wipe()
        set(query "")
        _archresolve_describe_search_paths()
        _archresolve_resolve_early()
        set_property(GLOBAL PROPERTY _ArchResolve_USERS_FLAGS "${reply_users_flags}")
        _archresolve_gpu_languages(languages)
        foreach(language IN LISTS languages)
            _archresolve_is_left_to_us(${language} is_left_to_us)
            if(is_left_to_us)
                _archresolve_offer_list(${language})
                cmake_language(
                    CALL _archresolve_${language}_at_first_project
                    reply_offers_${language}
                )
            endif()
        endforeach()
        _archresolve_reach_compile_checks()
    endif()
    foreach(project IN LISTS reply_projects)
        if(PROJECT_NAME STREQUAL ${project}_name)
            _archresolve_set_project_options(${project})
        endif()
    endforeach()
endfunction()

# CMake is about to look for a GPU language's compiler: the last moment to choose it, or to stop.
function(_archresolve_before_enabling variable access value file)
    if(NOT file MATCHES "/CMake(Determine)?([A-Z]+)Compiler\\.cmake$")
        return()
    endif()
    set(is_first_time "${CMAKE_MATCH_1}")
    set(language "${CMAKE_MATCH_2}")
    get_property(done GLOBAL PROPERTY _ArchResolve_ENABLING_${language})
    if(done OR NOT variable STREQUAL "CMAKE_${language}_COMPILER")
        return()
    endif()
    set_property(GLOBAL PROPERTY _ArchResolve_ENABLING_${language} TRUE)
    _archresolve_is_left_to_us(${language} is_left_to_us)
    if(NOT is_left_to_us)
        return()
    endif()
    _archresolve_gpu_traits(${language})
    _archresolve_stop_awaiting_default(${list_variable})
    set(query "")
    _archresolve_add_field(enabling ${language})
    _archresolve_add_field(context.gpus.${vendor}.is_used TRUE)
    _archresolve_add_field(context.gpus.${vendor}.is_required ${needs_toolkit})
    if("${${list_variable}}" STREQUAL "native")
        _archresolve_add_field(list_is_native TRUE)
    endif()
    _archresolve_resolve_early()
    _archresolve_reach_compile_checks()
    cmake_language(CALL _archresolve_${language}_announce reply_offers_${language}_answer)
    _archresolve_offer_list(${language})
    # Our list has been withdrawn, and CMake gives its default only to a new folder.
    if(
        NOT is_first_time
        AND _ArchResolve_OURS_${list_variable}
        AND "${reply_offers_${language}_shown}${${list_variable}}" STREQUAL ""
    )
        set(${list_variable} OFF PARENT_SCOPE)
    endif()
    cmake_language(CALL _archresolve_${language}_before_enabling reply_offers_${language})
endfunction()

# With no GPU and no choice nothing was defined, so CMake has put its own default in the cache.
function(_archresolve_after_enabling variable access value)
    if(value AND access STREQUAL "MODIFIED_ACCESS")
        string(REGEX REPLACE "^CMAKE_|_COMPILER_WORKS$" "" language ${variable})
        _archresolve_is_left_to_us(${language} is_left_to_us)
        if(is_left_to_us)
            _archresolve_recall_early()
            _archresolve_offer_list(${language})
        endif()
    endif()
endfunction()

macro(_archresolve_resolve_early)
    _archresolve_describe_every_users_list()
    _archresolve_describe_options(options)
    _archresolve_exchange(early reply)
    set_property(GLOBAL PROPERTY _ArchResolve_EARLY_REPLY "${reply}")
    _archresolve_recall_early()
    _archresolve_report()
    set(_ArchResolve_OPTION_RECORD "${reply_option_record}" CACHE INTERNAL "")
endmacro()

macro(_archresolve_recall_early)
    get_property(reply GLOBAL PROPERTY _ArchResolve_EARLY_REPLY)
    cmake_language(EVAL CODE "${reply}")
endmacro()

# Each try_compile() is a project of that name, and check.cmake replaces `native` there. The
# project's own variables stay as it wrote them, since it may match or split them.
macro(_archresolve_reach_compile_checks)
    if(reply_native_changes_checks)
        set(CMAKE_PROJECT_CMAKE_TRY_COMPILE_INCLUDE
            "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check.cmake"
            PARENT_SCOPE
        )
        set(_ArchResolve_NATIVE "${reply_native_replacement}" PARENT_SCOPE)
        set(passed ${CMAKE_TRY_COMPILE_PLATFORM_VARIABLES})
        list(APPEND passed CMAKE_PROJECT_CMAKE_TRY_COMPILE_INCLUDE _ArchResolve_NATIVE)
        list(REMOVE_DUPLICATES passed)
        set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES "${passed}" PARENT_SCOPE)
    endif()
endmacro()

# A changed compiler makes CMake wipe the cache and start again, keeping only the listed entries.
function(_archresolve_survive_a_cache_wipe)
    get_property(kept GLOBAL PROPERTY __CMAKE_DELETE_CACHE_CHANGE_VARS_)
    if(kept)
        set(names CMAKE_PROJECT_INCLUDE_BEFORE ArchResolve_PYTHON ArchResolve_DIR)
        foreach(name IN LISTS names ITEMS _ArchResolve_REQUEST _ArchResolve_THEIR_BEFORE)
            if("$CACHE{${name}}" MATCHES "^[^;]+$" AND NOT name IN_LIST kept)
                set_property(
                    GLOBAL
                    APPEND
                    PROPERTY __CMAKE_DELETE_CACHE_CHANGE_VARS_ ${name} "$CACHE{${name}}"
                )
            endif()
        endforeach()
    endif()
endfunction()
