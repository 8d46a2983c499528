#include "tests/sim/fixtures.h"

#include <cpl_string.h>
#include <cpl_vsi.h>
#include <gdal_utils.h>
#include <ogr_srs_api.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* On WGS 84, at the origin's latitude. */
#define METRES_PER_LONGITUDE 76763.0
#define METRES_PER_LATITUDE 111161.0

enum { MAX_WORLDS = 16 };

static char scratch[512];
static sim_world *worlds[MAX_WORLDS];
static size_t world_count;

static void remove_scratch_folder(void) {
    VSIRmdirRecursive(scratch);
}

void enter_scratch_folder(void) {
    if (scratch[0] == '\0') {
        const char *parent = getenv("TMPDIR");
        snprintf(scratch, sizeof scratch, "%s/headway-XXXXXX", parent != NULL ? parent : "/tmp");
        ck_assert_ptr_nonnull(mkdtemp(scratch));
        ck_assert_int_eq(chdir(scratch), 0);
        GDALAllRegister();
        atexit(remove_scratch_folder);
    }
}

sim_lon_lat place(double east_m, double north_m) {
    return (sim_lon_lat){9.5 + east_m / METRES_PER_LONGITUDE, 46.5 + north_m / METRES_PER_LATITUDE};
}

static FILE *create(const char *path) {
    enter_scratch_folder();
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    return file;
}

void write_text(const char *path, const char *format, ...) {
    FILE *file = create(path);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    fclose(file);
}

void cut_in_half(const char *path) {
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    ck_assert_int_eq(truncate(path, status.st_size / 2), 0);
}

static void georeference(GDALDatasetH dataset, sim_lon_lat corner, double pixel_m) {
    GDALSetGeoTransform(dataset, (double[]){corner.longitude, pixel_m / METRES_PER_LONGITUDE, 0,
                                            corner.latitude, 0, -pixel_m / METRES_PER_LATITUDE});
    GDALSetProjection(dataset, SRS_WKT_WGS84_LAT_LONG);
}

void write_raster(const char *path, raster_desc d) {
    enter_scratch_folder();
    if (d.west_m == d.east_m) {
        d = (raster_desc){d.height, -3000, -3000, 3000, 3000, d.pixel_m};
    }
    const double pixel_m = d.pixel_m > 0 ? d.pixel_m : 50;
    const int width = (int)((d.east_m - d.west_m) / pixel_m);
    const int height = (int)((d.north_m - d.south_m) / pixel_m);
    GDALDatasetH dataset =
        GDALCreate(GDALGetDriverByName("GTiff"), path, width, height, 1, GDT_Float32, NULL);
    georeference(dataset, place(d.west_m, d.north_m), pixel_m);
    GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
    GDALSetRasterNoDataValue(band, NO_DATA);
    double *values = calloc((size_t)width * (size_t)height, sizeof *values);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            values[y * width + x] =
                d.height(d.west_m + (x + 0.5) * pixel_m, d.north_m - (y + 0.5) * pixel_m);
        }
    }
    const CPLErr written =
        GDALRasterIO(band, GF_Write, 0, 0, width, height, values, width, height, GDT_Float64, 0, 0);
    free(values);
    GDALClose(dataset);
    ck_assert_int_eq(written, CE_None);
}

void write_picture(const char *path, color_fn *color, double half_m, double pixel_m) {
    enter_scratch_folder();
    const int size = (int)(2 * half_m / pixel_m);
    GDALDatasetH dataset =
        GDALCreate(GDALGetDriverByName("GTiff"), path, size, size, 3, GDT_Byte, NULL);
    georeference(dataset, place(-half_m, half_m), pixel_m);
    double(*row)[3] = calloc((size_t)size, sizeof *row);
    for (int y = 0; y < size; y++) {
        for (int x = 0; x < size; x++) {
            color((x + 0.5) * pixel_m - half_m, half_m - (y + 0.5) * pixel_m, row[x]);
        }
        ck_assert(GDALDatasetRasterIO(dataset, GF_Write, 0, y, size, 1, row, size, 1, GDT_Float64,
                                      3, NULL, sizeof *row, 0, sizeof **row) == CE_None);
    }
    free(row);
    GDALClose(dataset);
}

void warp(const char *to, const char *from, const char *arguments) {
    char **list = CSLTokenizeString(arguments);
    GDALWarpAppOptions *options = GDALWarpAppOptionsNew(list, NULL);
    GDALDatasetH source = GDALOpen(from, GA_ReadOnly);
    GDALDatasetH result = GDALWarp(to, NULL, 1, &source, options, NULL);
    ck_assert_ptr_nonnull(result);
    GDALClose(result);
    GDALClose(source);
    GDALWarpAppOptionsFree(options);
    CSLDestroy(list);
}

