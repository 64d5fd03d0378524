#include <cstdio>
#include <initializer_list>

void report(void *x);

int main() {
    report(nullptr);
#ifdef HAVE_BF16
    for (int sm : {HAVE_BF16_SMS}) std::printf("%d ", sm);
#endif
}
