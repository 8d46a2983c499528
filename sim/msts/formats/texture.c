#include "sim/msts/formats/texture.h"

#include "sim/common/memory.h"
#include "sim/msts/files/limits.h"
#include "sim/msts/syntax/container.h"

#include <string.h>

enum { ACE_HEADER = 152, ACE_CHANNEL_SIZE = 16, ACE_MAX_CHANNELS = 8, DDS_HEADER = 128 };
enum { ACE_HAS_LEVELS = 0x01, ACE_COMPRESSED = 0x10, DDS_HAS_ALPHA = 0x1, DDS_COMPRESSED = 0x4 };
enum { ACE_MASK = 2, ACE_RED = 3, ACE_BLUE = 5, ACE_ALPHA = 6 };

static const char CUT_SHORT[] = "it is cut short";

static uint32_t side_at(uint32_t side, uint32_t level) {
    return side >> level > 0 ? side >> level : 1;
}

size_t msts_level_size(const msts_texture *texture, uint32_t level) {
    const size_t width = side_at(texture->width, level), height = side_at(texture->height, level);
    return texture->format == MSTS_RGBA8
               ? width * height * 4
               : (width + 3) / 4 * ((height + 3) / 4) * (texture->format == MSTS_BC1 ? 8 : 16);
}

/* Takes up to `wanted` levels. No format has under a bit a pixel, so a small file cannot ask for
 * much memory. */
static const char *allocate(msts_texture *texture, uint32_t wanted, size_t file_size) {
    const uint32_t width = texture->width, height = texture->height;
    if (width == 0 || height == 0 || width > MSTS_MAX_TEXTURE_SIDE ||
        height > MSTS_MAX_TEXTURE_SIDE) {
        return "its sides are not from 1 to the limit of 16384 pixels";
    }
    if (msts_level_size(texture, 0) / 4 > file_size) {
        return CUT_SHORT;
    }
    do {
        texture->size += msts_level_size(texture, texture->level_count++);
    } while (texture->level_count < wanted && (width | height) >> texture->level_count > 0);
    texture->data = SIM_NEW(uint8_t, texture->size);
    return NULL;
}

/* Returns the end of the row, or NULL if that is beyond `end`. */
static const uint8_t *read_planar_row(const uint8_t *ace, const uint8_t *in, const uint8_t *end,
                                      size_t width, uint8_t *out) {
    memset(out, 0xff, width * 4);
    bool has_alpha = false;
    for (uint32_t i = 0; i < msts_u32_at(ace + 20); i++) {
        const uint8_t *channel = ace + ACE_HEADER + i * ACE_CHANNEL_SIZE;
        const bool one_bit = msts_u32_at(channel) == 1;
        const uint32_t kind = msts_u32_at(channel + 8);
        const size_t size = one_bit ? (width + 7) / 8 : width;
        if (size > (size_t)(end - in)) {
            return NULL;
        }
        const bool colour = kind >= ACE_RED && kind <= ACE_BLUE;
        if (colour || kind == ACE_ALPHA || (kind == ACE_MASK && !has_alpha)) {
            uint8_t *component = out + (colour ? kind - ACE_RED : 3);
            for (size_t x = 0; x < width; x++) {
                component[4 * x] = one_bit ? (in[x / 8] << x % 8 & 0x80 ? 0xff : 0) : in[x];
            }
        }
        has_alpha |= kind == ACE_ALPHA;
        in += size;
    }
    return in;
}

