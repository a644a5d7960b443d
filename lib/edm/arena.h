/* The arrays of one computation: taken one by one, checked once, and freed together. */
#pragma once

#include "num/status.h"

#include <stddef.h>

/* All zero is empty. */
struct arena {
    struct arena_block *blocks;
    enum status status;
};

/* `count` zeroed elements, or NULL, which also sets the status. */
void *arena_take(struct arena *arena, size_t count, size_t size);
#define ARENA_TAKE(arena, count, type) ((type *)arena_take(arena, count, sizeof(type)))

/* Keeps the first failure. */
static inline void arena_note(struct arena *arena, enum status status) {
    arena->status = arena->status == STATUS_OK ? status : arena->status;
}

/* Frees everything, and returns the status. */
enum status arena_close(struct arena *arena);
