# find_package(ArchResolve) defines the functions, and lets include(ArchResolve) work as well.
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
include("${CMAKE_CURRENT_LIST_DIR}/ArchResolve.cmake")
