# archresolve_require(<requirement>...)
#
# Stops the configure unless every requirement is met, and names each one that is not. Headers are
# looked for where the compiler and this directory's include_directories() would find them.
#
#   archresolve_require(cublas "cuda>=11.8" header:unsupported/Eigen/CXX11/Tensor)
function(archresolve_require)
    if(ARGC EQUAL 0)
        _archresolve_fail(
            bad-usage
            "archresolve_require() names nothing"
            "write archresolve_require(cublas cuda>=11.8 header:PATH)"
        )
    endif()
    set(query "")
    _archresolve_add_argument(requires "archresolve_require()" "${ARGV}")
    _archresolve_add_setting(nvcc BUILD_VARIABLE CMAKE_CUDA_COMPILER "${_ArchResolve_COMPILER}")
    _archresolve_describe_search_paths()
    _archresolve_run_resolver(require)
    _archresolve_report()
endfunction()
