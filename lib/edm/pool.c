#include "edm/pool.h"

#include "num/large.h"

#include <stdint.h>
#include <stdlib.h>

/* Arrays start on a cache line, so that no vector straddles two. */
enum { LINE = 64 };

struct pool_block {
    struct pool_block *next;
    char room[];
};

void *pool_take(struct pool *pool, size_t count, size_t size) {
    struct pool_block *block = count < PTRDIFF_MAX / 2 / size
                                   ? large_calloc(1, sizeof *block + LINE + count * size)
                                   : NULL;
    if (!block) {
        pool_note(pool, STATUS_NO_MEMORY);
        return NULL;
    }
    block->next = pool->blocks;
    pool->blocks = block;
    return block->room + -(uintptr_t)block->room % LINE;
}

enum status pool_close(struct pool *pool) {
    while (pool->blocks) {
        struct pool_block *next = pool->blocks->next;
        free(pool->blocks);
        pool->blocks = next;
    }
    return pool->status;
}
