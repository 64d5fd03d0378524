# archresolve_cuda_sources(<target> SOURCES <file>...
#                          [FEATURES <feature>...] [SUPPORTED <cuda-target>...] [DEFINE <name>])
#
# Builds the sources only for those of the target's architectures that have the features, adding a
# suffix where one is needed. With no such architecture the sources are dropped.
#
#   archresolve_cuda_sources(ops SOURCES bf16.cu FEATURES bf16 DEFINE HAVE_BF16)
#
# Unless they are dropped, the target and its users get the macros HAVE_BF16, and HAVE_BF16_SMS as
# in `int sms[] = {HAVE_BF16_SMS};`. CMake variables of the same names are set either way.
function(archresolve_cuda_sources target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "DEFINE" "SOURCES;FEATURES;SUPPORTED")
    set(usage "archresolve_cuda_sources(target SOURCES files... [FEATURES names...]")
    string(APPEND usage " [SUPPORTED targets...] [DEFINE name])")
    _archresolve_check_arguments("${usage}")
    _archresolve_check_target("${target}" "archresolve_cuda_sources()")
    if(NOT arg_SOURCES)
        _archresolve_fail(bad-usage "there are no SOURCES" "write ${usage}")
    endif()

    set(answer_cuda_sms "")
    set(built FALSE)
    if(CMAKE_CUDA_COMPILER_LOADED)
        _archresolve_list_of_target(${target} architectures)
        set(question "")
        set(caller archresolve_cuda_sources)
        _archresolve_tell(target_architectures "${architectures}")
        _archresolve_tell("argument:cuda-features:${caller}(FEATURES)" "${arg_FEATURES}")
        _archresolve_tell("argument:cuda-supported:${caller}(SUPPORTED)" "${arg_SUPPORTED}")
        _archresolve_ask(sources)
        _archresolve_report()
    elseif(ArchResolve_CUDA_FOUND)
        _archresolve_fail(
            bad-usage
            "archresolve_cuda_sources() comes before CUDA is enabled"
            "call enable_language(CUDA) first"
        )
    endif()

    list(JOIN arg_SOURCES ", " names)
    if(answer_cuda_sms)
        set(built TRUE)
        message(STATUS "archresolve: ${names}: ${answer_cuda_architectures}")
        if(answer_cuda_architectures STREQUAL architectures)
            target_sources(${target} PRIVATE ${arg_SOURCES})
        else()
            _archresolve_add_objects(${target} "${arg_SOURCES}" "${answer_cuda_architectures}")
        endif()
    else()
        message(STATUS "archresolve: ${names}: left out, since no architecture can have it")
    endif()
    if(arg_DEFINE AND built)
        # nvcc splits an option's value at each bare comma.
        list(JOIN answer_cuda_sms "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:\\>," sms)
        target_compile_definitions(${target} PUBLIC ${arg_DEFINE} "${arg_DEFINE}_SMS=${sms}")
    endif()
    if(arg_DEFINE)
        set(${arg_DEFINE} ${built} PARENT_SCOPE)
        set(${arg_DEFINE}_SMS "${answer_cuda_sms}" PARENT_SCOPE)
    endif()
endfunction()

