#include "selection.hpp"

#include <cfloat>
#include <cstdio>

bool Selection::enter(const Link &link, const Tileset &tileset, const Context &outer) {
    for (const Context *above = &outer; above; above = above->outer) {
        if (above->tileset == &tileset) {
            if (cycles.insert(link.address).second) {
                std::fprintf(stderr, "tiles: %s contains itself\n", label_of(link.address));
            }
            return false;
        }
    }
    return visit(tileset.root, {&tileset, &outer, outer.to_world, outer.refine});
}

/* Wants what the tile needs, and adds what can be drawn to `chosen`. False if that leaves a hole,
 * so that a parent which it would replace has to stay. */
bool Selection::visit(const Tile &tile, Context context) {
    const bool replaces_parent = context.refine == Refine::REPLACE;
    context.to_world = context.to_world * tile.transform;
    context.refine = tile.refine == Refine::AS_PARENT ? context.refine : tile.refine;
    const Vector eye = {view->camera.position[0], view->camera.position[1],
                        view->camera.position[2]};
    const Volume bounds = tile.bounds.placed(context.to_world);
    if (tile.viewer_bounds && tile.viewer_bounds->placed(context.to_world).distance_m(eye) > 0) {
        return true;
    }
    if (!bounds.is_seen(*view)) {
        /* Fetched last of all, so that its parent need not come back when the view turns to it. */
        for (size_t i = 0; replaces_parent && i < tile.contents.size(); i++) {
            library->want(frame, tile.contents[i], -FLT_MAX);
        }
        return true;
    }
    const double distance_m = bounds.distance_m(eye);

    const size_t own = chosen.size();
    bool whole = true, waiting = false;
    for (const Link &link : tile.contents) {
        const auto [state, asset] = library->want(frame, link, -float(std::fmin(distance_m, 1e30)));
        waiting |= !asset && state != HW_CONTENT_FAILED;
        whole &= asset && (!asset->tileset || enter(link, *asset->tileset, context));
        if (asset && !asset->tileset) {
            const Transform centre = {.origin = asset->model.centre};
            chosen.push_back({&asset->model, context.to_world * centre * context.tileset->upright});
        }
    }

    /* The error in pixels is this over the distance. A tile with nothing of its own to show would
     * leave a hole where its parent was, so it is always replaced. */
    const double error_px_m = tile.error_m * context.to_world.largest_scale() *
                              view->projection[5] * view->viewport.height / 2;
    const bool replaces = context.refine == Refine::REPLACE;
    const bool too_coarse =
        error_px_m > most_error_px * distance_m || (replaces && tile.contents.empty());
    if (waiting || !too_coarse || tile.children.empty()) {
        return whole;
    }

    const size_t children = chosen.size();
    bool children_whole = true;
    for (const Tile &child : tile.children) {
        children_whole &= visit(child, context);
    }
    if (!replaces) {
        return whole;
    }
    if (children_whole) {
        chosen.erase(chosen.begin() + ptrdiff_t(own), chosen.begin() + ptrdiff_t(children));
        return true;
    }
    if (children > own) {
        chosen.resize(children);
    }
    return whole && children > own;
}

static void draw_part(hw_frame *frame, const Part &part, const Surface &surface,
                      const Transform &to_world) {
    float turn[16] = {};
    for (int i = 0; i < 3; i++) {
        turn[4 * i] = float(to_world.axes[i].x);
        turn[4 * i + 1] = float(to_world.axes[i].y);
        turn[4 * i + 2] = float(to_world.axes[i].z);
    }
    turn[15] = 1;
    const hw_draw_desc draw = {
        .mesh = part.mesh,
        .material = surface.material,
        .position = {to_world.origin.x, to_world.origin.y, to_world.origin.z},
        .transform = turn,
        .color = surface.color};
    hw_draw(frame, &draw);
}

size_t Selection::draw(hw_frame *in_frame, const Library &from, const Tileset &tileset) {
    frame = in_frame;
    library = &from;
    view = hw_frame_view(frame);
    chosen.clear();
    visit(tileset.root, {&tileset, nullptr, {}, Refine::REPLACE});
    for (const auto &[model, to_world] : chosen) {
        for (const Part &part : model->parts) {
            draw_part(frame, part, model->surfaces[part.surface], to_world * part.node);
        }
    }
    return chosen.size();
}
