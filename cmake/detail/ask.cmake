# Asking the resolver. A caller clears `question`, adds to it with _archresolve_tell(), and calls
# _archresolve_ask(), which sets the variables answer_*. The keys are read in apply/cmake_query.py.

function(_archresolve_tell key value)
    string(REGEX REPLACE "[\r\n]" " " line "${key}=${value}")
    set(question "${question}${line}\n" PARENT_SCOPE)
endfunction()

macro(_archresolve_ask topic)
    _archresolve_run(${topic} answer)
    cmake_language(EVAL CODE "${answer}")
endmacro()

function(_archresolve_run topic out)
    _archresolve_tell(topic ${topic})
    _archresolve_tell_settings()
    _archresolve_tell_compilers()
    _archresolve_tell_toolkit()
    set(stem "${CMAKE_BINARY_DIR}/CMakeFiles/archresolve")
    file(WRITE "${stem}/question" "${question}")
    _archresolve_python(python)
    execute_process(
        COMMAND
            "${python}" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/launch.py" "${stem}/question"
            "${stem}/answer"
        RESULT_VARIABLE status
        OUTPUT_VARIABLE said
        ERROR_VARIABLE said
    )
    if(NOT status EQUAL 0)
        string(STRIP "${said}" said)
        _archresolve_fail(
            no-python
            "${python} could not run archresolve (${status}) ${said}"
            "name a Python 3.10 or later: pass -DArchResolve_PYTHON=PATH"
        )
    endif()
    file(READ "${stem}/answer" answer)
    set(${out} "${answer}" PARENT_SCOPE)
endfunction()

function(_archresolve_tell_settings)
    get_cmake_property(names VARIABLES)
    list(FILTER names INCLUDE REGEX "^ARCHRESOLVE_")
    list(REMOVE_DUPLICATES names)
    foreach(name IN LISTS names)
        _archresolve_tell(${name} "${${name}}")
    endforeach()
    _archresolve_tell(request "${_ArchResolve_REQUEST}")
    _archresolve_tell(earlier_environment "${_ArchResolve_ENVIRONMENT}")
    _archresolve_tell(source_dir "${CMAKE_SOURCE_DIR}")
    _archresolve_tell(under_pip "${SKBUILD}")
    set(question "${question}" PARENT_SCOPE)
endfunction()

function(_archresolve_tell_compilers)
    if(CMAKE_CROSSCOMPILING)
        _archresolve_tell(cross TRUE)
    endif()
    _archresolve_tell(osx_architectures "${CMAKE_OSX_ARCHITECTURES}")
    set(first "")
    foreach(language IN ITEMS CXX C)
        if(NOT CMAKE_${language}_COMPILER_LOADED)
            continue()
        endif()
        _archresolve_compiler_command(${language} command)
        set(identity "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}")
        if(first STREQUAL "")
            set(first "${identity}")
            _archresolve_tell(cxx "${command}")
        elseif(NOT identity STREQUAL first)
            _archresolve_tell(other_compiler "${command}")
        endif()
    endforeach()
    set(question "${question}" PARENT_SCOPE)
endfunction()

function(_archresolve_compiler_command language out)
    separate_arguments(command NATIVE_COMMAND "${CMAKE_${language}_COMPILER_ARG1}")
    list(PREPEND command "${CMAKE_${language}_COMPILER}")
    if(CMAKE_${language}_COMPILER_TARGET AND CMAKE_${language}_COMPILER_ID MATCHES "Clang")
        list(APPEND command "--target=${CMAKE_${language}_COMPILER_TARGET}")
    endif()
    if(APPLE AND CMAKE_OSX_ARCHITECTURES MATCHES "^[^;]+$")
        list(APPEND command -arch ${CMAKE_OSX_ARCHITECTURES})
    endif()
    if(CMAKE_SYSROOT)
        list(APPEND command "--sysroot=${CMAKE_SYSROOT}")
    endif()
    set(${out} "${command}" PARENT_SCOPE)
endfunction()

function(_archresolve_tell_toolkit)
    _archresolve_enabled_cuda_compiler(enabled)
    _archresolve_tell(enabled_cuda_compiler "${enabled}")
    # What an earlier answer announced is not a choice, so it is chosen afresh.
    if(CMAKE_CUDA_COMPILER AND NOT CMAKE_CUDA_COMPILER STREQUAL "${_ArchResolve_COMPILER}")
        list(GET CMAKE_CUDA_COMPILER 0 compiler)
        _archresolve_tell(cuda_compiler "${compiler}")
    endif()
    if(NOT "${CUDAToolkit_ROOT}" STREQUAL "${_ArchResolve_ROOT}")
        _archresolve_tell(toolkit_root "${CUDAToolkit_ROOT}")
    endif()
    if(enabled OR NOT "${CMAKE_CUDA_HOST_COMPILER}" STREQUAL "${_ArchResolve_HOST}")
        _archresolve_tell(cuda_host "${CMAKE_CUDA_HOST_COMPILER}")
    endif()
    _archresolve_tell(cuda_flags "${CMAKE_CUDA_FLAGS}")
    set(question "${question}" PARENT_SCOPE)
endfunction()

# For `requires`: where this directory's targets will look.
function(_archresolve_tell_search_paths)
    get_directory_property(folders INCLUDE_DIRECTORIES)
    _archresolve_tell(include_dirs "${folders};${CMAKE_REQUIRED_INCLUDES}")
    _archresolve_tell(prefixes "${CMAKE_PREFIX_PATH};${CUDNN_ROOT};${NCCL_ROOT}")
    set(question "${question}" PARENT_SCOPE)
endfunction()

# A change to a machine file or to pyproject.toml configures again. So that the same does not
# quietly lose a setting that was only in the environment, the next configure is told of those.
function(_archresolve_remember_inputs)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${answer_inputs})
    set(_ArchResolve_ENVIRONMENT "${answer_environment}" CACHE INTERNAL "")
endfunction()
