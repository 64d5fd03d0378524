"""A torch extension that takes its flags from the Python API."""

import sys

from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

import archresolve

try:
    plan = archresolve.resolve(cuda_min=70)
except archresolve.ResolveError as error:
    sys.exit(str(error))
if plan.cuda is None:
    sys.exit("this extension needs a CUDA toolkit")
for note in plan.notes:
    print(note, file=sys.stderr)

# torch adds no targets of its own once any nvcc flag holds the letters "arch", as these do.
nvcc = [*plan.cuda.gencode_flags, *(f"-Xcompiler={flag}" for flag in plan.cpu.flags)]

setup(
    name="doubler",
    version="1.0",
    ext_modules=[CUDAExtension("doubler", ["doubler.cu"], extra_compile_args={"nvcc": nvcc})],
    cmdclass={"build_ext": BuildExtension},
)
