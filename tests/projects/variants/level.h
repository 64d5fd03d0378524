#pragma once

#if defined __AVX512F__ || defined __ARM_FEATURE_SVE
#define LEVEL 2
#elif defined __AVX2__ || defined __ARM_FEATURE_DOTPROD
#define LEVEL 1
#else
#define LEVEL 0
#endif

// The level, from code that dies on a CPU below it.
#if defined __AVX512F__
#define INSTRUCTION "vpxorq %%zmm7, %%zmm7, %%zmm7" ::: "xmm7"
#elif defined __AVX2__
#define INSTRUCTION "vpxor %%ymm7, %%ymm7, %%ymm7" ::: "xmm7"
#elif defined __ARM_FEATURE_SVE
#define INSTRUCTION "rdvl x9, #1" ::: "x9"
#elif defined __ARM_FEATURE_DOTPROD
#define INSTRUCTION "sdot v7.4s, v7.16b, v7.16b" ::: "v7"
#else
#define INSTRUCTION ""
#endif
#define RETURN_LEVEL                   \
    __asm__ __volatile__(INSTRUCTION); \
    return LEVEL

struct operations {
    const char *name;
    int (*level)(void);
    int *count;
};
