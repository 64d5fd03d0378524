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
    _archresolve_add_argument(cuda-min "archresolve_cuda(MINIMUM)" "${arg_MINIMUM}")
    _archresolve_add_argument(cuda-supported "archresolve_cuda(SUPPORTED)" "${arg_SUPPORTED}")
    _archresolve_add_argument(cuda-features "archresolve_cuda(FEATURES)" "${arg_FEATURES}")
    _archresolve_call_for(CUDA)
    if(reply_answer_numbers)
        _archresolve_simplify_compiler_test("${reply_answer_numbers}")
    endif()
    set(ArchResolve_CUDA_SMS "${reply_answer_numbers}" PARENT_SCOPE)
    set(ArchResolve_CUDA_GENCODE "${reply_answer_flags}" PARENT_SCOPE)
endfunction()
