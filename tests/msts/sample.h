/* A small route of our own. In its first tile, with x east and z north of the centre:
 *
 *                 | z = 700, or further with more tiles
 *          Beta   |
 *                 |   / Gamma      The branch turns 20 degrees right at a radius of 500 m, and then
 *    20 mph north |  /             runs straight for 200 m.
 *                 | /
 *                 + z = -300       The ground and the database's line are at GROUND_M.
 *                 |
 *          Alpha  | z = -900
 *
 * The path "main" runs from z = -890 to 10 m short of the end. "shunt" sets off south from z = 0,
 * reverses at z = -600, and takes the branch. */
#pragma once

#include "tests/msts/writer.h"

#define ROUTE "Routes/Sample"
#define WORLD_FILE ROUTE "/World/w-006124+015147.w"
#define TERRAIN_FILE ROUTE "/Tiles/-11C3C880"
#define TRAINSET "trains/trainset/Stock"

#define GROUND_M 50.0

enum { TILE_X = -6124, TILE_Z = 15147 };

#define RED 0xff0000ffu
#define GREEN 0x00ff00ffu
#define BLUE 0x0000ffffu
#define YELLOW 0xffff00ffu
#define MAGENTA 0xff00ffffu
#define CYAN 0x00ffffffu
#define WHITE 0xffffffffu

typedef struct box_desc {
    const char *texture;
    const char *shader;    /* default: TexDiff */
    const char *labels[2]; /* of the two matrices; default: MAIN and TOP */
    double size_m[3];      /* it stands on its origin */
    double lift_m;         /* if not 0, a second box hangs from the second matrix, this far up */
    double reach_m;        /* of its only level; default: 2000 */
    size_t padding;        /* this many points that nothing uses */
} box_desc;

/** Each face shows the whole texture, upright and unmirrored from outside. */
void write_box(const char *path, encoding how, box_desc desc);

/** Writes the route under the current folder, `tiles` long. Kinds of file that are always text use
 *  UTF-16 in place of binary. */
void write_sample(encoding how, int tiles);

/** Replaces the objects of the first tile. "@X,Z" stands for the fields of a place on the ground,
 *  facing north. */
void write_objects(encoding how, const char *objects);
