/* The bytes of a file or of standard input, in blocks of whole lines. */
#pragma once

#include "cli/memory.h"

struct byte_source {
    const char *name; /* for messages */
    int descriptor;
    struct buffer ahead; /* read, but not yet taken */
    size_t size;         /* of a file; 0 if it is not known */
    bool ended;
    bool lacks_last_end; /* as a file that was cut short does */
};

/* NULL or "-" is standard input. */
struct byte_source source_open(const char *path);

/* Appends the next block to `block`; false at the end. Every line in it has a line end. */
bool source_take(struct byte_source *source, struct buffer *block);

/* Puts whole lines back, to be taken next. */
void source_give_back(struct byte_source *source, const char *bytes, size_t size);

void source_close(struct byte_source *source);
