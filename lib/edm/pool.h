/* The arrays of one computation: taken one by one, checked once, and freed together. */
#pragma once

#include "num/status.h"

#include <stddef.h>

/* All zero is empty. */
struct pool {
    struct pool_block *blocks;
    enum status status;
};

/* `count` zeroed elements, or NULL, which also sets the status. */
void *pool_take(struct pool *pool, size_t count, size_t size);
#define POOL_TAKE(pool, count, type) ((type *)pool_take(pool, count, sizeof(type)))

/* Keeps the first failure. */
static inline void pool_note(struct pool *pool, enum status status) {
    pool->status = pool->status == STATUS_OK ? status : pool->status;
}

/* Frees everything, and returns the status. */
enum status pool_close(struct pool *pool);
