# archresolve_cuda([MINIMUM <sm>] [SUPPORTED <target>...] [FEATURES <feature>...] [OPTIONAL])
#
# Sets CMAKE_CUDA_ARCHITECTURES for the targets created after the call. It may come before or after
# CUDA is enabled; called before, it can also choose the toolkit.
#
#   project(demo LANGUAGES CXX)
#   archresolve_cuda(MINIMUM 61 OPTIONAL)
#   if(ArchResolve_CUDA_FOUND)
#       enable_language(CUDA)
#   endif()
#
# Results: ArchResolve_CUDA_FOUND, _CUDA_ARCHITECTURES, _CUDA_SMS and _CUDA_GENCODE.
function(archresolve_cuda)
    cmake_parse_arguments(PARSE_ARGV 0 arg "OPTIONAL" "MINIMUM" "SUPPORTED;FEATURES")
    _archresolve_check_arguments(
        "archresolve_cuda([MINIMUM sm] [SUPPORTED architectures...] [FEATURES names...] [OPTIONAL])"
    )
    if(
        NOT CMAKE_SYSTEM_NAME
        AND (CMAKE_TOOLCHAIN_FILE OR NOT "$ENV{CMAKE_TOOLCHAIN_FILE}" STREQUAL "")
    )
        _archresolve_fail(
            bad-usage
            "archresolve_cuda() comes before project(), so it cannot see the toolchain file"
            "write project(NAME LANGUAGES CXX), then archresolve_cuda(), then enable_language(CUDA)"
        )
    endif()

    set(query "")
    _archresolve_add_field(parts "cuda;requires")
    _archresolve_add_argument(cuda-min "archresolve_cuda(MINIMUM)" "${arg_MINIMUM}")
    _archresolve_add_argument(cuda-supported "archresolve_cuda(SUPPORTED)" "${arg_SUPPORTED}")
    _archresolve_add_argument(cuda-features "archresolve_cuda(FEATURES)" "${arg_FEATURES}")
    if(arg_OPTIONAL)
        _archresolve_add_field(cuda_is_optional TRUE)
    else()
        _archresolve_add_field(cuda_is_required TRUE)
    endif()
    _archresolve_describe_current_list()
    _archresolve_describe_search_paths()
    _archresolve_run_resolver(plan)
    _archresolve_report()
    _archresolve_remember_inputs()

    if(reply_cuda_architectures)
        _archresolve_status("CUDA ${reply_cuda_architectures} (${reply_cuda_reason})")
        _archresolve_mark_list("${reply_cuda_architectures}")
        _archresolve_record_call("${reply_cuda_architectures}" "${reply_cuda_goal}")
        set(CMAKE_CUDA_ARCHITECTURES "${reply_cuda_architectures}" PARENT_SCOPE)
        unset(ENV{CUDAARCHS})
        _archresolve_apply_edits()
        _archresolve_announce_toolkit()
        _archresolve_simplify_compiler_test("${reply_cuda_sms}")
    endif()
    set_property(GLOBAL PROPERTY _ArchResolve_HAS_CUDA_CALL TRUE)
    set(_ArchResolve_CUDA_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" PARENT_SCOPE)
    set(ArchResolve_CUDA_FOUND "${reply_cuda_found}" PARENT_SCOPE)
    set(ArchResolve_CUDA_ARCHITECTURES "${reply_cuda_architectures}" PARENT_SCOPE)
    set(ArchResolve_CUDA_SMS "${reply_cuda_sms}" PARENT_SCOPE)
    set(ArchResolve_CUDA_GENCODE "${reply_cuda_gencode}" PARENT_SCOPE)
endfunction()

function(_archresolve_describe_current_list)
    set(current "${CMAKE_CUDA_ARCHITECTURES}")
    set(projects "")
    _archresolve_is_marked("${current}" ours)
    if(ours AND _ArchResolve_CUDA_DIRECTORY)
        if(NOT _ArchResolve_CUDA_DIRECTORY STREQUAL CMAKE_CURRENT_BINARY_DIR)
            _archresolve_add_field(parent_cuda "${current}")
        endif()
    elseif(NOT ours AND NOT current STREQUAL "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
        set(projects "${current}")
    endif()
    _archresolve_owner_of_cached_list(owner)
    if(owner STREQUAL "PROJECT" AND projects STREQUAL "")
        set(projects "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
    endif()
    if(NOT projects STREQUAL "native") # which is only its way of saying `auto`
        _archresolve_add_field(projects_architectures "${projects}")
    endif()
    _archresolve_describe_users_list()
    set(query "${query}" PARENT_SCOPE)
endfunction()
