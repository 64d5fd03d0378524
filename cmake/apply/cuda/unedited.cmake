# What CUDA adds for an unedited project; ../lists.cmake describes each name.

function(_archresolve_cuda_at_start)
endfunction()

macro(_archresolve_cuda_at_first_project offer)
    _archresolve_cuda_announce(${offer}_answer) # find_package(CUDAToolkit) may come before enabling
    if(NOT ${offer}_for_torch STREQUAL "" AND NOT DEFINED TORCH_CUDA_ARCH_LIST)
        set(TORCH_CUDA_ARCH_LIST "${${offer}_for_torch}" PARENT_SCOPE)
        set_property(GLOBAL PROPERTY _ArchResolve_CUDA_FOR_TORCH "${${offer}_for_torch}")
    endif()
endmacro()

macro(_archresolve_cuda_before_enabling offer)
    if(${offer}_answer_numbers)
        _archresolve_simplify_compiler_test("${${offer}_answer_numbers}")
    endif()
endmacro()
