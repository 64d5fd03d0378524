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
    string(APPEND usage " [SUPPORTED architectures...] [DEFINE name])")
    _archresolve_check_arguments("${usage}")
    _archresolve_check_target("${target}" "archresolve_cuda_sources()")
    if(NOT arg_SOURCES)
        _archresolve_fail(bad-usage "there are no SOURCES" "write ${usage}")
    endif()

    set(reply_sms "")
    set(built FALSE)
    if(CMAKE_CUDA_COMPILER_LOADED)
        _archresolve_list_of_target(${target} architectures)
        set(query "")
        set(caller archresolve_cuda_sources)
        _archresolve_add_field(architectures "${architectures}")
        _archresolve_add_argument(cuda-features "${caller}(FEATURES)" "${arg_FEATURES}")
        _archresolve_add_argument(cuda-supported "${caller}(SUPPORTED)" "${arg_SUPPORTED}")
        _archresolve_run_resolver(cuda_sources)
        _archresolve_report()
    elseif(ArchResolve_CUDA_FOUND)
        _archresolve_fail(
            bad-usage
            "archresolve_cuda_sources() comes before CUDA is enabled"
            "call enable_language(CUDA) first"
        )
    endif()

    _archresolve_take_out(${target} "${arg_SOURCES}")
    list(JOIN arg_SOURCES ", " names)
    if(reply_sms)
        set(built TRUE)
        message(STATUS "archresolve: ${names}: ${reply_architectures}")
        if(reply_architectures STREQUAL architectures)
            target_sources(${target} PRIVATE ${arg_SOURCES})
        else()
            _archresolve_add_cuda_objects(${target} "${arg_SOURCES}" "${reply_architectures}")
        endif()
    else()
        message(STATUS "archresolve: ${names}: left out, since no architecture can have it")
    endif()
    if(arg_DEFINE AND built)
        # nvcc splits an option's value at each bare comma.
        list(JOIN reply_sms "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:\\>," sms)
        target_compile_definitions(${target} PUBLIC ${arg_DEFINE} "${arg_DEFINE}_SMS=${sms}")
    endif()
    if(arg_DEFINE)
        set(${arg_DEFINE} ${built} PARENT_SCOPE)
        set(${arg_DEFINE}_SMS "${reply_sms}" PARENT_SCOPE)
    endif()
endfunction()

# CUDA_ARCHITECTURES does nothing on a source file, so the sources get a target of their own.
function(_archresolve_add_cuda_objects target sources architectures)
    string(MD5 key "${sources}")
    string(SUBSTRING ${key} 0 6 key)
    set(objects ${target}_cuda_${key})
    _archresolve_take_objects(${target} ${objects})
    _archresolve_add_mirror(${target} ${objects} "${sources}")
    set_property(TARGET ${objects} PROPERTY CUDA_ARCHITECTURES "${architectures}")
    # Tells `archresolve check` that the shorter list is on purpose.
    set(record "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${objects}.h")
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/detail/gated.h.in" "${record}" @ONLY)
    if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
        target_compile_options(${objects} PRIVATE "SHELL:-include \"${record}\"")
    endif()
    # With -rdc, nvlink would warn of each architecture that these objects rightly lack.
    set(quiet "$<$<CUDA_COMPILER_ID:NVIDIA>:-Xnvlink=--suppress-arch-warning>")
    target_link_options(${target} PRIVATE "$<DEVICE_LINK:${quiet}>")
endfunction()

function(_archresolve_list_of_target target out)
    _archresolve_settle_list(CUDA ${target} is_default)
    get_property(architectures TARGET ${target} PROPERTY CUDA_ARCHITECTURES)
    if(is_default OR NOT architectures MATCHES "^[1-9]")
        _archresolve_fail(
            bad-usage
            "the CUDA_ARCHITECTURES of ${target} are '${architectures}', not a list that was chosen"
            "call archresolve_cuda() before creating the target, and do not turn it off"
        )
    endif()
    set(${out} "${architectures}" PARENT_SCOPE)
endfunction()
