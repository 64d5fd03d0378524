# As a subproject (FetchContent, add_subdirectory) this only provides the CMake module, which needs
# nothing built. At the top it builds the probe for the Python package.
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    set(CMAKE_MODULE_PATH ${CMAKE_MODULE_PATH} "${CMAKE_CURRENT_LIST_DIR}/cmake" PARENT_SCOPE)
    include("${CMAKE_CURRENT_LIST_DIR}/cmake/ArchResolve.cmake")
    return()
endif()

cmake_minimum_required(VERSION 3.18...4.5)
project(archresolve LANGUAGES CXX)

# The probe has to load on the oldest CPU, whatever CXXFLAGS asks for.
foreach(variable IN ITEMS CMAKE_CXX_FLAGS CMAKE_CXX_FLAGS_RELEASE)
    string(REGEX REPLACE " [-/]arch:[^ ]+" "" ${variable} " ${${variable}}")
    string(REGEX MATCHALL " -m[^ ]+" machine_flags "${${variable}}")
    list(FILTER machine_flags EXCLUDE REGEX "^ -m(32|64|abi=|macos|branch-protection)")
    foreach(flag IN LISTS machine_flags)
        string(REPLACE "${flag} " " " ${variable} "${${variable}} ")
    endforeach()
endforeach()

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
pybind11_add_module(_probe NO_EXTRAS csrc/probe/module.cpp)
target_compile_features(_probe PRIVATE cxx_std_17)

install(TARGETS _probe LIBRARY DESTINATION archresolve)
install(FILES src/archresolve.pth src/archresolve.start src/_archresolve_provider.py DESTINATION .)
install(DIRECTORY cmake/ DESTINATION archresolve/cmake PATTERN bin EXCLUDE)
install(PROGRAMS cmake/apply/bin/cmake DESTINATION archresolve/cmake/apply/bin)
install(DIRECTORY csrc/guard DESTINATION archresolve/cmake)
# find_package() looks under each prefix whose bin folder is on PATH.
install(
    FILES cmake/detail/prefix-config.cmake
    DESTINATION "${SKBUILD_DATA_DIR}/share/cmake/ArchResolve"
    RENAME ArchResolveConfig.cmake
)
