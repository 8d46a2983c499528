/* A file does not say that it holds heights. So its bands, its name and a sample of its values are
 * all evidence: what is surely something else is refused, and what may be gets a notice. */
#include "sim/geo/terrain.h"

#include "sim/geo/overlaps.h"
#include "sim/geo/values.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <string.h>

/* Sampling stops once it has decoded about this many pixels, so that many tiles open quickly. */
#define SAMPLING_BUDGET_PIXELS 1e8

#define FOOT_M 0.3048
#define IF_HEIGHTS "if they are heights, give their unit with --height-unit"

/* A notice that many tiles may deserve is given for the first. */
typedef enum remark { ENCODED, MANY_BANDS, UNIT_UNSURE, UNIT_KEPT, RESEMBLES, PADDED } remark;

typedef struct inspection {
    const geo_terrain_files *files;
    sim_notices *notices;
    unsigned remarked; /* a bit for each remark */
    double sampled_pixels;
} inspection;

#define REMARK(self, which, ...)                                                                   \
    if (!((self)->remarked & 1U << (which))) {                                                     \
        (self)->remarked |= 1U << (which);                                                         \
        SIM_NOTE((self)->notices, __VA_ARGS__);                                                    \
    }

/* 0 for a unit that says nothing, and NAN for one that is no length. */
static double metres_in(const char *unit) {
    static const struct {
        const char *start;
        double metres;
    } UNITS[] = {{"mm", 0.001},  {"millim", 0.001}, {"cm", 0.01},     {"centim", 0.01},
                 {"dm", 0.1},    {"decim", 0.1},    {"km", 1000},     {"kilom", 1000},
                 {"ft", FOOT_M}, {"us-ft", FOOT_M}, {"metr", 1},      {"meter", 1},
                 {"deg", NAN},   {"rad", NAN},      {"percent", NAN}, {"%", NAN}};
    for (size_t i = 0; i < sizeof UNITS / sizeof *UNITS; i++) {
        if (STARTS_WITH_CI(unit, UNITS[i].start)) {
            return UNITS[i].metres;
        }
    }
    const bool feet = strstr(unit, "oot") != NULL || strstr(unit, "eet") != NULL;
    return feet ? FOOT_M : EQUAL(unit, "m");
}

/* The unit of the band, of the vertical CRS, or of the first source of a VRT. */
static double stated_unit_m(GDALDatasetH dataset, bool ask_source) {
    double unit_m = metres_in(GDALGetRasterUnitType(GDALGetRasterBand(dataset, 1)));
    OGRSpatialReferenceH crs = GDALGetSpatialRef(dataset);
    if (unit_m == 0 && crs != NULL && OSRIsVertical(crs)) {
        unit_m = OSRGetTargetLinearUnits(crs, "VERT_CS", NULL);
    }
    /* A VRT that scales its source has a unit of its own. */
    char **xml = unit_m == 0 && ask_source ? GDALGetMetadata(dataset, "xml:VRT") : NULL;
    const bool copies = xml != NULL && !strstr(xml[0], "<Scale") && !strstr(xml[0], "<PixelFunc");
    char **files = copies ? GDALGetFileList(dataset) : NULL;
    GDALDatasetH source =
        files != NULL && CSLCount(files) > 1 ? geo_open(files[1], GDAL_OF_RASTER) : NULL;
    if (source != NULL) {
        unit_m = GDALGetRasterCount(source) > 0 ? stated_unit_m(source, false) : 0;
        GDALClose(source);
    }
    CSLDestroy(files);
    CPLErrorReset();
    return unit_m;
}

static bool set_unit(inspection *self, GDALDatasetH dataset, geo_raster *raster, sim_error *error) {
    GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
    const double given_m = self->files->unit_m;
    const double stated_m = stated_unit_m(dataset, true);
    if (isnan(stated_m) && given_m == 0) {
        return SIM_FAIL(error, "%s: its values are angles or percentages; " IF_HEIGHTS,
                        raster->path);
    }
    const double unit_m = stated_m > 0 ? stated_m : (given_m > 0 ? given_m : 1);
    raster->heights.weights[0] = GDALGetRasterScale(band, NULL) * unit_m;
    raster->heights.offset_m = GDALGetRasterOffset(band, NULL) * unit_m;
    OGRSpatialReferenceH crs = GDALGetSpatialRef(dataset);
    if (given_m > 0 && fabs(unit_m / given_m - 1) > 1e-4) {
        REMARK(self, UNIT_KEPT,
               "%s states a unit of %g m, so --height-unit does not apply to it; "
               "gdal_edit.py -units changes that",
               raster->path, unit_m)
    } else if (given_m + stated_m == 0 && OSRIsProjected(crs) &&
               fabs(OSRGetLinearUnits(crs, NULL) - FOOT_M) < 1e-3) {
        REMARK(self, UNIT_UNSURE,
               "%s: its map is in feet, but its heights have no unit and are taken for metres; "
               "settle it with --height-unit ft or --height-unit m",
               raster->path)
    }
    return true;
}

