/* The example's two types of content: the file that a tile names, and an image that models share.
 *
 * Each load asks the storage for its bytes and suspends, so that its loader goes on to the next.
 * A model names its images as needs, and makes its materials in a second stage. */
#pragma once

#include "model.hpp"
#include "storage.hpp"
#include "tileset.hpp"

#include <headway/headway.h>

/** What a tile's file turned out to be. */
struct Asset {
    std::optional<Tileset> tileset;
    Model model; /* empty if it is a tileset */
};

struct Library {
    explicit Library(hw_engine *engine);

    /** `asset` is NULL unless the state is READY. */
    struct Answer {
        hw_content_state state;
        const Asset *asset;
    };
    Answer want(hw_frame *frame, const Link &link, float priority) const;

    /** Reads everything again, including what has failed. */
    void reload(hw_engine *engine) const;

    Storage storage;
    const hw_builtins &builtins;
    hw_content_type assets = {}, images = {};
};
