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
    set(question "")
    _archresolve_tell("argument:requires:archresolve_require()" "${ARGV}")
    _archresolve_check_requirements()
endfunction()

# Checks those in the caller's question, and those that the settings add.
function(_archresolve_check_requirements)
    _archresolve_tell(parts requires)
    _archresolve_tell(cuda_compiler "${_ArchResolve_COMPILER}")
    _archresolve_tell(cxx_flags "${CMAKE_CXX_FLAGS}")
    _archresolve_tell_search_paths()
    _archresolve_ask(plan)
    _archresolve_report()
endfunction()
