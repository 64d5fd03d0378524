# The -C file of --cmake-args and `run`. Unlike a -D, it can keep what the user has already set.
get_filename_component(_ArchResolve_modules "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)

# CMAKE_MODULE_PATH is the project's, which may take it for one folder. Ours goes on it only for a
# project that names the module; module_path.cmake does the same for its other files.
file(GLOB _ArchResolve_files "${CMAKE_SOURCE_DIR}/CMakeLists.txt" "${CMAKE_SOURCE_DIR}/*.cmake")
file(GLOB_RECURSE _ArchResolve_more "${CMAKE_SOURCE_DIR}/cmake/*.cmake")
foreach(_ArchResolve_file IN LISTS _ArchResolve_files _ArchResolve_more)
    file(STRINGS "${_ArchResolve_file}" _ArchResolve_lines REGEX "ArchResolve" LIMIT_COUNT 1)
    if(_ArchResolve_lines)
        set(_ArchResolve_path ${CMAKE_MODULE_PATH} "${_ArchResolve_modules}")
        list(REMOVE_DUPLICATES _ArchResolve_path)
        set(CMAKE_MODULE_PATH "${_ArchResolve_path}" CACHE STRING "" FORCE)
        break()
    endif()
endforeach()
set(ArchResolve_DIR "${_ArchResolve_modules}" CACHE INTERNAL "")

if(NOT "${CMAKE_PROJECT_INCLUDE_BEFORE}" MATCHES "^$|/apply/before-project\\.cmake$")
    set(_ArchResolve_THEIR_BEFORE "${CMAKE_PROJECT_INCLUDE_BEFORE}" CACHE INTERNAL "")
endif()
set(CMAKE_PROJECT_INCLUDE_BEFORE
    "${CMAKE_CURRENT_LIST_DIR}/before-project.cmake"
    CACHE FILEPATH
    ""
    FORCE
)
if("${CMAKE_PROJECT_INCLUDE}" MATCHES "^$|/apply/after-project\\.cmake$")
    set(CMAKE_PROJECT_INCLUDE
        "${CMAKE_CURRENT_LIST_DIR}/after-project.cmake"
        CACHE FILEPATH
        ""
        FORCE
    )
endif()

# A -DCMAKE_CUDA_ARCHITECTURES of ours may follow, so set aside one that is the user's.
set(_ArchResolve_OVERWRITTEN "" CACHE INTERNAL "")
if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.19)
    include("${_ArchResolve_modules}/ArchResolve.cmake")
    # In a new folder, only the command line can have filled the cache so far.
    if(DEFINED CACHE{CMAKE_CACHEFILE_DIR})
        _archresolve_notice_edit(CMAKE_CUDA_ARCHITECTURES FALSE)
    else()
        _archresolve_notice_edit(CMAKE_CUDA_ARCHITECTURES TRUE)
    endif()
    _archresolve_owner_of_cached_list(CUDA CMAKE_CUDA_ARCHITECTURES _ArchResolve_owner)
    if(_ArchResolve_owner STREQUAL "USER")
        set(_ArchResolve_OVERWRITTEN "$CACHE{CMAKE_CUDA_ARCHITECTURES}" CACHE INTERNAL "")
    endif()
endif()

# Those two variables are our only ways in, and a project's own values hide the cached ones.
if(EXISTS "${CMAKE_SOURCE_DIR}/CMakeLists.txt" AND COMMAND _archresolve_warn)
    file(READ "${CMAKE_SOURCE_DIR}/CMakeLists.txt" _ArchResolve_code)
    set(_ArchResolve_set "(^|\n)[ \t]*[Ss][Ee][Tt] *\\( *CMAKE_PROJECT_INCLUDE")
    if(
        _ArchResolve_code MATCHES "${_ArchResolve_set}_BEFORE "
        AND _ArchResolve_code MATCHES "${_ArchResolve_set} "
    )
        if(_ArchResolve_REQUEST MATCHES "[.]strict=([^,]*)")
            set_property(GLOBAL PROPERTY _ArchResolve_STRICT "${CMAKE_MATCH_1}")
        endif()
        _archresolve_warn(
            shut-out
            "the project sets CMAKE_PROJECT_INCLUDE and CMAKE_PROJECT_INCLUDE_BEFORE, which shuts archresolve out"
            "build with `archresolve run SETTINGS -- cmake --build ${CMAKE_BINARY_DIR}`"
        )
    endif()
endif()
