#include <cstddef>
#include <cstdint>

int dot(const std::uint8_t *a, const std::int8_t *b, std::size_t count);
const char *instructions();
