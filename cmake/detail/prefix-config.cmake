# Installed as PREFIX/share/cmake/ArchResolve/ArchResolveConfig.cmake. Where the package itself is
# depends on the Python version and on how it was installed, so its command is asked.
find_program(
    _ArchResolve_COMMAND
    archresolve
    PATHS "${CMAKE_CURRENT_LIST_DIR}/../../.."
    PATH_SUFFIXES bin Scripts
    NO_DEFAULT_PATH
    NO_CMAKE_FIND_ROOT_PATH
)
execute_process(
    COMMAND "${_ArchResolve_COMMAND}" --print cmake-dir
    OUTPUT_VARIABLE _ArchResolve_folder
    OUTPUT_STRIP_TRAILING_WHITESPACE
)
if(EXISTS "${_ArchResolve_folder}/ArchResolveConfig.cmake")
    include("${_ArchResolve_folder}/ArchResolveConfig.cmake")
else()
    set(ArchResolve_FOUND FALSE)
    set(ArchResolve_NOT_FOUND_MESSAGE "Its `archresolve` command does not run; reinstall it.")
endif()
unset(_ArchResolve_COMMAND CACHE)
unset(_ArchResolve_folder)
