#include "growth/pivot.h"

#include <stdlib.h>

bool pivot_create(struct pivot *pivot, uint32_t nodes) {
    const size_t room = (size_t)nodes + 1;
    *pivot = (struct pivot){
        .reaches = {calloc(room, sizeof(bool)), calloc(room, sizeof(bool))},
        .members = {malloc(room * sizeof(uint32_t)), malloc(room * sizeof(uint32_t))}};
    return pivot->reaches[DOWNSTREAM] && pivot->reaches[UPSTREAM] && pivot->members[DOWNSTREAM] &&
           pivot->members[UPSTREAM];
}

void pivot_free(struct pivot *pivot) {
    for (size_t direction = 0; direction < 2; direction++) {
        free(pivot->reaches[direction]);
        free(pivot->members[direction]);
    }
}

/* `start` is not yet reached. */
static void spread(struct pivot *pivot, const struct link_lists *lists, enum flow direction,
                   uint32_t start) {
    uint32_t *fresh = pivot->members[direction] + pivot->size[direction];
    pivot->size[direction] +=
        link_lists_search(lists, direction, start, lists->nodes, pivot->reaches[direction], fresh);
}

void pivot_move(struct pivot *pivot, const struct link_lists *lists, uint32_t node) {
    if (pivot_shares_component(pivot, node))
        return;
    for (size_t direction = 0; direction < 2; direction++)
        while (pivot->size[direction] > 0)
            pivot->reaches[direction][pivot->members[direction][--pivot->size[direction]]] = false;
    spread(pivot, lists, DOWNSTREAM, node);
    spread(pivot, lists, UPSTREAM, node);
}

void pivot_follow(struct pivot *pivot, const struct link_lists *lists, struct link link) {
    if (pivot->reaches[DOWNSTREAM][link.source] & !pivot->reaches[DOWNSTREAM][link.target])
        spread(pivot, lists, DOWNSTREAM, link.target);
    if (pivot->reaches[UPSTREAM][link.target] & !pivot->reaches[UPSTREAM][link.source])
        spread(pivot, lists, UPSTREAM, link.source);
}
