# CMAKE_PROJECT_INCLUDE_BEFORE: runs at the start of every project().
foreach(_ArchResolve_file IN LISTS _ArchResolve_THEIR_BEFORE)
    include("${_ArchResolve_file}")
endforeach()
include("${CMAKE_CURRENT_LIST_DIR}/start.cmake")

_archresolve_take_project_include()
