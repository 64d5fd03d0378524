/* What this CPU and its operating system can run. It follows archresolve_table.h. */
#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const struct feature {
    const char *name;
    unsigned leaf, subleaf, word, bit, state;
} features[] = {ARCHRESOLVE_FEATURES};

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

static int cpu_has_all(const char *list) {
    for (size_t f = 0; f < COUNT(features); ++f) {
        if (is_listed(list, features[f].name) && !cpu_has(&features[f])) return 0;
    }
    return 1;
}
