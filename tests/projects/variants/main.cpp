// Prints the level that runs, and fails unless everything agrees with it.
#include <cstdio>
#include <memory>
#include <thread>

#include "kernels.h"

static int failures;
#define CHECK(condition) (void)((condition) || (std::puts("failed: " #condition), ++failures))

extern "C" int replaceable() { return 2; }

static const int level_in_an_initialiser = level();

int main() {
    const int chosen = level();
    std::printf("level %d\n", chosen);
    CHECK(level_in_an_initialiser == chosen);
    CHECK(level_at_start() == chosen);
    CHECK(level_through_the_other_file() == chosen);
    CHECK(instantiated_level<long>() == chosen);
#ifndef TAKES_LOCAL_ADDRESSES
    CHECK(address_of_level() == level);
#endif
    CHECK(constructed == 12);
    CHECK(calls_replaceable() == 2);

    // This file has its own copy of these, so either may run, but no other level's.
    std::unique_ptr<Inline> ours(new Inline), theirs(make_inline()), keyed(new Keyed);
    for (int each : {inline_level<int>(), ours->level(), theirs->level()}) {
        CHECK(each == 0 || each == chosen);
    }
    CHECK(keyed->level() == chosen && dynamic_cast<Keyed *>(keyed.get()));

    CHECK(operations.level() == chosen && *operations.count == 1);
    CHECK(operations.name == std::string("table"));
    CHECK(lanes == 4 << chosen);

    CHECK(count() == 1 && count() == 2);
    std::thread([] { CHECK(count() == 1 && thread_count == 21); }).join();
    CHECK(global_count == 13 && samples[63] == 3);
    CHECK(thread_count == 22 && thread_text == "text!!");
    CHECK(shared_count() == 4 && inline_text == "once");

    try {
        fail();
        CHECK(false);
    } catch (const Failure &failure) {
        CHECK(failure.what() == std::string("failure"));
    }
    return failures;
}
