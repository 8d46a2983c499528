/* The content table on seeded random graphs, with wants that depend on states, under tight budgets.
 * HEADWAY_MODEL_SEEDS asks for more of them. */
#include "tests/loader/graph.h"

#include "base/common.h"
#include "tests/support/random.h"

#include <stdlib.h>

enum { COUNT = 30, SCENES = 4, USUAL_SEEDS = 12, MOST_HELD_FRAMES = 20000 };

typedef struct scene_plan {
    uint64_t seed, random;
    uint64_t budget_bytes;
    bool has_conditions;
    bool is_roomy; /* slots are */
} scene_plan;

#define EXPECT(plan, condition)                                                                    \
    ((condition) ? (void)0 : ck_abort_msg("seed %d: %s", (int)(plan)->seed, #condition))

static int below(scene_plan *plan, int limit) {
    return (int)random_below(&plan->random, (uint32_t)limit);
}

/* Needs lead to higher numbers, but for a rare one that may close a cycle. */
static void make_nodes(scene_plan *plan) {
    for (int i = 1; i <= COUNT; i++) {
        node *self = &nodes[i];
        self->type = below(plan, NODE_TYPES);
        self->bytes = (uint32_t)below(plan, 2000);
        self->textures = below(plan, 3);
        self->late_textures = below(plan, 2);
        self->read = below(plan, 4) ? READ_BLOCKS : READ_IS_QUICK;
        self->fails = below(plan, 25) == 0;
        self->optional = (unsigned)below(plan, 8);
        for (int n = 0, count = i < COUNT ? below(plan, 5) - 1 : 0; n < count; n++) {
            self->needs[n] =
                1 + (below(plan, 60) ? i + below(plan, COUNT - i) : below(plan, COUNT));
        }
        self->late_need = i < COUNT && below(plan, 8) == 0 ? COUNT : 0;
    }
}

static void change_scene(scene_plan *plan) {
    plan->has_conditions = below(plan, 2);
    for (int i = 1; i <= COUNT; i++) {
        nodes[i].wanted = below(plan, 2);
        nodes[i].priority = (float)below(plan, 6);
        nodes[i].if_ready = plan->has_conditions && below(plan, 2) ? 1 + below(plan, COUNT) : 0;
        nodes[i].unless_ready =
            plan->has_conditions && !below(plan, 4) ? 1 + below(plan, COUNT) : 0;
    }
    const int changed = 1 + below(plan, COUNT);
    hw_content_invalidate(graph.engine, graph.types[nodes[changed].type], HW_KEY(changed));
    plan->budget_bytes = below(plan, 4) ? 2000 + (uint64_t)below(plan, 20000) : 1000000;
    hw_content_set_budget(graph.engine, plan->budget_bytes);
}

static void settle(const scene_plan *plan) {
    const int loads_before = graph.loads;
    hw_time_hold(graph.engine);
    for (int held = 0, quiet = 0; quiet < 3; held++) {
        hw_engine_step(graph.engine);
        hw_engine_sync(graph.engine);
        quiet = graph_stats().pending == 0 ? quiet + 1 : 0;
        EXPECT(plan, graph_stats().resident_bytes <= plan->budget_bytes);
        EXPECT(plan, held < MOST_HELD_FRAMES && graph.loads - loads_before < 30 * COUNT);
        if (quiet == 0) {
            hw_time_hold(graph.engine);
        }
    }
    for (int i = 0; i < 12; i++) {
        rig_frame(graph.engine);
        EXPECT(plan, graph_stats().pending == 0);
    }
}

static void check_node(const scene_plan *plan, const node *self) {
    const node_data *data = self->seen.data;
    const bool is_wanted = self->wanted && !self->if_ready && !self->unless_ready;
    EXPECT(plan, !is_wanted || (self->seen.state != HW_CONTENT_PENDING && !self->seen.outdated));
    EXPECT(plan, !is_wanted || self->seen.state != HW_CONTENT_DEFERRED || !plan->is_roomy ||
                     plan->budget_bytes < 1000000);
    EXPECT(plan, !(data && self->fails));
    for (int n = 0; data && is_wanted && self->needs[n]; n++) {
        const hw_content *need = &nodes[self->needs[n]].seen;
        EXPECT(plan, need->data || (self->optional >> n & 1 && need->state == HW_CONTENT_FAILED));
        EXPECT(plan, self->type == PLAIN || data->needs[n] == need->data);
    }
}

/* Returns a hash of all that the host saw. */
static uint64_t play(uint64_t seed, int mode, uint32_t loaders, bool deterministic) {
    scene_plan plan = {seed, seed * 977 + 5, .is_roomy = seed % 3 != 0};
    graph_create(mode,
                 (hw_engine_desc){.loaders = loaders,
                                  .time.deterministic = deterministic,
                                  .limits.max_textures = plan.is_roomy ? 0 : 16},
                 COUNT);
    make_nodes(&plan);
    uint64_t hash = 0;
    for (int scene = 0; scene < SCENES; scene++) {
        change_scene(&plan);
        settle(&plan);
        for (int i = 1; i <= COUNT; i++) {
            check_node(&plan, &nodes[i]);
            hash = hw__hash_mix(hash, nodes[i].seen.state);
        }
        hash = hw__hash_mix(hash, graph_stats().loaded << 32 | graph_stats().evicted);
        EXPECT(&plan, count_messages("") ==
                          count_messages("failed to load") + count_messages("is deferred"));
        EXPECT(&plan, count_messages("stale") == 0);
        forget_messages();
    }
    graph_destroy();
    return hash;
}

static uint64_t seeds(void) {
    const char *asked = getenv("HEADWAY_MODEL_SEEDS");
    return asked ? strtoull(asked, NULL, 10) : USUAL_SEEDS;
}

START_TEST(streaming_settles_within_the_budget_with_every_need_there) {
    for (uint64_t seed = 1; seed <= seeds(); seed++) {
        play(seed, _i, seed % 2 ? 4 : 1, false);
    }
}
END_TEST

START_TEST(a_retry_does_not_wait_for_the_slots_of_a_failure_in_its_own_wave) {
    play(123, RIG_INLINE, 1, true);
}
END_TEST

START_TEST(a_deterministic_run_is_the_same_with_one_loader_and_with_four) {
    for (uint64_t seed = 1; seed <= seeds(); seed++) {
        ck_assert_msg(play(seed, RIG_INLINE, 1, true) == play(seed, RIG_THREADED, 4, true),
                      "seed %d differs", (int)seed);
    }
}
END_TEST

START_TEST(what_is_wanted_while_a_wave_retries_changes_nothing) {
    ck_assert(play(216, RIG_INLINE, 1, true) == play(216, RIG_THREADED, 4, true));
}
END_TEST

SUITE(TEST_EACH(streaming_settles_within_the_budget_with_every_need_there, BOTH_MODES),
      TEST(a_retry_does_not_wait_for_the_slots_of_a_failure_in_its_own_wave),
      TEST(what_is_wanted_while_a_wave_retries_changes_nothing),
      TEST(a_deterministic_run_is_the_same_with_one_loader_and_with_four))
