cmake_minimum_required(VERSION 3.18)
project(mlu_ops LANGUAGES CXX)
include(ArchResolve)
include_directories(${EXTRA_INCLUDE})
archresolve_require(
    "mlu-driver>=5.10.26"
    "cntoolkit>=3.8.4"
    "cnnl>=1.23"
    header:unsupported/Eigen/CXX11/Tensor
)