/* Heights spread over three bytes, as web maps serve them, decode to ground with no jumps. In a
 * picture, every change of red would be one. */
static bool decode_colors(inspection *self, GDALDatasetH dataset, geo_raster *raster) {
    static const struct {
        const char *name;
        geo_heights heights;
    } ENCODINGS[] = {
        {"Terrarium", {{256, 1, 1.0 / 256}, -32768, .padding_m = NAN}},
        {"Mapbox Terrain-RGB", {{6553.6, 25.6, 0.1}, -10000, .padding_m = NAN}},
    };
    for (size_t i = 0; i < sizeof ENCODINGS / sizeof *ENCODINGS; i++) {
        raster->heights = ENCODINGS[i].heights;
        geo_statistics s;
        if (!geo_sample_heights(dataset, raster, &s) || s.count == 0 || s.too_high > 0 ||
            s.jagged > 0.1 || s.jumping > 0.02 + raster->pixel_m[0] / 2000) {
            continue;
        }
        /* A picture in which red never changes decodes smoothly too, but few have that red. */
        geo_raster red = *raster;
        red.heights = (geo_heights){{1}, 1, .padding_m = NAN};
        geo_statistics of_red;
        if (geo_sample_heights(dataset, &red, &of_red) && of_red.mean_bend_m < 2 &&
            (of_red.count == 0 || of_red.highest_m - of_red.lowest_m < 40) &&
            s.mean_step_m < 0.6 * raster->pixel_m[0]) {
            REMARK(self, ENCODED,
                   "%s: its colours are read as heights, in the %s encoding; if it is a picture, "
                   "give it to --imagery",
                   raster->path, ENCODINGS[i].name)
            return true;
        }
    }
    return false;
}

static bool is_picture(GDALDatasetH dataset) {
    GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
    const GDALColorInterp color = GDALGetRasterColorInterpretation(band);
    const GDALDataType type = GDALGetRasterDataType(band);
    const bool many = GDALGetRasterCount(dataset) >= 3;
    return GDALDataTypeIsComplex(type) || (color == GCI_PaletteIndex && type == GDT_Byte) ||
           (many && (type == GDT_Byte || type == GDT_UInt16 || color == GCI_RedBand ||
                     color == GCI_BlueBand));
}

/* What the name of the file or of its band calls it, if that is something made from heights. */
static const char *named_as(GDALDatasetH dataset, const char *path) {
    static const char *const WORDS[][2] = {
        {" slope slopes ", "a slope map"},
        {" aspect ", "an aspect map"},
        {" hillshade shade shaded hs ", "a hillshade"},
        {" roughness ruggedness tri tpi curvature ndvi ", "an index"},
        {" mask msk num stk edm flm hem wbm ", "a mask or a map of quality"},
    };
    char **words = CSLTokenizeString2(CPLSPrintf("%.400s %.400s", CPLGetFilename(path),
                                                 GDALGetDescription(GDALGetRasterBand(dataset, 1))),
                                      " _-.0123456789", 0);
    const char *found = NULL;
    for (int i = 0; words != NULL && words[i] != NULL; i++) {
        for (size_t k = 0; k < sizeof WORDS / sizeof *WORDS; k++) {
            found =
                strstr(WORDS[k][0], CPLSPrintf(" %s ", CPLStrlwr(words[i]))) ? WORDS[k][1] : found;
        }
    }
    CSLDestroy(words);
    return found;
}

/* Slopes, aspects and shades are small numbers that vary over their whole range in a few pixels. */
static const char *resemblance(GDALDatasetH dataset, const geo_raster *raster,
                               const geo_statistics *s) {
    if (s->highest_m > 361) {
        return NULL;
    }
    const char *name = named_as(dataset, raster->path);
    if (name != NULL || GDALGetRasterDataType(GDALGetRasterBand(dataset, 1)) == GDT_Byte) {
        return name != NULL ? name : "a hillshade or a mask";
    }
    const bool restless = raster->pixel_m[0] < 150 && s->mean_bend_m > 3 &&
                          s->mean_bend_m > 0.045 * (s->highest_m - s->lowest_m);
    if (s->lowest_m < -1 || !(restless || s->mean_step_m > raster->pixel_m[0])) {
        return NULL;
    }
    return s->highest_m <= 90 ? "a slope map" : "a hillshade or a slope map";
}

static bool check_values(const geo_raster *raster, const geo_statistics *s, sim_error *error) {
    if (s->jagged > 0.35 && s->highest_m > 361) {
        return SIM_FAIL(error,
                        "%s: its values are too jagged for ground in metres; give a picture to "
                        "--imagery, or, " IF_HEIGHTS,
                        raster->path);
    }
    if (s->too_high > 0) {
        return SIM_FAIL(error,
                        "%s: its values reach %.0f, more than any mountain in metres; " IF_HEIGHTS
                        ", such as ft",
                        raster->path, s->highest_m);
    }
    return s->wrapping < 0.003 || s->lowest_m < -1 || s->highest_m > 361 ||
           SIM_FAIL(error, "%s: its values wrap round at 360, as in an aspect map; " IF_HEIGHTS,
                    raster->path);
}

