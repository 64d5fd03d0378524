# The sources of a finished target, for describe_project.cmake.

# The files in a value of SOURCES that may be compiled.
function(_archresolve_files_in listed out)
    string(GENEX_STRIP "${listed}" plain)
    # Those under a condition, as in $<$<BOOL:ON>:simd.cpp>.
    string(REGEX MATCHALL "[^:;<>,]+\\.(c|cc|cpp|cxx|cu|hip)[;>]" conditional "${listed}")
    string(REPLACE ">" "" conditional "${conditional}")
    list(APPEND plain ${conditional})
    list(REMOVE_DUPLICATES plain)
    list(
        FILTER plain
        EXCLUDE
        REGEX "\\.(h|hh|hpp|hxx|cuh|inl)$|/archresolve-guard/[^/]+/(guard|select)"
    )
    set(${out} "${plain}" PARENT_SCOPE)
endfunction()

# Sets `sources`, `cuda_sources` and `hip_sources` to full paths, and records each one's own flags.
function(_archresolve_describe_sources listed)
    _archresolve_files_in("${listed}" plain)
    set(sources "")
    set(cuda_sources "")
    set(hip_sources "")
    foreach(source IN LISTS plain)
        get_filename_component(path "${source}" ABSOLUTE BASE_DIR "${source_dir}")
        if(NOT EXISTS "${path}")
            get_filename_component(path "${source}" ABSOLUTE BASE_DIR "${directory}")
        endif()
        list(APPEND sources "${path}")
        foreach(name IN ITEMS COMPILE_FLAGS COMPILE_OPTIONS)
            get_source_file_property(value "${path}" DIRECTORY "${directory}" ${name})
            if(NOT value STREQUAL "NOTFOUND")
                _archresolve_record_text(SOURCE ${name} "${directory}" "${path}" "${value}")
            endif()
        endforeach()
        if(CMAKE_CUDA_COMPILER_LOADED)
            _archresolve_is_cuda_source("${path}" is_cuda)
            if(is_cuda)
                list(APPEND cuda_sources "${path}")
            endif()
        endif()
        if(CMAKE_HIP_COMPILER_LOADED)
            _archresolve_language_of("${path}" language)
            if(language STREQUAL "HIP" OR (NOT language AND path MATCHES "\\.hip$"))
                list(APPEND hip_sources "${path}")
            endif()
        endif()
    endforeach()
    set(hip_sources "${hip_sources}" PARENT_SCOPE)
    set(sources "${sources}" PARENT_SCOPE)
    set(cuda_sources "${cuda_sources}" PARENT_SCOPE)
endfunction()

function(_archresolve_language_of path out)
    set(language "")
    if(EXISTS "${path}") # asking the language of any other file may be an error
        get_source_file_property(language "${path}" DIRECTORY "${directory}" LANGUAGE)
    endif()
    set(${out} "${language}" PARENT_SCOPE)
endfunction()

function(_archresolve_is_cuda_source path out)
    _archresolve_language_of("${path}" language)
    set(${out} FALSE PARENT_SCOPE)
    if(language STREQUAL "CUDA" OR (NOT language AND path MATCHES "\\.cu$"))
        # FindCUDA lists its sources, but compiles them by itself.
        get_source_file_property(is_only_listed "${path}" DIRECTORY "${directory}" HEADER_FILE_ONLY)
        if(NOT is_only_listed)
            set(${out} TRUE PARENT_SCOPE)
        endif()
    endif()
endfunction()
