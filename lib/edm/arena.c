#include "edm/arena.h"

#include "num/large.h"

#include <stdint.h>
#include <stdlib.h>

/* Arrays start on a cache line, so that no vector straddles two. */
enum { LINE = 64 };

struct arena_block {
    struct arena_block *next;
    char room[];
};

void *arena_take(struct arena *arena, size_t count, size_t size) {
    struct arena_block *block = count < PTRDIFF_MAX / 2 / size
                                    ? large_calloc(1, sizeof *block + LINE + count * size)
                                    : NULL;
    if (!block) {
        arena_note(arena, STATUS_NO_MEMORY);
        return NULL;
    }
    block->next = arena->blocks;
    arena->blocks = block;
    return block->room + -(uintptr_t)block->room % LINE;
}

enum status arena_close(struct arena *arena) {
    while (arena->blocks) {
        struct arena_block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    return arena->status;
}
