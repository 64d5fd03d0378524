#pragma once

#include <stdexcept>
#include <string>

#include "level.h"

extern "C" {
extern const struct operations operations;
extern const int lanes;
extern int constructed;
int calls_replaceable();
}

int level();
int level_at_start();
int level_through_the_other_file();
int (*address_of_level())();

template <class T> __attribute__((noinline)) T inline_level() { RETURN_LEVEL; }
template <class T> T instantiated_level();

struct Inline {
    virtual ~Inline() = default;
    virtual int level() { RETURN_LEVEL; }
};
struct Keyed : Inline {
    int level() override;
};
Inline *make_inline();

struct Failure : std::runtime_error {
    using std::runtime_error::runtime_error;
};
void fail();

inline int &shared_count() {
    static int count;
    return count;
}
inline std::string inline_text = (++shared_count(), "once");
extern int global_count;
extern float samples[64];
extern thread_local int thread_count;
extern thread_local std::string thread_text;
int count();
