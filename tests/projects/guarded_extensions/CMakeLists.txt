cmake_minimum_required(VERSION 3.18)
project(guarded_extensions LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
include(ArchResolve)
archresolve_cpu()

python_add_library(c_api MODULE WITH_SOABI c_api.cpp initialiser.cpp)
archresolve_cpu_guard(c_api)

if(BINDINGS)
    find_package(pybind11 CONFIG REQUIRED)
    find_package(nanobind CONFIG REQUIRED)
    add_library(pybind11_code OBJECT with_pybind11.cpp initialiser.cpp)
    target_link_libraries(pybind11_code PRIVATE pybind11::module)
    set_property(TARGET pybind11_code PROPERTY POSITION_INDEPENDENT_CODE ON)
    foreach(kind IN ITEMS bare guarded)
        pybind11_add_module(${kind} $<TARGET_OBJECTS:pybind11_code>)
        set_target_properties(
            ${kind}
            PROPERTIES OUTPUT_NAME with_pybind11 LIBRARY_OUTPUT_DIRECTORY ${kind}
        )
    endforeach()
    archresolve_cpu_guard(guarded)

    nanobind_add_module(with_nanobind with_nanobind.cpp initialiser.cpp)
    archresolve_cpu_guard(with_nanobind)
endif()
