# Applying the answer to a project that never mentions archresolve, in three steps:
#
#   early.cmake    gives the project a list before it can read one
#   watch.cmake    replaces `native` in variables, as they are set and as the generator reads them
#   finish.cmake   resolves once more when every target exists, and corrects each of them
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/../ArchResolve.cmake")
if(CMAKE_VERSION VERSION_LESS 3.19)
    _archresolve_fail(
        cmake-too-old
        "applying archresolve to an unedited project needs CMake 3.19, and this is ${CMAKE_VERSION}"
        "python3 -m pip install cmake"
    )
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.19...4.5)
foreach(_ArchResolve_file IN ITEMS early watch cpu_flags finish)
    include("${CMAKE_CURRENT_LIST_DIR}/${_ArchResolve_file}.cmake")
endforeach()
cmake_policy(POP)

# Through the environment, since CMake wipes the cache when a cached compiler changes.
if(_ArchResolve_CXX)
    set(ENV{CXX} "${_ArchResolve_CXX}")
endif()
_archresolve_watch()
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _archresolve_finish)
