# What CUDA adds for an unedited project; ../lists.cmake describes each name.

include("${CMAKE_CURRENT_LIST_DIR}/old_flags.cmake")

function(_archresolve_cuda_at_start)
endfunction()

macro(_archresolve_cuda_at_first_project offer)
    _archresolve_cuda_announce(${offer}_answer) # find_package(CUDAToolkit) may come before enabling
    if(NOT ${offer}_for_torch STREQUAL "" AND NOT DEFINED TORCH_CUDA_ARCH_LIST)
        set(TORCH_CUDA_ARCH_LIST "${${offer}_for_torch}" PARENT_SCOPE)
        set_property(GLOBAL PROPERTY _ArchResolve_CUDA_FOR_TORCH "${${offer}_for_torch}")
        set_property(GLOBAL PROPERTY _ArchResolve_FOR_OLD_TORCH "${${offer}_for_old_torch}")
        if(NOT ${offer}_for_old_torch STREQUAL ${offer}_for_torch)
            variable_watch(TORCH_CUDA_ARCH_LIST _archresolve_on_torchs_list)
        endif()
    endif()
    # FindCUDA's `Auto` takes this for what it has found out, and so does not look for a card.
    if(${offer}_is_chosen AND ${offer}_defines_early)
        string(REGEX REPLACE "([0-9])(;|$)" ".\\1 " detected "${${offer}_answer_numbers}")
        string(STRIP "${detected}" detected)
        set(CUDA_GPU_DETECT_OUTPUT "${detected}" PARENT_SCOPE)
    endif()
endmacro()

# Only as torch's own files read the list can it be told which torch that is.
function(_archresolve_on_torchs_list variable access value file)
    get_property(given GLOBAL PROPERTY _ArchResolve_CUDA_FOR_TORCH)
    if(NOT value STREQUAL given OR NOT file MATCHES "^(.*/Caffe2)/public/")
        return()
    endif()
    set(parser "${CMAKE_MATCH_1}/Modules_CUDA_fix/upstream/FindCUDA/select_compute_arch.cmake")
    if(EXISTS "${parser}")
        file(STRINGS "${parser}" one_digit REGEX "arch_name MATCHES \"\\^\\(\\[0-9\\][^+]")
        if(one_digit)
            get_property(older GLOBAL PROPERTY _ArchResolve_FOR_OLD_TORCH)
            set_property(GLOBAL PROPERTY _ArchResolve_CUDA_FOR_TORCH "${older}")
            set(${variable} "${older}" PARENT_SCOPE)
        endif()
    endif()
endfunction()

macro(_archresolve_cuda_before_enabling offer)
    if(${offer}_answer_numbers)
        _archresolve_simplify_compiler_test("${${offer}_answer_numbers}")
    endif()
    # CMake tests the compiler with these flags. Targets that are left with no list get ours.
    if(${offer}_answer_accepted AND CMAKE_CUDA_FLAGS)
        _archresolve_without_old_architectures(
            "${CMAKE_CUDA_FLAGS}"
            "${${offer}_answer_accepted}"
            flags
        )
        if(NOT flags STREQUAL CMAKE_CUDA_FLAGS)
            set(CMAKE_CUDA_FLAGS "${flags}" PARENT_SCOPE)
            _archresolve_status(
                "the toolkit rejects some of CMAKE_CUDA_FLAGS, which become '${flags}'"
            )
        endif()
    endif()
endmacro()
