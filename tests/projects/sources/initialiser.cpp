// A static initialiser that needs the newest instructions that its flags allow, and that asks to
// run before every other.
volatile int seed = 21;

struct Early {
    int value;
    Early() {
        value = seed * 2;
#if defined(__AVX512F__)
        __asm__ volatile("vpaddd %%zmm0,%%zmm0,%%zmm0" ::: "xmm0");
#elif defined(__AVX2__)
        __asm__ volatile("vpaddd %%ymm0,%%ymm0,%%ymm0" ::: "xmm0");
#elif defined(__ARM_FEATURE_SVE)
        __asm__ volatile("add z0.s,z0.s,z0.s" ::: "v0");
#elif defined(__ARM_FEATURE_DOTPROD)
        __asm__ volatile("sdot v0.4s,v0.16b,v0.16b" ::: "v0");
#endif
    }
};

Early early __attribute__((init_priority(101)));

extern "C" int answer() { return early.value; }
