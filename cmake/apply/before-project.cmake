# CMAKE_PROJECT_INCLUDE_BEFORE: runs at the start of every project().
foreach(_ArchResolve_file IN LISTS _ArchResolve_THEIR_BEFORE)
    include("${_ArchResolve_file}")
endforeach()
include("${CMAKE_CURRENT_LIST_DIR}/start.cmake")

# Before 3.29 the variable holds one file, so ours stands in for the user's and then includes it.
if(NOT "${CMAKE_PROJECT_INCLUDE}" MATCHES "/apply/after-project\\.cmake$")
    set(_ArchResolve_THEIR_AFTER "${CMAKE_PROJECT_INCLUDE}")
    set(CMAKE_PROJECT_INCLUDE "${CMAKE_CURRENT_LIST_DIR}/after-project.cmake")
endif()
