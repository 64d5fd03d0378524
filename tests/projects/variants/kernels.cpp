#include "kernels.h"

#include <cstdio>
#include <vector>

int level() { RETURN_LEVEL; }
int (*address_of_level())() { return level; }

static struct Start {
    std::vector<int> levels{inline_level<int>()};
    Start() { std::puts("started"); }
    ~Start() { std::puts("ended"); }
} start;
int level_at_start() { return start.levels.at(0); }

#if LEVEL
extern "C" int only_in_variants(), level_of_the_other_file;
int level_through_the_other_file() { return (only_in_variants() + level_of_the_other_file) / 2; }
#else
int level_through_the_other_file() { return 0; }
#endif

template <class T> T instantiated_level() { RETURN_LEVEL; }
template long instantiated_level<long>();

int Keyed::level() { RETURN_LEVEL; }
Inline *make_inline() { return new Inline; }

void fail() {
    std::string held = "failure";
    throw Failure(held);
}

int global_count = 10;
float samples[64];
thread_local int thread_count = 20;
thread_local std::string thread_text = "text";

int count() {
    static thread_local int calls;
    for (float &each : samples) each += 1;
    ++global_count, ++thread_count, ++shared_count();
    thread_text += '!';
    return ++calls;
}
