# CMAKE_PROJECT_INCLUDE: runs at the end of every project().
include("${CMAKE_CURRENT_LIST_DIR}/start.cmake")
foreach(_ArchResolve_file IN LISTS _ArchResolve_THEIR_AFTER)
    include("${_ArchResolve_file}")
endforeach()
_archresolve_after_project()
