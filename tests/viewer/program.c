#include "tests/viewer/program.h"

#include <stb_image.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char output[2048];

/* A peak to the north of the line, on a slope: level ground would be a lake. */
static double hill(double east_m, double north_m) {
    return 500 + 0.02 * north_m + fmax(0, 900 - 0.8 * hypot(east_m, north_m - 1500));
}

int run_script(const char *script) {
    enter_scratch_folder();
    if (access("line.geojson", F_OK) != 0) {
        WRITE_GEOJSON("line.geojson",
                      TAGGED("-600 0 600 0", "\"name\": \"A \\\"B\\\" \\\\ Zürich\""),
                      STATION("-500 20", "West"), STATION("500 20", "East"));
        write_raster("hill.tif", (raster_desc){.height = hill, .pixel_m = 100});
    }
    write_text("script", "exec 2>&1\nPATH='%s':'%s':$PATH\n%s\n", VIEWER_FOLDER, HELPER_FOLDER,
               script);
    FILE *shell = popen("exec sh script", "r");
    ck_assert_ptr_nonnull(shell);
    size_t length = 0;
    for (int byte; (byte = fgetc(shell)) != EOF;) {
        output[length] = (char)byte;
        length += length + 1 < sizeof output;
    }
    output[length] = '\0';
    const int status = pclose(shell);
    ck_assert(WIFEXITED(status));
    return WEXITSTATUS(status);
}

const char *script_output(void) {
    return output;
}

const json_t *json_at(const char *file, const char *path) {
    static json_t *document;
    json_error_t error;
    json_decref(document);
    document = json_load_file(file, 0, &error);
    ck_assert_msg(document, "%s: %s", file, error.text);
    const json_t *found = document;
    for (const char *key = path; *key; key += *key == '.') {
        const size_t length = strcspn(key, ".");
        found = json_object_getn(found, key, length);
        key += length;
    }
    ck_assert_msg(found, "%s lacks %s", file, path);
    return found;
}

double json_number_at(const char *file, const char *path) {
    const json_t *found = json_at(file, path);
    ck_assert(json_is_number(found));
    return json_number_value(found);
}

double share_of(const char *path, part where, pixel_test *test) {
    int width, height, channels;
    stbi_uc *pixels = stbi_load(path, &width, &height, &channels, 3);
    ck_assert_ptr_nonnull(pixels);
    int count = 0;
    for (int i = 0; i < width * height; i++) {
        const int quarter = 2 * (i % width) / width + 2 * (2 * (i / width) / height);
        count += (where == WHOLE || (int)where == quarter) && test(&pixels[3 * i]);
    }
    stbi_image_free(pixels);
    return (where == WHOLE ? 1.0 : 4.0) * count / (width * height);
}
