// A static initialiser that needs the newest instructions that its flags allow, and that asks to
// run before every other.
#ifdef __x86_64__
#include <immintrin.h>
#endif

volatile int seed = 21;

struct Early {
    int value;
    Early() {
#if defined(__AVX512F__)
        value = _mm512_reduce_add_epi32(_mm512_set1_epi32(seed)) / 8;
#elif defined(__AVX2__)
        value = _mm256_extract_epi32(_mm256_slli_epi32(_mm256_set1_epi32(seed), 1), 7);
        __asm__ volatile("vpaddd %%ymm0,%%ymm0,%%ymm0" ::: "xmm0");
#elif defined(__ARM_FEATURE_SVE)
        value = seed * 2;
        __asm__ volatile("add z0.s,z0.s,z0.s" ::: "v0");
#elif defined(__ARM_FEATURE_DOTPROD)
        value = seed * 2;
        __asm__ volatile("sdot v0.4s,v0.16b,v0.16b" ::: "v0");
#else
        value = seed * 2;
#endif
    }
};

Early early __attribute__((init_priority(101)));

extern "C" int answer() { return early.value; }
