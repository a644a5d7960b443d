/* The one loop that does work on threads and delivers it in order. Reading and writing both use it.
 *
 * Each piece of work has a ticket, counted from 0. At most relay_window() tickets are under way, so
 * a caller can keep that many buffers and give ticket t buffer t % relay_window(). */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct relay;

struct relay_plan {
    /* In order, one at a time. Returns false if there is no such piece. */
    bool (*fetch)(void *context, size_t ticket);
    /* At once on several threads. */
    void (*work)(void *context, size_t ticket, struct relay *relay);
    /* In order, one at a time. */
    void (*commit)(void *context, size_t ticket);
    void *context;
    size_t most_threads; /* the rest are left to OpenMP loops inside `work` */
};

size_t relay_window(void);

void relay_run(const struct relay_plan *plan);

/* For `work`: whether every earlier ticket is committed, and a wait for that. */
bool relay_has_turn(struct relay *relay, size_t ticket);
void relay_await_turn(struct relay *relay, size_t ticket);