static bool may_sample(inspection *self, GDALDatasetH dataset, const geo_raster *raster) {
    const char *driver = GDALGetDriverShortName(GDALGetDatasetDriver(dataset));
    if (EQUAL(driver, "SRTMHGT") || EQUAL(driver, "DTED") ||
        self->sampled_pixels > SAMPLING_BUDGET_PIXELS) {
        return false;
    }
    int block[2];
    GDALGetBlockSize(GDALGetRasterBand(dataset, 1), &block[0], &block[1]);
    self->sampled_pixels +=
        fmin((double)raster->width * raster->height, 100.0 * block[0] * block[1]);
    return true;
}

static bool inspect_values(inspection *self, GDALDatasetH dataset, geo_raster *raster,
                           geo_statistics *s, sim_error *error) {
    geo_heights *heights = &raster->heights;
    const float padding_m = geo_find_padding_m(dataset, raster);
    heights->padding_m = padding_m == 0 && self->files->zero_is_real ? NAN : padding_m;
    if (!geo_sample_heights(dataset, raster, s)) {
        return geo_refuse_damaged(raster->path, error);
    }
    heights->lowest_m = (float)fmin(s->lowest_m, 0);
    return self->files->unit_m > 0 || check_values(raster, s, error);
}

static bool accept(void *user, void *dataset, bool named, geo_raster *raster, sim_error *error) {
    inspection *self = user;
    const int bands = GDALGetRasterCount(dataset);
    if (is_picture(dataset)) {
        return (bands >= 3 && GDALGetRasterDataType(GDALGetRasterBand(dataset, 1)) == GDT_Byte &&
                decode_colors(self, dataset, raster)) ||
               SIM_FAIL(error,
                        "%s: it is not a grid of heights, but a picture, which --imagery takes; if "
                        "one band is heights, extract it with gdal_translate -b",
                        raster->path);
    }
    raster->heights.padding_m = NAN;
    geo_statistics s = {0};
    if (!set_unit(self, dataset, raster, error) ||
        (may_sample(self, dataset, raster) && !inspect_values(self, dataset, raster, &s, error))) {
        return false;
    }
    const char *resembles = resemblance(dataset, raster, &s);
    const bool eight_bits = GDALGetRasterDataType(GDALGetRasterBand(dataset, 1)) == GDT_Byte;
    if (resembles != NULL && !named && (eight_bits || named_as(dataset, raster->path) != NULL)) {
        return SIM_FAIL(error,
                        "%s: it looks like %s; if it holds heights, give the file itself to "
                        "--terrain",
                        raster->path, resembles);
    }
    raster->heights.resembles = resembles;
    if (bands >= 3) {
        REMARK(
            self, MANY_BANDS,
            "%s: the first of its %d bands is taken for heights; gdal_translate -b picks another",
            raster->path, bands)
    }
    return true;
}

static void remark_on_doubts(inspection *self, const geo_catalog *terrain) {
    for (const geo_raster *r = terrain->rasters; r != SIM_END(terrain->rasters, terrain->count);
         r++) {
        if (r->heights.resembles != NULL && self->files->unit_m == 0) {
            REMARK(self, RESEMBLES,
                   "%s looks like %s, but its values are taken for heights; give an elevation "
                   "model, or confirm this one with --height-unit m",
                   r->path, r->heights.resembles)
        }
        if (!isnan(r->heights.padding_m)) {
            REMARK(self, PADDED,
                   "%s: its areas of exactly %g m look like padding, and are left out%s", r->path,
                   r->heights.padding_m,
                   r->heights.padding_m == 0 ? "; if they are the sea, add --water 0" : "")
        }
    }
}

bool geo_terrain_find(geo_catalog *terrain, const geo_terrain_files *files, sim_notices *notices,
                      sim_error *error) {
    inspection self = {.files = files, .notices = notices};
    const geo_raster_kind kind = {
        .name = "terrain",
        .none_found = "it holds no elevation raster; add .hgt, GeoTIFF, ASCII grid or VRT files",
        .unreadable = ", and keep an SRTM tile's name, such as N46E009.hgt",
        .endings = (const char *[]){"hgt", "tif", "tiff", "asc", "vrt", "dem", NULL},
        .accept = accept,
        .user = &self};
    if (!geo_catalog_find(terrain, &kind, files->paths, files->count, notices, error)) {
        return false;
    }
    geo_compare_overlaps(terrain, files->zero_is_real, notices);
    remark_on_doubts(&self, terrain);
    return true;
}