void translate(const char *to, const char *from, const char *arguments) {
    char **list = CSLTokenizeString(arguments);
    GDALTranslateOptions *options = GDALTranslateOptionsNew(list, NULL);
    GDALDatasetH source = GDALOpen(from, GA_ReadOnly);
    GDALDatasetH result = GDALTranslate(to, source, options, NULL);
    ck_assert_ptr_nonnull(result);
    GDALClose(result);
    GDALClose(source);
    GDALTranslateOptionsFree(options);
    CSLDestroy(list);
}

static void write_geometry(FILE *file, const char *metres) {
    const bool is_point = strchr(metres, ' ') == strrchr(metres, ' ');
    fputs(is_point ? "\"Point\", \"coordinates\": " : "\"LineString\", \"coordinates\": [", file);
    for (char *at = (char *)metres; *at != '\0';) {
        const double east_m = strtod(at, &at);
        const sim_lon_lat p = place(east_m, strtod(at, &at));
        fprintf(file, "[%.8f, %.8f]%s", p.longitude, p.latitude, *at != '\0' ? ", " : "");
    }
    fputs(is_point ? "" : "]", file);
}

void write_features(const char *path, const feature *features, size_t count) {
    FILE *file = create(path);
    fputs("{\"type\": \"FeatureCollection\", \"features\": [\n", file);
    for (size_t i = 0; i < count; i++) {
        fprintf(file, "{\"type\": \"Feature\", \"properties\": {%s}, \"geometry\": {\"type\": ",
                features[i].properties != NULL ? features[i].properties : "");
        write_geometry(file, features[i].metres);
        fputs(i + 1 < count ? "}},\n" : "}}]}\n", file);
    }
    fclose(file);
}

static void close_last_world(void) {
    sim_world_close(worlds[--world_count]);
    worlds[world_count] = NULL;
}

const sim_world *open_world(sim_world_desc desc) {
    sim_error error = {""};
    sim_world *world = sim_world_open(&desc, &error);
    ck_assert_msg(world != NULL, "%s", error.message);
    ck_assert_uint_lt(world_count, MAX_WORLDS);
    worlds[world_count++] = world;
    atexit(close_last_world);
    return world;
}

const sim_track *open_track(sim_world_desc desc) {
    return sim_world_track(open_world(desc));
}

const sim_world *open_line_over(height_fn *height, double max_grade_percent) {
    write_raster("ground.tif", (raster_desc){.height = height, .pixel_m = 25});
    WRITE_GEOJSON("line.geojson", LINE("-2000 0 2000 0"));
    return open_world((sim_world_desc){TERRAIN("ground.tif"), TRACK("line.geojson"),
                                       .max_grade_percent = max_grade_percent});
}

void assert_refused(sim_world_desc desc, const char *words) {
    sim_error error = {""};
    ck_assert_ptr_null(sim_world_open(&desc, &error));
    ASSERT_CONTAINS(error.message, words);
    ck_assert_ptr_null(strchr(error.message, '\n'));
}

void assert_noted(const sim_world *world, const char *words) {
    const sim_world_info *info = sim_world_describe(world);
    bool found = false;
    for (size_t i = 0; i < info->notice_count; i++) {
        found = found || strstr(info->notices[i], words) != NULL;
    }
    ck_assert_msg(found, "no notice has \"%s\"; the first is \"%s\"", words,
                  info->notice_count > 0 ? info->notices[0] : "");
}

double tightest_radius_m(const sim_track *track) {
    double curvature = 1e-9;
    for (int m = 0; m < sim_track_length_m(track); m += 2) {
        curvature = fmax(curvature, fabs(sim_track_pose(track, m).curvature_per_m));
    }
    return 1 / curvature;
}

double ground_at(sim_ground *ground, double x, double z) {
    float height_m = NAN;
    const sim_grid grid = {x, z, .spacing_m = 1, .size = 1, .height_m = &height_m};
    sim_error error = {""};
    if (!sim_ground_read(ground, &grid, &error)) {
        ck_abort_msg("%s", error.message);
    }
    return height_m;
}

double steepest_grade(const sim_track *track) {
    double steepest = 0;
    for (int m = 0; m < sim_track_length_m(track); m += 3) {
        steepest = fmax(steepest, fabs(sim_track_pose(track, m).grade));
    }
    return steepest;
}

double structure_length_m(const sim_track *track, sim_structure structure) {
    size_t count = 0;
    const sim_span *spans = sim_track_spans(track, &count);
    double length_m = 0;
    for (size_t i = 0; i < count; i++) {
        length_m += spans[i].structure == structure ? spans[i].end_m - spans[i].start_m : 0;
    }
    return length_m;
}
