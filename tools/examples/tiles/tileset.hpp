/* A tileset's JSON, as a tree. */
#pragma once

#include "geometry.hpp"
#include "json.hpp"

#include <headway/content.h>

#include <optional>
#include <vector>

enum class Refine { AS_PARENT, ADD, REPLACE };

struct Link {
    std::string address;
    hw_key key;

    explicit Link(std::string to) : address(std::move(to)), key(hw_key_from_text(address.c_str())) {
    }
};

struct Tile {
    Transform transform; /* to its parent's coordinates */
    Volume bounds;
    std::optional<Volume> viewer_bounds; /* it is shown only from inside these */
    double error_m = 0;                  /* if it is drawn and its children are not */
    Refine refine = Refine::AS_PARENT;
    std::vector<Link> contents; /* models, or other tilesets */
    std::vector<Tile> children;
};

struct Tileset {
    Tile root;
    Transform upright; /* turns its models so that z is up */
    size_t bytes = 0;
};

Tileset read_tileset(Json json, const std::string &address);
