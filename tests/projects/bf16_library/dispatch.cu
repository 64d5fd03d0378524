#include <cstdio>
#include <initializer_list>

void launch_combine(void *x);

void report(void *x) {
#ifdef HAVE_BF16
    if (x) launch_combine(x);
    for (int sm : {HAVE_BF16_SMS}) std::printf("%d ", sm);
#endif
}