/* The pixels follow the table of their offsets, in order, so only the table's length matters. */
static const char *read_ace(const uint8_t *ace, size_t size, msts_texture *texture) {
    if (size < ACE_HEADER || msts_u32_at(ace) != 1 || msts_u32_at(ace + 20) > ACE_MAX_CHANNELS) {
        return "it is damaged, or is no ACE or DDS texture";
    }
    const uint32_t flags = msts_u32_at(ace + 4), format = msts_u32_at(ace + 16);
    const bool compressed = flags & ACE_COMPRESSED;
    texture->width = msts_u32_at(ace + 8);
    texture->height = msts_u32_at(ace + 12);
    if (compressed && format != 18 && format != 20 && format != 22) {
        return "its compression is not DXT1, DXT3 or DXT5";
    }
    texture->format = compressed ? (msts_pixels)(MSTS_BC1 + (format - 18) / 2) : MSTS_RGBA8;

    size_t offset = ACE_HEADER + msts_u32_at(ace + 20) * ACE_CHANNEL_SIZE;
    uint32_t usable = 0; /* a compressed file's levels under 4 by 4 are in another format */
    for (uint32_t level = 0; level < (flags & ACE_HAS_LEVELS ? 15 : 1); level++) {
        if (texture->width >> level > 0) {
            offset += 4 * (size_t)(compressed ? 1 : side_at(texture->height, level));
            usable += !compressed || texture->width >> level >= 4;
        }
    }
    const char *fault = offset > size ? CUT_SHORT : allocate(texture, usable, size);
    if (fault != NULL) {
        return fault;
    }
    const uint8_t *in = ace + offset, *end = ace + size;
    uint8_t *out = texture->data;
    for (uint32_t level = 0; in != NULL && level < texture->level_count; level++) {
        const size_t level_size = msts_level_size(texture, level);
        const size_t width = side_at(texture->width, level);
        if (!compressed) {
            for (size_t row = 0; in != NULL && row < level_size; row += 4 * width) {
                in = read_planar_row(ace, in, end, width, out + row);
            }
        } else if (4 + level_size <= (size_t)(end - in)) {
            memcpy(out, in + 4, level_size);
            in += 4 + level_size;
        } else {
            in = NULL;
        }
        out += level_size;
    }
    return in != NULL ? NULL : CUT_SHORT;
}

static uint8_t masked(uint32_t pixel, uint32_t mask) {
    return mask == 0 ? 0xff : (uint8_t)((uint64_t)(pixel & mask) * 255 / mask);
}

static const char *read_dds(const uint8_t *dds, size_t size, msts_texture *texture) {
    if (size < DDS_HEADER) {
        return CUT_SHORT;
    }
    const uint32_t flags = msts_u32_at(dds + 80), pixel_size = msts_u32_at(dds + 88) / 8;
    const bool compressed = flags & DDS_COMPRESSED;
    if (compressed ? memcmp(dds + 84, "DXT", 3) != 0 || dds[87] < '1' || dds[87] > '5'
                   : pixel_size < 2 || pixel_size > 4) {
        return "its pixels are not DXT1 to DXT5, or RGB of 16 to 32 bits";
    }
    texture->format = compressed ? (msts_pixels)(MSTS_BC1 + (dds[87] - '0') / 2) : MSTS_RGBA8;
    texture->height = msts_u32_at(dds + 12);
    texture->width = msts_u32_at(dds + 16);
    const char *fault = allocate(texture, msts_u32_at(dds + 28), size);
    if (fault != NULL) {
        return fault;
    }
    if ((compressed ? texture->size : texture->size / 4 * pixel_size) > size - DDS_HEADER) {
        return CUT_SHORT;
    }
    if (compressed) {
        memcpy(texture->data, dds + DDS_HEADER, texture->size);
        return NULL;
    }
    for (size_t i = 0; i < texture->size / 4; i++) {
        uint8_t bytes[4] = {0};
        memcpy(bytes, dds + DDS_HEADER + i * pixel_size, pixel_size);
        for (size_t c = 0; c < 4; c++) {
            const uint32_t mask =
                c < 3 || flags & DDS_HAS_ALPHA ? msts_u32_at(dds + 92 + 4 * c) : 0;
            texture->data[4 * i + c] = masked(msts_u32_at(bytes), mask);
        }
    }
    return NULL;
}

static void decode_colours(const uint8_t *block, bool may_mask, uint8_t pixels[16][4]) {
    const uint32_t ends[2] = {msts_u16_at(block), msts_u16_at(block + 2)};
    const bool thirds = !may_mask || ends[0] > ends[1];
    uint8_t palette[4][4] = {{[3] = 255}, {[3] = 255}, {[3] = 255}, {[3] = thirds ? 255 : 0}};
    for (int c = 0; c < 3; c++) {
        const uint32_t mask = (uint32_t[]){0xf800, 0x07e0, 0x001f}[c];
        const int a = palette[0][c] = masked(ends[0], mask);
        const int b = palette[1][c] = masked(ends[1], mask);
        palette[2][c] = (uint8_t)(thirds ? (2 * a + b + 1) / 3 : (a + b + 1) / 2);
        palette[3][c] = (uint8_t)(thirds ? (a + 2 * b + 1) / 3 : 0);
    }
    for (int i = 0; i < 16; i++) {
        memcpy(pixels[i], palette[msts_u32_at(block + 4) >> 2 * i & 3], 4);
    }
}

