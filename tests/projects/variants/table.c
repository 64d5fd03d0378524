#include "level.h"

#ifndef SET_AFTER_THE_CALL
#error a definition of the target is missing
#endif

static int count;
static int level(void) {
    ++count;
    RETURN_LEVEL;
}

// It points at what each level has for itself.
const struct operations operations = {"table", level, &count};
const int lanes = 4 << LEVEL;
int constructed;

__attribute__((constructor(200))) static void early(void) { constructed = constructed * 10 + 1; }
__attribute__((constructor)) static void late(void) { constructed = constructed * 10 + 2; }

__attribute__((weak)) int replaceable(void) { return 1; }
int calls_replaceable(void) { return replaceable(); }

#if LEVEL
int only_in_variants(void) { RETURN_LEVEL; }
int level_of_the_other_file = LEVEL;
#endif
