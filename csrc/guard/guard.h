/* Checks the CPU before any of a target's own code runs. It is compiled as C or as C++, for the
   baseline CPU and outside LTO, so that nothing newer can be inlined into it. */
#include <stddef.h>
#include <unistd.h>

#if defined(__SSE3__) || defined(__BMI__) || defined(__BMI2__) || defined(__LZCNT__) || \
    defined(__MOVBE__) || defined(__POPCNT__) || defined(__ARM_FEATURE_SVE)
#error "archresolve's guard has to be compiled for the baseline CPU, and a later flag undid that"
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* One record for each language of the target; see needs.c.in. */
extern const char archresolve_needs_C[] __attribute__((weak, visibility("hidden")));
extern const char archresolve_needs_CXX[] __attribute__((weak, visibility("hidden")));

#ifdef __cplusplus
}
#endif

static const struct feature {
    const char *name;
    unsigned leaf, subleaf, word, bit, state;
} features[] = {ARCHRESOLVE_FEATURES};

static const struct level {
    const char *name, *features;
} levels[] = {ARCHRESOLVE_LEVELS};

#define COUNT(array) (sizeof(array) / sizeof *(array))

static char message[2048];
static size_t message_length;

#ifdef __x86_64__
#include <cpuid.h>

/* Under a hypervisor each CPUID costs tens of microseconds, so a leaf is asked for only once. */
static const unsigned *cpuid(unsigned leaf, unsigned subleaf) {
    static struct {
        unsigned leaf, subleaf, words[4];
    } seen[COUNT(features) + 3];
    static size_t count;
    size_t i = 0;
    while (i < count && (seen[i].leaf != leaf || seen[i].subleaf != subleaf)) ++i;
    unsigned *words = seen[i].words;
    if (i == count) {
        seen[count].leaf = leaf;
        seen[count++].subleaf = subleaf;
        __cpuid_count(leaf, subleaf, words[0], words[1], words[2], words[3]);
    }
    return words;
}

static int cpu_has(const struct feature *feature) {
    /* Asked for a leaf that it lacks, an Intel CPU answers with another leaf's bits. */
    if (feature->leaf > cpuid(feature->leaf & 0x80000000u, 0)[0]) return 0;
    if (feature->subleaf > cpuid(feature->leaf, 0)[0]) return 0;
    unsigned enabled = 0, high;
    if (cpuid(1, 0)[2] >> 27 & 1) { /* without OSXSAVE, XGETBV traps */
        __asm__ __volatile__("xgetbv" : "=a"(enabled), "=d"(high) : "c"(0));
    }
    unsigned word = cpuid(feature->leaf, feature->subleaf)[feature->word];
    return (word >> feature->bit & 1) && !(feature->state & ~enabled);
}
#else
#include <sys/auxv.h>

static int cpu_has(const struct feature *feature) {
    return getauxval(feature->word ? AT_HWCAP2 : AT_HWCAP) >> feature->bit & 1;
}
#endif

/* In a list, every name has a space on each side. */
static int is_listed(const char *list, const char *name) {
    for (; list && *list; ++list) {
        size_t n = 0;
        while (name[n] && list[n + 1] == name[n]) ++n;
        if (*list == ' ' && !name[n] && list[n + 1] == ' ') return 1;
    }
    return 0;
}

static void say(const char *text) {
    while (*text && message_length < sizeof message - 1) message[message_length++] = *text++;
}

static const char *level_of_this_cpu(void) {
    const char *highest = levels[0].name;
    for (size_t l = 0; l < COUNT(levels); ++l) {
        int complete = 1;
        for (size_t f = 0; f < COUNT(features); ++f) {
            if (is_listed(levels[l].features, features[f].name)) complete &= cpu_has(&features[f]);
        }
        if (complete) highest = levels[l].name;
    }
    return highest;
}

#if !ARCHRESOLVE_IS_EXECUTABLE
#include "import_error.h"
#endif

static void archresolve_guard(void) {
    for (size_t f = 0; f < COUNT(features); ++f) {
        const char *name = features[f].name;
        int needed = is_listed(archresolve_needs_C, name) || is_listed(archresolve_needs_CXX, name);
        if (needed && !cpu_has(&features[f])) {
            say(message_length ? ", " : ARCHRESOLVE_TARGET " was built for a CPU with ");
            say(name);
        }
    }
    if (!message_length) return;
    say(", which this one lacks.\n  fix: build it on this machine, or elsewhere with ARCHRESOLVE_CPU=");
    say(level_of_this_cpu());
#if !ARCHRESOLVE_IS_EXECUTABLE
    if (turn_into_import_error()) return;
#endif
    say("\n");
    _exit(write(STDERR_FILENO, message, message_length) < 0 ? 2 : 1);
}

/* Priority 0 sorts before every initialiser that a program may declare. */
__attribute__((used, section(".init_array.00000"))) static void (*first)(void) = archresolve_guard;

#if ARCHRESOLVE_IS_EXECUTABLE
/* This one runs even before the initialisers of the libraries, but musl skips it. */
__attribute__((used, section(".preinit_array"))) static void (*earlier)(void) = archresolve_guard;
#endif
