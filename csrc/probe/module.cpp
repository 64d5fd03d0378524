// archresolve._probe. A function that this platform cannot offer is absent.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "execute.h"
#include "registers.h"

PYBIND11_MODULE(_probe, module) {
#ifdef ARCHRESOLVE_X86
    module.def("cpuid", &archresolve::cpuid, "EAX, EBX, ECX and EDX of a leaf and subleaf.");
    module.def("xcr0", &archresolve::xcr0, "The register state that the OS has enabled.");
#elif defined(ARCHRESOLVE_ARM)
    module.def("hwcap", &archresolve::hwcap, "AT_HWCAP and AT_HWCAP2.");
#endif
#ifdef ARCHRESOLVE_CAN_EXECUTE
    module.def("execute", &archresolve::execute, "Executes one instruction of a feature.");
#endif
}
