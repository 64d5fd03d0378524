// Reading what the hardware reports. Nothing is decoded here; archresolve/cpu/registers.py does that.
#pragma once

#include <array>
#include <cstdint>

#if defined(__x86_64__) || defined(_M_X64)
#define ARCHRESOLVE_X86 1
#ifdef _MSC_VER
#include <intrin.h>
#else
#include <cpuid.h>
#endif
#elif defined(__aarch64__) && defined(__linux__)
#define ARCHRESOLVE_ARM 1
#include <sys/auxv.h>
#endif

namespace archresolve {

#ifdef ARCHRESOLVE_X86

inline std::array<std::uint32_t, 4> cpuid(std::uint32_t leaf, std::uint32_t subleaf) {
    std::array<std::uint32_t, 4> r{};
#ifdef _MSC_VER
    __cpuidex(reinterpret_cast<int *>(r.data()), static_cast<int>(leaf), static_cast<int>(subleaf));
#else
    __cpuid_count(leaf, subleaf, r[0], r[1], r[2], r[3]);
#endif
    return r;
}

inline std::uint64_t xcr0() {
    constexpr std::uint32_t osxsave = 1u << 27;
    if (!(cpuid(1, 0)[2] & osxsave)) {
        return 0;  // XGETBV would trap
    }
#ifdef _MSC_VER
    return _xgetbv(0);
#else
    std::uint32_t low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return std::uint64_t{high} << 32 | low;
#endif
}

#elif defined(ARCHRESOLVE_ARM)

inline std::array<std::uint64_t, 2> hwcap() { return {getauxval(AT_HWCAP), getauxval(AT_HWCAP2)}; }

#endif

}  // namespace archresolve
