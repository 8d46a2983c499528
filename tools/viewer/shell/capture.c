#include "tools/viewer/shell/capture.h"

#include "sim/common/memory.h"

#include <stb_image_write.h>
#include <string.h>

enum { CHANNELS = 4 };

static void keep(const hw_image *image, void *user) {
    vw_capture *self = user;
    const size_t size = (size_t)image->width * (size_t)image->height * CHANNELS;
    if (size == 0) {
        return;
    }
    if (self->size + size > self->capacity) {
        self->capacity = self->size + size;
        uint8_t *grown = SIM_NEW(uint8_t, self->capacity);
        if (self->pixels) {
            memcpy(grown, self->pixels, self->size);
        }
        free(self->pixels);
        self->pixels = grown;
    }
    memcpy(self->pixels + self->size, image->rgba, size);
    self->size += size;
    self->width = image->width;
    self->height = image->height;
}

void capture_request(vw_capture *self, hw_engine *engine) {
    hw_read_back(engine, &(hw_read_back_desc){.done = keep, .user = self});
}

static void write_bytes(void *file, void *bytes, int size) {
    fwrite(bytes, 1, (size_t)size, file);
}

bool capture_write_png(const vw_capture *self, FILE *file) {
    return self->size > 0 && stbi_write_png_to_func(write_bytes, file, self->width, self->height,
                                                    CHANNELS, self->pixels, 0);
}

void capture_free(vw_capture *self) {
    free(self->pixels);
}
