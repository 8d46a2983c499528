#include "render/resources/mipmap.h"

#include "base/common.h"

#include <math.h>
#include <string.h>

/* Four pixels of a level, which become one of the next. */
typedef const unsigned char *const corners[4];

static unsigned char mean_of_bytes(corners from, size_t i) {
    return (unsigned char)((from[0][i] + from[1][i] + from[2][i] + from[3][i] + 2) / 4);
}

/* Squaring is near enough to the sRGB curve that fine detail keeps its brightness. */
static unsigned char mean_of_light(corners from, size_t i) {
    int sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        sum += from[corner][i] * from[corner][i];
    }
    return (unsigned char)lrintf(sqrtf((float)sum / 4));
}

static void average_floats(corners from, size_t size, unsigned char *to) {
    for (size_t i = 0; i < size; i += sizeof(float)) {
        float mean = 0;
        for (int corner = 0; corner < 4; corner++) {
            float value;
            memcpy(&value, from[corner] + i, sizeof value);
            mean += value / 4;
        }
        memcpy(to + i, &mean, sizeof mean);
    }
}

static void average(hw_pixel_format format, corners from, size_t size, unsigned char *to) {
    if (format == HW_PIXEL_R32F || format == HW_PIXEL_RGBA32F) {
        average_floats(from, size, to);
        return;
    }
    const size_t encoded = format == HW_PIXEL_SRGBA8 ? 3 : 0;
    for (size_t i = 0; i < size; i++) {
        to[i] = i < encoded ? mean_of_light(from, i) : mean_of_bytes(from, i);
    }
}

/* The commonest format. A word holds two channels with room for their sums, and compilers then
 * take several pixels at a time. */
static void halve_rgba8_row(const unsigned char *top, const unsigned char *bottom,
                            unsigned char *restrict to, size_t count) {
    for (size_t x = 0; x < count; x++) {
        const unsigned char *from[4] = {top + 8 * x, top + 8 * x + 4, bottom + 8 * x,
                                        bottom + 8 * x + 4};
        uint32_t even = 0x00020002, odd = 0x00020002, pixel;
        for (int corner = 0; corner < 4; corner++) {
            memcpy(&pixel, from[corner], sizeof pixel);
            even += pixel & 0x00ff00ff;
            odd += pixel >> 8 & 0x00ff00ff;
        }
        pixel = (even >> 2 & 0x00ff00ff) | (odd << 6 & 0xff00ff00);
        memcpy(to + 4 * x, &pixel, sizeof pixel);
    }
}

static void halve(hw_pixel_format format, const unsigned char *from, hw_rect large,
                  unsigned char *to, hw_rect small) {
    const size_t size = hw__format_of(format)->block_bytes;
    const size_t row_bytes = (size_t)large.width * size;
    const size_t right = large.width > 1 ? size : 0;
    const size_t down = large.height > 1 ? row_bytes : 0;
    const size_t count = (size_t)small.width;
    for (size_t y = 0; y < (size_t)small.height; y++, to += count * size) {
        const unsigned char *row = from + 2 * y * row_bytes;
        if (format == HW_PIXEL_RGBA8 && right > 0) {
            halve_rgba8_row(row, row + down, to, count);
            continue;
        }
        for (size_t x = 0; x < count; x++) {
            const unsigned char *first = row + 2 * x * size;
            average(format, (corners){first, first + right, first + down, first + down + right},
                    size, to + x * size);
        }
    }
}

static size_t largest_level_bytes(const hw__texture_spec *spec) {
    return hw__texture_rect_bytes(spec, hw__texture_level_rect(spec, 0)) * spec->layers;
}

void hw__texture_build_levels(const hw__texture_spec *spec, unsigned char *bytes) {
    hw_rect large = hw__texture_level_rect(spec, 0);
    const unsigned char *from = bytes;
    unsigned char *to = bytes + largest_level_bytes(spec);
    for (uint32_t level = 1; level < spec->levels; level++) {
        const hw_rect small = hw__texture_level_rect(spec, level);
        for (uint32_t layer = 0; layer < spec->layers; layer++) {
            halve(spec->format, from, large, to, small);
            from += hw__texture_rect_bytes(spec, large);
            to += hw__texture_rect_bytes(spec, small);
        }
        large = small;
    }
}

/* The host gives each layer with its levels; they are kept as each level with its layers. */
static void copy_levels(const unsigned char *from, const hw__texture_spec *spec,
                        unsigned char *bytes) {
    for (uint32_t layer = 0; layer < spec->layers; layer++) {
        unsigned char *level_start = bytes;
        for (uint32_t level = 0; level < spec->levels; level++) {
            const size_t size = hw__texture_rect_bytes(spec, hw__texture_level_rect(spec, level));
            memcpy(level_start + layer * size, from, size);
            from += size;
            level_start += spec->layers * size;
        }
    }
}

void hw__texture_pack(const void *pixels, const hw__texture_spec *spec, unsigned char *bytes) {
    if (spec->builds_levels) {
        hw__texture_build_levels(spec, memcpy(bytes, pixels, largest_level_bytes(spec)));
    } else {
        copy_levels(pixels, spec, bytes);
    }
}
