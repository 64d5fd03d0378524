// A loop that compilers vectorise, so the program uses whatever its flags allow.
#include <cstdio>

int main(int count, char **) {
    static float values[4096];
    for (int i = 0; i < 4096; ++i) values[i] = static_cast<float>(i * count) * 0.5f + 1.0f;
    int total = 0;
    for (float value : values) total += static_cast<int>(value);
    std::printf("%d\n", total);
}
