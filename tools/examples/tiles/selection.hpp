/* Choosing the tiles that a view needs, and drawing the best of them that have arrived. */
#pragma once

#include "library.hpp"

#include <set>

class Selection {
  public:
    float most_error_px = 16;

    /** Draws in the current pass, and returns how many models that took. */
    size_t draw(hw_frame *in_frame, const Library &from, const Tileset &tileset);

  private:
    /* What a tile takes from those above it. */
    struct Context {
        const Tileset *tileset;
        const Context *outer; /* that of the tile which named the tileset */
        Transform to_world;
        Refine refine;
    };
    struct Chosen {
        const Model *model;
        Transform to_world;
    };

    bool visit(const Tile &tile, Context context);
    bool enter(const Link &link, const Tileset &tileset, const Context &outer);

    hw_frame *frame = nullptr;
    const Library *library = nullptr;
    const hw_view *view = nullptr;
    std::vector<Chosen> chosen;
    std::set<std::string> cycles; /* those that have had their message */
};
