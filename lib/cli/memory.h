/* Memory for the layers that may exit: a request that cannot be met ends the tool with a message.
 * What a tool needs until it exits is not freed. */
#pragma once

#include "cli/message.h"

#include <string.h>

/* `count` zeroed elements. */
void *cli_allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* The same for elements that threads write at once. Their type is _Alignas(APART), so that no two
 * share a cache line. */
enum { APART = 128 };
void *cli_allocate_apart(size_t count, size_t size) __attribute__((returns_nonnull));

/* realloc for `count` elements; new ones are not zeroed. */
void *cli_resize(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

/* Makes room for `count` elements, at least doubling `*capacity` when it is too small. */
static inline void *cli_reserve(void *memory, size_t *capacity, size_t count, size_t size) {
    if (memory && count <= *capacity)
        return memory;
    *capacity = count > 2 * *capacity ? count : 2 * *capacity;
    return cli_resize(memory, *capacity, size);
}

/* A new string, as by sprintf. */
char *cli_format(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));

/* Bytes that grow at the end. All zero is empty. */
struct buffer {
    char *bytes;
    size_t size, capacity;
};

/* The end of the buffer, with room for `size` more bytes. */
static inline char *buffer_room(struct buffer *buffer, size_t size) {
    buffer->bytes = cli_reserve(buffer->bytes, &buffer->capacity, buffer->size + size, 1);
    return buffer->bytes + buffer->size;
}

static inline void buffer_append(struct buffer *buffer, const char *bytes, size_t size) {
    char *end = buffer_room(buffer, size);
    if (size > 0)
        memcpy(end, bytes, size);
    buffer->size += size;
}

/* Appends the bytes and a NUL, and returns where they start. */
static inline size_t buffer_append_string(struct buffer *buffer, const char *bytes, size_t size) {
    const size_t start = buffer->size;
    char *end = buffer_room(buffer, size + 1);
    buffer->size += size + 1;
    end[size] = '\0';
    memcpy(end, bytes, size);
    return start;
}
