#include "growth/hub.h"

#include <stdlib.h>

bool hub_create(struct hub *hub, uint32_t nodes) {
    const size_t room = (size_t)nodes + 1;
    *hub =
        (struct hub){.reaches = {calloc(room, sizeof(bool)), calloc(room, sizeof(bool))},
                     .members = {malloc(room * sizeof(uint32_t)), malloc(room * sizeof(uint32_t))}};
    return hub->reaches[DOWNSTREAM] && hub->reaches[UPSTREAM] && hub->members[DOWNSTREAM] &&
           hub->members[UPSTREAM];
}

void hub_free(struct hub *hub) {
    for (size_t direction = 0; direction < 2; direction++) {
        free(hub->reaches[direction]);
        free(hub->members[direction]);
    }
}

/* `start` is not yet reached. */
static void spread(struct hub *hub, const struct link_lists *lists, enum flow direction,
                   uint32_t start) {
    uint32_t *fresh = hub->members[direction] + hub->size[direction];
    hub->size[direction] +=
        link_lists_search(lists, direction, start, lists->nodes, hub->reaches[direction], fresh);
}

void hub_move(struct hub *hub, const struct link_lists *lists, uint32_t node) {
    if (hub_shares_component(hub, node))
        return;
    for (size_t direction = 0; direction < 2; direction++)
        while (hub->size[direction] > 0)
            hub->reaches[direction][hub->members[direction][--hub->size[direction]]] = false;
    spread(hub, lists, DOWNSTREAM, node);
    spread(hub, lists, UPSTREAM, node);
}

void hub_follow(struct hub *hub, const struct link_lists *lists, struct link link) {
    if (hub->reaches[DOWNSTREAM][link.source] & !hub->reaches[DOWNSTREAM][link.target])
        spread(hub, lists, DOWNSTREAM, link.target);
    if (hub->reaches[UPSTREAM][link.target] & !hub->reaches[UPSTREAM][link.source])
        spread(hub, lists, UPSTREAM, link.source);
}
