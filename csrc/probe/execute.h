// Executing one instruction of a feature. Where the CPU lacks it, the process dies of SIGILL.
#pragma once

#include <string_view>

#include "registers.h"

#if defined(__GNUC__) && (defined(ARCHRESOLVE_X86) || defined(ARCHRESOLVE_ARM))
#define ARCHRESOLVE_CAN_EXECUTE 1

#if defined(ARCHRESOLVE_X86) && defined(__linux__)
#include <sys/syscall.h>
#include <unistd.h>
#endif

namespace archresolve {

#ifdef ARCHRESOLVE_X86

// A tile instruction traps until the process has asked Linux for the state and shaped the tiles.
inline void prepare_tiles() {
#ifdef __linux__
    constexpr int request_permission = 0x1023, tile_data = 18;
    syscall(SYS_arch_prctl, request_permission, tile_data);
#endif
    alignas(64) unsigned char shapes[64] = {1};  // palette 1
    for (int tile = 0; tile < 3; ++tile) {
        shapes[16 + 2 * tile] = 64;  // bytes in a row
        shapes[48 + tile] = 16;      // rows
    }
    __asm__ volatile(".byte 0xc4,0xe2,0x78,0x49,0x07" : : "D"(shapes) : "memory");  // ldtilecfg
}

#endif

// False for a name that is not in the table.
inline bool execute(std::string_view feature) {
    alignas(64) unsigned char scratch[64] = {};
#ifdef ARCHRESOLVE_X86
    if (feature.substr(0, 4) == "amx-") {
        prepare_tiles();
    }
#define INSTRUCTION(name, bytes)                                                  \
    if (feature == name) {                                                        \
        __asm__ volatile(".byte " bytes                                           \
                         :                                                        \
                         : "D"(scratch), "c"(0)                                   \
                         : "rax", "rdx", "xmm0", "cc", "memory");                 \
        return true;                                                              \
    }
#include "x86-64.inc"
#else
#define INSTRUCTION(name, bytes)                                                  \
    if (feature == name) {                                                        \
        __asm__ volatile("mov x0, %0\n.byte " bytes                               \
                         :                                                        \
                         : "r"(scratch)                                           \
                         : "x0", "x1", "v0", "cc", "memory");                     \
        return true;                                                              \
    }
#include "aarch64.inc"
#endif
#undef INSTRUCTION
    return false;
}

}  // namespace archresolve

#endif
