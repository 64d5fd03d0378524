# Each source is named for the way it gets -march=native, or a CPU that the project chose.
cmake_minimum_required(VERSION 3.18)
set(CMAKE_C_FLAGS "-march=native")
project(native_everywhere LANGUAGES C CXX)

function(library name)
    file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp" "int ${name};")
    add_library(${name} STATIC "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp" ${ARGN})
endfunction()

add_library(before_project STATIC plain.c)
library(no_march)

library(target_option)
target_compile_options(target_option PRIVATE -O2 -march=native)

library(generator_expression)
target_compile_options(generator_expression PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-march=native>")

add_library(options INTERFACE)
target_compile_options(options INTERFACE -march=native)
library(interface_option)
target_link_libraries(interface_option PRIVATE options)

library(source_property)
set_source_files_properties(
    "${CMAKE_CURRENT_BINARY_DIR}/source_property.cpp"
    PROPERTIES COMPILE_FLAGS -march=native
)

library(beside_own_source sum.cpp)
set_source_files_properties(sum.cpp PROPERTIES COMPILE_OPTIONS -march=core2)

library(own_target)
target_compile_options(own_target PRIVATE -march=nehalem)

add_subdirectory(sub)
add_subdirectory(deliberate)