function(_archresolve_list_of_target target out)
    get_property(architectures TARGET ${target} PROPERTY CUDA_ARCHITECTURES)
    _archresolve_is_marked("${architectures}" ours)
    _archresolve_cached_choice(chosen)
    set(is_default FALSE)
    if(chosen STREQUAL "" AND architectures STREQUAL "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
        set(is_default TRUE)
    endif()
    if(NOT ours AND (is_default OR NOT architectures MATCHES "^[1-9]"))
        _archresolve_fail(
            bad-usage
            "the CUDA_ARCHITECTURES of ${target} are '${architectures}', not a list that was chosen"
            "call archresolve_cuda() before creating the target, and do not turn it off"
        )
    endif()
    set(${out} "${architectures}" PARENT_SCOPE)
endfunction()

# CUDA_ARCHITECTURES does nothing on a source file, so the sources get a target that mirrors theirs.
function(_archresolve_add_objects target sources architectures)
    string(MD5 key "${sources}")
    string(SUBSTRING ${key} 0 6 key)
    set(objects ${target}_cuda_${key})
    add_library(${objects} OBJECT EXCLUDE_FROM_ALL ${sources})
    set_property(TARGET ${objects} PROPERTY CUDA_ARCHITECTURES "${architectures}")
    set_property(TARGET ${objects} PROPERTY _ArchResolve_MIRRORS ${target})
    foreach(kind IN ITEMS COMPILE_DEFINITIONS COMPILE_FEATURES COMPILE_OPTIONS INCLUDE_DIRECTORIES)
        set_property(TARGET ${objects} PROPERTY ${kind} "$<TARGET_PROPERTY:${target},${kind}>")
    endforeach()
    target_sources(${target} PRIVATE "$<TARGET_OBJECTS:${objects}>")
    # Tells `archresolve check` that the shorter list is on purpose.
    set(record "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${objects}.h")
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/detail/gated.h.in" "${record}" @ONLY)
    if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
        target_compile_options(${objects} PRIVATE "SHELL:-include \"${record}\"")
    endif()
    # With -rdc, nvlink would warn of each architecture that these objects rightly lack.
    set(quiet "$<$<CUDA_COMPILER_ID:NVIDIA>:-Xnvlink=--suppress-arch-warning>")
    target_link_options(${target} PRIVATE "$<DEVICE_LINK:${quiet}>")

    # The other properties take no generator expression, and may yet be set.
    _archresolve_mirror(${target} ${objects})
    if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.19)
        set(defer "cmake_language(DEFER DIRECTORY [==[${CMAKE_SOURCE_DIR}]==]")
        cmake_language(EVAL CODE "${defer} CALL _archresolve_mirror ${target} ${objects})")
    else()
        set_property(GLOBAL APPEND PROPERTY _ArchResolve_MIRRORS ${objects})
        variable_watch(CMAKE_CURRENT_LIST_DIR _archresolve_mirror_all)
    endif()
endfunction()

# CMake 3.18 cannot defer a call, but it changes that variable at the end of every file.
function(_archresolve_mirror_all variable access)
    if(access STREQUAL "MODIFIED_ACCESS")
        get_property(mirrors GLOBAL PROPERTY _ArchResolve_MIRRORS)
        foreach(objects IN LISTS mirrors)
            get_property(target TARGET ${objects} PROPERTY _ArchResolve_MIRRORS)
            _archresolve_mirror(${target} ${objects})
        endforeach()
    endif()
endfunction()

function(_archresolve_mirror target objects)
    set(properties COMPILE_FLAGS COMPILE_WARNING_AS_ERROR CUDA_SEPARABLE_COMPILATION LINK_LIBRARIES)
    list(APPEND properties POSITION_INDEPENDENT_CODE VISIBILITY_INLINES_HIDDEN MSVC_RUNTIME_LIBRARY)
    list(APPEND properties INTERPROCEDURAL_OPTIMIZATION CUDA_RUNTIME_LIBRARY JOB_POOL_COMPILE)
    foreach(
        name
        IN
        ITEMS STANDARD STANDARD_REQUIRED EXTENSIONS VISIBILITY_PRESET COMPILER_LAUNCHER
    )
        list(APPEND properties CUDA_${name} CXX_${name})
    endforeach()
    foreach(property IN LISTS properties)
        get_property(is_set TARGET ${target} PROPERTY ${property} SET)
        if(is_set)
            get_property(value TARGET ${target} PROPERTY ${property})
            set_property(TARGET ${objects} PROPERTY ${property} "${value}")
        endif()
    endforeach()
    get_property(dependencies TARGET ${target} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
    if(dependencies)
        add_dependencies(${objects} ${dependencies})
    endif()

    # A shared library's sources see its export macro; an object library has none.
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(type MATCHES "^(SHARED|MODULE)_LIBRARY$")
        string(MAKE_C_IDENTIFIER "${target}_EXPORTS" symbol)
        get_property(is_set TARGET ${target} PROPERTY DEFINE_SYMBOL SET)
        if(is_set)
            get_property(symbol TARGET ${target} PROPERTY DEFINE_SYMBOL)
        endif()
        set(inherited "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
        set_property(TARGET ${objects} PROPERTY COMPILE_DEFINITIONS "${inherited}" ${symbol})
    endif()
endfunction()
