#include "sim/geo/pixels.h"

#include <cpl_string.h>

/* Satellites store light as it was measured, in a small part of the range. */
#define MEASURED_GAMMA 0.6f
#define BRIGHT_SHARE 0.98
#define BRIGHT_COLOR 0.72 /* for the pixel that is brighter than that share of the others */

enum { SAMPLE_SIDE = 48, SAMPLE_SIZE = SAMPLE_SIDE * SAMPLE_SIDE };

static bool read_values(GDALDatasetH dataset, const int bands[3], geo_window w, geo_pixel *pixels) {
    int list[3] = {bands[0], bands[1], bands[2]};
    const int stride = sizeof *pixels;
    GDALRasterBandH first = GDALGetRasterBand(dataset, bands[0]);
    if (GDALDatasetRasterIO(dataset, GF_Read, w.column, w.row, w.width, w.height, pixels, w.across,
                            w.down, GDT_Float32, 3, list, stride, 0, sizeof(float)) != CE_None) {
        return false;
    }
    /* No-data is told from the values: one band of a dark pixel may well equal it. */
    int has_no_data = FALSE;
    const float no_data = (float)GDALGetRasterNoDataValue(first, &has_no_data);
    const bool is_masked = !(GDALGetMaskFlags(first) & (GMF_ALL_VALID | GMF_NODATA));
    if (is_masked &&
        GDALRasterIO(GDALGetMaskBand(first), GF_Read, w.column, w.row, w.width, w.height,
                     &pixels->opacity, w.across, w.down, GDT_Float32, stride, 0) != CE_None) {
        return false;
    }
    GDALColorTableH palette = GDALGetRasterColorTable(first);
    for (geo_pixel *p = pixels; p < pixels + w.across * w.down; p++) {
        const bool is_blank =
            !isfinite(p->rgb[0] + p->rgb[1] + p->rgb[2]) ||
            (has_no_data && p->rgb[0] == no_data && p->rgb[1] == no_data && p->rgb[2] == no_data);
        p->opacity = !is_blank && (!is_masked || p->opacity >= 128);
        const GDALColorEntry *entry =
            palette != NULL && !is_blank ? GDALGetColorEntry(palette, (int)p->rgb[0]) : NULL;
        if (entry != NULL) {
            *p = (geo_pixel){{entry->c1, entry->c2, entry->c3}, entry->c4 > 0 ? p->opacity : 0};
        }
    }
    return true;
}

static float highest(const geo_pixel *p) {
    const float a = p->rgb[0] > p->rgb[1] ? p->rgb[0] : p->rgb[1];
    return a > p->rgb[2] ? a : p->rgb[2];
}

static float lowest(const geo_pixel *p) {
    const float a = p->rgb[0] < p->rgb[1] ? p->rgb[0] : p->rgb[1];
    return a < p->rgb[2] ? a : p->rgb[2];
}

bool geo_read_pixels(GDALDatasetH dataset, const geo_colors *colors, geo_window window,
                     geo_pixel *pixels) {
    if (!read_values(dataset, colors->bands, window, pixels)) {
        return false;
    }
    for (geo_pixel *p = pixels; p < pixels + window.across * window.down; p++) {
        p->opacity = highest(p) <= colors->dark || lowest(p) >= colors->bright ? 0 : p->opacity;
        for (int i = 0; i < 3; i++) {
            const float value =
                p->opacity > 0 ? (float)sim_clamp(p->rgb[i] / colors->white, 0, 1) : 0;
            p->rgb[i] = colors->gamma == 1 ? value : powf(value, colors->gamma);
        }
    }
    return true;
}

static void choose_bands(GDALDatasetH dataset, int bands[3]) {
    const int count = GDALGetRasterCount(dataset);
    for (int i = 0; i < 3; i++) {
        bands[i] = count >= 3 ? i + 1 : 1;
        for (int band = 1; band <= count; band++) {
            const int meaning =
                (int)GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset, band));
            bands[i] = meaning == GCI_RedBand + i ? band : bands[i];
        }
    }
}

static int by_value(const void *left, const void *right) {
    const float *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

static void choose_white(GDALDataType type, const geo_pixel *sample, geo_colors *colors) {
    float values[SAMPLE_SIZE] = {0};
    size_t count = 0;
    for (const geo_pixel *p = sample; p < sample + SAMPLE_SIZE; p++) {
        if (p->opacity > 0 && highest(p) > 0 && lowest(p) < UINT16_MAX) {
            values[count++] = highest(p);
        }
    }
    qsort(values, count, sizeof *values, by_value);
    const float bright = values[(size_t)(BRIGHT_SHARE * (double)count)];
    if (type == GDT_Byte || count == 0 || (bright > 2 && bright <= UINT8_MAX)) {
        colors->white = UINT8_MAX;
    } else if (type == GDT_UInt16 && bright > 20000) {
        colors->white = UINT16_MAX;
    } else {
        colors->gamma = MEASURED_GAMMA;
        colors->white = (float)(bright / pow(BRIGHT_COLOR, 1 / MEASURED_GAMMA));
    }
}

bool geo_choose_colors(GDALDatasetH dataset, geo_raster *raster, sim_error *error) {
    geo_colors *colors = &raster->colors;
    *colors = (geo_colors){.gamma = 1, .bright = INFINITY};
    choose_bands(dataset, colors->bands);
    const GDALDataType type = GDALGetRasterDataType(GDALGetRasterBand(dataset, colors->bands[0]));
    geo_pixel *sample = SIM_NEW(geo_pixel, SAMPLE_SIZE);
    const geo_window all = {0, 0, raster->width, raster->height, SAMPLE_SIDE, SAMPLE_SIDE};
    bool ok = type == GDT_Byte || read_values(dataset, colors->bands, all, sample);
    choose_white(type, sample, colors);
    /* A blank margin that the file does not declare shows in a corner. Compression blurs it. */
    const float full = type == GDT_Byte || colors->gamma == 1 ? colors->white : UINT16_MAX;
    const float slack = colors->gamma == 1 ? 0.02f * full : 0;
    for (int i = 0; ok && i < 4; i++) {
        const geo_window corner = {
            i % 2 * (raster->width - 1), i / 2 * (raster->height - 1), 1, 1, 1, 1};
        ok = read_values(dataset, colors->bands, corner, sample);
        if (ok && sample->opacity > 0) {
            colors->dark = highest(sample) <= slack ? slack : colors->dark;
            colors->bright = lowest(sample) >= full - slack ? full - slack : colors->bright;
        }
    }
    free(sample);
    return ok || geo_refuse_damaged(raster->path, error);
}

void geo_match_colors(geo_catalog *pictures) {
    double sum = 0, count = 0;
    for (const geo_raster *r = pictures->rasters; r != SIM_END(pictures->rasters, pictures->count);
         r++) {
        sum += r->colors.gamma != 1 ? r->colors.white : 0;
        count += r->colors.gamma != 1;
    }
    for (geo_raster *r = pictures->rasters; r != SIM_END(pictures->rasters, pictures->count); r++) {
        r->colors.white = r->colors.gamma != 1 ? (float)(sum / count) : r->colors.white;
    }
}
