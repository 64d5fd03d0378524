# The early reply: asked for at the first project(), and again as CUDA is enabled.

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
        _archresolve_add_field(without_headers TRUE)
        _archresolve_add_field(uses_cuda "${CMAKE_CUDA_COMPILER_LOADED}")
        _archresolve_describe_search_paths()
        _archresolve_resolve_early("cuda;cpu;requires")
        set_property(GLOBAL PROPERTY _ArchResolve_USERS_FLAGS "${reply_users_flags}")
        set_property(GLOBAL PROPERTY _ArchResolve_FIRST_REPLY "${reply}")
        if(NOT _ArchResolve_CUDA_DIRECTORY)
            _archresolve_announce_toolkit()
            _archresolve_offer_list()
        endif()
        get_property(has_hip GLOBAL PROPERTY _ArchResolve_ENABLING_HIP)
        if(NOT has_hip)
            _archresolve_offer_hip_list()
        endif()
        # torch's CMake files read nothing else, and have no project() to be known by.
        if(NOT reply_torch_list STREQUAL "" AND NOT DEFINED TORCH_CUDA_ARCH_LIST)
            set(TORCH_CUDA_ARCH_LIST "${reply_torch_list}" PARENT_SCOPE)
            set_property(GLOBAL PROPERTY _ArchResolve_TORCH_LIST "${reply_torch_list}")
        endif()
        _archresolve_reach_compile_checks()
    endif()
    foreach(project IN LISTS reply_projects)
        if(PROJECT_NAME STREQUAL ${project}_name)
            _archresolve_set_project_options(${project})
        endif()
    endforeach()
    _archresolve_set_hip_option()
endfunction()

# CMake is about to look for the CUDA compiler: the last moment to choose it, or to stop.
function(_archresolve_before_cuda variable access value file)
    if(NOT file MATCHES "/CMake(Determine)?CUDACompiler\\.cmake$")
        return()
    endif()
    get_property(done GLOBAL PROPERTY _ArchResolve_ENABLING)
    set_property(GLOBAL PROPERTY _ArchResolve_ENABLING TRUE)
    if(done OR _ArchResolve_CUDA_DIRECTORY)
        return()
    endif()
    set(query "")
    _archresolve_add_field(uses_cuda TRUE)
    _archresolve_add_field(cuda_is_required TRUE)
    if(CMAKE_CUDA_ARCHITECTURES STREQUAL "native")
        _archresolve_add_field(projects_list_is_native TRUE)
    endif()
    get_property(has_compilers GLOBAL PROPERTY _ArchResolve_USERS_FLAGS SET)
    if(has_compilers)
        _archresolve_resolve_early("cuda;cpu")
        _archresolve_reach_compile_checks()
    else()
        _archresolve_resolve_early(cuda)
    endif()
    _archresolve_announce_toolkit()
    _archresolve_offer_list()
    # Our list has been withdrawn, and CMake gives its default only to a new folder.
    if(
        reply_cuda_is_off
        AND _ArchResolve_CACHED
        AND NOT file MATCHES "Determine"
        AND NOT CMAKE_CUDA_ARCHITECTURES
    )
        set(CMAKE_CUDA_ARCHITECTURES OFF PARENT_SCOPE)
    endif()
    if(reply_cuda_sms)
        _archresolve_simplify_compiler_test("${reply_cuda_sms}")
    endif()
endfunction()

# With no GPU and no choice nothing was defined, so CMake has put its own default in the cache.
function(_archresolve_after_cuda variable access value)
    if(value AND access STREQUAL "MODIFIED_ACCESS" AND NOT _ArchResolve_CUDA_DIRECTORY)
        _archresolve_recall_early()
        _archresolve_offer_list()
    endif()
endfunction()

macro(_archresolve_resolve_early parts)
    _archresolve_add_field(parts "${parts}")
    _archresolve_describe_users_list()
    _archresolve_describe_options()
    _archresolve_exchange(early reply)
    set_property(GLOBAL PROPERTY _ArchResolve_EARLY_REPLY "${reply}")
    _archresolve_recall_early()
    _archresolve_report()
    set(_ArchResolve_OPTION_RECORD "${reply_option_record}" CACHE INTERNAL "")
    set_property(GLOBAL PROPERTY _ArchResolve_OFFERED "${reply_cuda_offered}")
    if(NOT reply_cuda_offered STREQUAL "")
        _archresolve_mark_list("${reply_cuda_offered}")
        unset(ENV{CUDAARCHS})
    endif()
endmacro()

macro(_archresolve_recall_early)
    get_property(reply GLOBAL PROPERTY _ArchResolve_EARLY_REPLY)
    cmake_language(EVAL CODE "${reply}")
endmacro()

# Puts our list in the cache, and in the calling function's parent scope if that hides it.
macro(_archresolve_offer_list)
    _archresolve_owner_of_cached_list(owner)
    set(cached "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
    if(reply_cuda_is_off AND owner STREQUAL "DEFAULT" AND cached STREQUAL "${_ArchResolve_CACHED}")
        unset(CMAKE_CUDA_ARCHITECTURES CACHE)
    elseif(NOT "${reply_cuda_offered}" STREQUAL "")
        if(
            owner STREQUAL "DEFAULT"
            AND (cached OR (reply_cuda_defines_early AND NOT CMAKE_CUDA_ARCHITECTURES))
        )
            _archresolve_cache_list("${reply_cuda_offered}")
        endif()
        set(current "${CMAKE_CUDA_ARCHITECTURES}")
        _archresolve_is_marked("${current}" is_ours)
        if(
            current STREQUAL "native"
            OR (is_ours AND NOT current STREQUAL reply_cuda_offered)
            OR (owner STREQUAL "USER" AND current STREQUAL cached)
        )
            set(CMAKE_CUDA_ARCHITECTURES "${reply_cuda_offered}" PARENT_SCOPE)
        endif()
    endif()
endmacro()

# Each try_compile() is a project of that name, and check.cmake replaces `native` there. The
# project's own variables stay as it wrote them, since it may match or split them.
macro(_archresolve_reach_compile_checks)
    if(reply_changes_checks)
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
