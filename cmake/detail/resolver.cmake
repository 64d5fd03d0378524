# Running the resolver. A caller clears `query`, adds fields to it, and calls
# _archresolve_run_resolver(), which sets the variables reply_*. The fields are declared in
# apply/cmake_query.py and apply/cmake_reply.py.

function(_archresolve_add_field name value)
    string(REGEX REPLACE "[\r\n]" " " line "${name}=${value}")
    set(query "${query}${line}\n" PARENT_SCOPE)
endfunction()

# One more record of a field that holds names with values.
function(_archresolve_add_variable field name value)
    string(REGEX REPLACE "[\r\n]" " " value "${value}")
    set(query "${query}[${field}]\nname=${name}\nvalue=${value}\n[]\n" PARENT_SCOPE)
endfunction()

# A setting that the project gives as an argument of one of our functions.
function(_archresolve_add_argument setting origin value)
    string(APPEND query "[arguments]\nsetting=${setting}\norigin=${origin}\n")
    _archresolve_add_field(value "${value}")
    set(query "${query}[]\n" PARENT_SCOPE)
endfunction()

macro(_archresolve_run_resolver topic)
    _archresolve_exchange(${topic} reply)
    cmake_language(EVAL CODE "${reply}")
endmacro()

function(_archresolve_exchange topic out)
    _archresolve_add_field(topic ${topic})
    _archresolve_describe_settings()
    _archresolve_describe_compilers()
    _archresolve_describe_toolkit()
    set(stem "${CMAKE_BINARY_DIR}/CMakeFiles/archresolve")
    file(WRITE "${stem}/query" "${query}")
    _archresolve_python(python)
    execute_process(
        COMMAND
            "${python}" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/launch.py" "${stem}/query"
            "${stem}/reply"
        RESULT_VARIABLE status
        OUTPUT_VARIABLE said
        ERROR_VARIABLE said
    )
    string(STRIP "${said}" said)
    # launch.py exits with 70 if it cannot load the resolver, and a signal is given by its name.
    if(status MATCHES "^70$|Segmentation|Illegal|Bus error|[Aa]borted")
        _archresolve_fail(
            internal-error
            "archresolve crashed (${status}) ${said}"
            "reinstall it; if that does not help, report this, with the file ${stem}/query"
        )
    elseif(NOT status EQUAL 0)
        _archresolve_fail(
            no-python
            "${python} could not run archresolve (${status}) ${said}"
            "name a Python 3.10 or later: pass -DArchResolve_PYTHON=PATH"
        )
    endif()
    file(READ "${stem}/reply" reply)
    set(${out} "${reply}" PARENT_SCOPE)
endfunction()

function(_archresolve_describe_settings)
    get_cmake_property(names VARIABLES)
    list(FILTER names INCLUDE REGEX "^ARCHRESOLVE_")
    list(REMOVE_DUPLICATES names)
    foreach(name IN LISTS names)
        _archresolve_add_variable(defines ${name} "${${name}}")
    endforeach()
    _archresolve_add_field(request "${_ArchResolve_REQUEST}")
    _archresolve_add_field(earlier_environment "${_ArchResolve_ENVIRONMENT}")
    _archresolve_add_field(source_dir "${CMAKE_SOURCE_DIR}")
    _archresolve_add_field(under_pip "${SKBUILD}")
    set(query "${query}" PARENT_SCOPE)
endfunction()

function(_archresolve_describe_compilers)
    if(CMAKE_CROSSCOMPILING)
        _archresolve_add_field(cross TRUE)
    endif()
    _archresolve_add_field(osx_architectures "${CMAKE_OSX_ARCHITECTURES}")
    set(first "")
    foreach(language IN ITEMS CXX C)
        if(NOT CMAKE_${language}_COMPILER_LOADED)
            continue()
        endif()
        _archresolve_compiler_command(${language} command)
        set(identity "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}")
        if(first STREQUAL "")
            set(first "${identity}")
            _archresolve_add_field(cxx "${command}")
        elseif(NOT identity STREQUAL first)
            _archresolve_add_field(other_compiler "${command}")
        endif()
    endforeach()
    set(query "${query}" PARENT_SCOPE)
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

function(_archresolve_describe_toolkit)
    _archresolve_enabled_cuda_compiler(enabled)
    _archresolve_add_field(enabled_cuda_compiler "${enabled}")
    # What an earlier answer announced is not a choice, so it is chosen afresh.
    if(CMAKE_CUDA_COMPILER AND NOT CMAKE_CUDA_COMPILER STREQUAL "${_ArchResolve_COMPILER}")
        list(GET CMAKE_CUDA_COMPILER 0 compiler)
        _archresolve_add_field(cuda_compiler "${compiler}")
    endif()
    if(NOT "${CUDAToolkit_ROOT}" STREQUAL "${_ArchResolve_ROOT}")
        _archresolve_add_field(toolkit_root "${CUDAToolkit_ROOT}")
    endif()
    if(enabled OR NOT "${CMAKE_CUDA_HOST_COMPILER}" STREQUAL "${_ArchResolve_HOST}")
        _archresolve_add_field(cuda_host "${CMAKE_CUDA_HOST_COMPILER}")
    endif()
    _archresolve_add_field(cuda_flags "${CMAKE_CUDA_FLAGS}")
    set(query "${query}" PARENT_SCOPE)
endfunction()

# For `requires`: where this directory's targets will look.
function(_archresolve_describe_search_paths)
    get_directory_property(folders INCLUDE_DIRECTORIES)
    _archresolve_add_field(include_dirs "${folders};${CMAKE_REQUIRED_INCLUDES}")
    _archresolve_add_field(prefixes "${CMAKE_PREFIX_PATH};${CUDNN_ROOT};${NCCL_ROOT}")
    set(query "${query}" PARENT_SCOPE)
endfunction()

# A change to a machine file or to pyproject.toml configures again. So that the same does not
# quietly lose a setting that was only in the environment, the next configure is told of those.
function(_archresolve_remember_inputs)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${reply_inputs})
    set(_ArchResolve_ENVIRONMENT "${reply_environment}" CACHE INTERNAL "")
endfunction()
