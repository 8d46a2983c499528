/* A game server: tasks, events and loading at a fixed rate, with no display and no GPU.
 * A thread that stands in for the network sends three players on journeys. Each journey waits for
 * the player's last one to end and for its zone to load. */
#include <headway/headway.h>

#include <pthread.h>

enum { PLAYERS = 3, JOURNEYS_EACH = 2 };

typedef struct zone {
    int monsters;
} zone;

typedef struct server {
    hw_engine *engine;
    hw_content_type zones;
    hw_event_type travel;
    int arrivals;
} server;

struct journey {
    int zone;
};

static hw_result load_zone(hw_load *load, const hw_load_request *request, void *user) {
    (void)load;
    (void)user;
    zone *loaded = request->data;
    loaded->monsters = 3 + (int)request->key.x * 5 % 7;
    return HW_OK;
}

static HW_TASK(travel, struct journey, journey) {
    server *s = hw_task_user(task);
    hw_content destination;
    HW_BEGIN;
    HW_SLEEP(HW_MS(100));
    HW_AWAIT_CONTENT(destination =
                         hw_want(hw_task_frame(task), s->zones, HW_KEY(journey->zone), 0));
    if (destination.state == HW_CONTENT_READY) {
        printf("player %d reaches zone %d, which has %d monsters\n", (int)hw_task_event(task)->key,
               journey->zone, ((const zone *)destination.data)->monsters);
    }
    s->arrivals++;
    HW_END;
}

static HW_TASK_PLAIN(close_when_all_arrive) {
    const server *s = hw_task_user(task);
    HW_BEGIN;
    HW_AWAIT(s->arrivals == PLAYERS * JOURNEYS_EACH);
    printf("%d journeys, %d zones loaded\n", s->arrivals,
           (int)hw_engine_stats(s->engine).content.loaded);
    hw_engine_quit(s->engine);
    HW_END;
}

/* Events may be fired from any thread. The key gives each player a lane of their own. */
static void *listen_to_players(void *argument) {
    const server *s = argument;
    for (int i = 0; i < PLAYERS * JOURNEYS_EACH; i++) {
        const struct journey journey = {.zone = i % 4};
        hw_event_fire(s->engine, &(hw_event){.type = s->travel,
                                             .key = (uint64_t)(i % PLAYERS),
                                             .policy = HW_POLICY_BLOCK,
                                             .data = HW_BYTES(journey)});
    }
    return NULL;
}

int main(void) {
    const hw_engine_desc desc = {.backend = HW_BACKEND_NULL,
                                 .pacing = {.mode = HW_PACING_FIXED, .rate_hz = 30}};
    server s = {.engine = hw_engine_create(&desc, NULL)};
    if (!s.engine) {
        return 1;
    }
    s.zones = hw_content_type_add(
        s.engine,
        &(hw_content_type_desc){.name = "zone", .data_size = sizeof(zone), .load = load_zone});
    s.travel =
        hw_event_type_add(s.engine, &(hw_event_type_desc){.handler = {.task = travel, .user = &s}});
    hw_task_start(s.engine, &(hw_task_desc){.task = close_when_all_arrive, .user = &s});

    pthread_t network;
    const bool listening = pthread_create(&network, NULL, listen_to_players, &s) == 0;
    if (listening) {
        hw_engine_run(s.engine);
        hw_engine_close(s.engine); /* from here on, firing is refused but still safe */
        pthread_join(network, NULL);
    }
    hw_engine_destroy(s.engine);
    return listening ? 0 : 1;
}
