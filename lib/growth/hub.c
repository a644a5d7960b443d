#include "growth/hub.h"

#include <stdlib.h>

bool hub_create(struct hub *hub, uint32_t nodes) {
    const size_t room = (size_t)nodes + 1;
    *hub =
        (struct hub){.node = NO_HUB,
                     .sides = calloc(room, 1),
                     .members = {malloc(room * sizeof(uint32_t)), malloc(room * sizeof(uint32_t))}};
    return hub->sides && hub->members[DOWNSTREAM] && hub->members[UPSTREAM];
}

void hub_free(struct hub *hub) {
    free(hub->sides);
    free(hub->members[DOWNSTREAM]);
    free(hub->members[UPSTREAM]);
}

static void admit(struct hub *hub, const struct link_lists *lists, enum flow direction,
                  uint32_t node) {
    if (hub_reaches(hub, direction, node))
        return;
    hub->sides[node] |= (uint8_t)(1 << direction);
    hub->members[direction][hub->size[direction]++] = node;
    link_lists_prefetch(lists, direction, node);
}

static void spread(struct hub *hub, const struct link_lists *lists, enum flow direction,
                   uint32_t start) {
    uint32_t done = hub->size[direction];
    admit(hub, lists, direction, start);
    for (; done < hub->size[direction]; done++)
        for (const struct link_block *block =
                 link_lists_first(lists, direction, hub->members[direction][done]);
             block; block = link_lists_next(lists, direction, block))
            for (uint32_t i = 0; i < block->count; i++)
                admit(hub, lists, direction, block->neighbors[i]);
}

void hub_move(struct hub *hub, const struct link_lists *lists, uint32_t node) {
    hub->node = node;
    if (hub_shares_component(hub, node))
        return;
    for (size_t direction = 0; direction < 2; direction++)
        while (hub->size[direction] > 0)
            hub->sides[hub->members[direction][--hub->size[direction]]] = 0;
    spread(hub, lists, DOWNSTREAM, node);
    spread(hub, lists, UPSTREAM, node);
}

void hub_follow(struct hub *hub, const struct link_lists *lists, struct link link) {
    const uint8_t source = hub->sides[link.source];
    const uint8_t target = hub->sides[link.target];
    if (source & ~target & 1 << DOWNSTREAM)
        spread(hub, lists, DOWNSTREAM, link.target);
    if (target & ~source & 1 << UPSTREAM)
        spread(hub, lists, UPSTREAM, link.source);
}