static uint8_t decode_alpha(const uint8_t *block, msts_pixels format, uint32_t i) {
    if (format == MSTS_BC2) {
        return (uint8_t)((block[i / 2] >> i % 2 * 4 & 15) * 17);
    }
    const uint32_t k = msts_u16_at(block + 2 + 3 * i / 8) >> 3 * i % 8 & 7;
    const uint32_t steps = block[0] > block[1] ? 7 : 5;
    if (k < 2 || k > steps) {
        return k < 2 ? block[k] : (k == 7 ? 255 : 0);
    }
    return (uint8_t)(((steps + 1 - k) * block[0] + (k - 1) * block[1]) / steps);
}

uint8_t *msts_decompress(const msts_texture *texture) {
    const size_t width = texture->width, height = texture->height;
    uint8_t *rgba = SIM_NEW(uint8_t, width * height * 4);
    if (texture->format == MSTS_RGBA8) {
        return memcpy(rgba, texture->data, width * height * 4);
    }
    const size_t alpha_size = texture->format == MSTS_BC1 ? 0 : 8;
    const uint8_t *block = texture->data;
    for (size_t top = 0; top < height; top += 4) {
        for (size_t left = 0; left < width; left += 4, block += alpha_size + 8) {
            uint8_t pixels[16][4];
            decode_colours(block + alpha_size, alpha_size == 0, pixels);
            for (uint32_t i = 0; i < 16; i++) {
                const size_t x = left + i % 4, y = top + i / 4;
                if (alpha_size > 0) {
                    pixels[i][3] = decode_alpha(block, texture->format, i);
                }
                if (x < width && y < height) {
                    memcpy(rgba + 4 * (y * width + x), pixels[i], 4);
                }
            }
        }
    }
    return rgba;
}

static msts_opacity opacity_of(const msts_texture *texture) {
    const bool compressed = texture->format != MSTS_RGBA8;
    const size_t step = !compressed ? 4 : (texture->format == MSTS_BC1 ? 8 : 16);
    const uint8_t *end = texture->data + msts_level_size(texture, 0);
    bool masks = false;
    size_t partial = 0, faint = 0, strong = 0;
    for (const uint8_t *at = texture->data; at < end; at += step) {
        if (texture->format == MSTS_BC1) {
            const uint32_t indices = msts_u32_at(at + 4);
            masks |= msts_u16_at(at) <= msts_u16_at(at + 2) && indices & indices >> 1 & 0x55555555;
            continue;
        }
        for (uint32_t i = 0; i < (compressed ? 16 : 1); i++) {
            const uint8_t alpha = compressed ? decode_alpha(at, texture->format, i) : at[3];
            masks |= alpha == 0;
            partial += alpha != 0 && alpha != 255;
            faint += alpha > 16 && alpha < 224;
            strong += alpha >= 224;
        }
    }
    if (partial > 0) {
        return masks && faint < strong ? MSTS_FRINGED : MSTS_TRANSLUCENT;
    }
    return masks ? MSTS_MASKED : MSTS_OPAQUE;
}

bool msts_read_texture(const msts_file *file, msts_texture *texture, sim_error *error) {
    *texture = (msts_texture){0};
    msts_bytes bytes;
    if (!msts_read_bytes(file, &bytes, error)) {
        return false;
    }
    msts_body body;
    const char *fault = msts_unpack(bytes, &body);
    if (fault == NULL) {
        const uint8_t *data = body.bytes.data + body.start;
        const size_t size = body.bytes.size - body.start;
        const bool dds = size >= 4 && memcmp(data, "DDS ", 4) == 0;
        fault = (dds ? read_dds : read_ace)(data, size, texture);
    }
    free(body.bytes.data);
    if (fault != NULL) {
        free(texture->data);
        *texture = (msts_texture){0};
        return SIM_FAIL(error, "%s: %s", file->label, fault);
    }
    texture->opacity = opacity_of(texture);
    return true;
}
