#include "table/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A block and its cells stay in a core's own cache. */
enum { BLOCK_SIZE = 64 << 10, LONGEST_LINE = 1 << 30 };

struct byte_source source_open(const char *path) {
    const bool is_file = path && strcmp(path, "-") != 0;
    const int descriptor = is_file ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
    struct stat facts;
    if (descriptor < 0 || fstat(descriptor, &facts) != 0)
        cli_fail("%s: %s", is_file ? path : "stdin", strerror(errno));
    return (struct byte_source){is_file ? path : "stdin", descriptor,
                                .size = (size_t)facts.st_size};
}

static void read_block(struct byte_source *source, struct buffer *block) {
    char *start = buffer_room(block, BLOCK_SIZE);
    size_t size = 0;
    while (size < BLOCK_SIZE && !source->ended) {
        const ssize_t got = read(source->descriptor, start + size, BLOCK_SIZE - size);
        if (got < 0)
            cli_fail("%s: %s", source->name, strerror(errno));
        source->ended = got == 0;
        size += (size_t)got;
    }
    if (memchr(start, '\0', size))
        cli_fail("%s: not UTF-8 text (it holds NUL bytes); unpack it with zcat, convert it with "
                 "iconv, or save it as CSV",
                 source->name);
    block->size += size;
}

/* A carriage return in the last place may be half of a CRLF. */
static const char *last_line_end(const char *bytes, size_t size) {
    const char *end = memrchr(bytes, '\n', size);
    return end || size == 0 ? end : memrchr(bytes, '\r', size - 1);
}

bool source_take(struct byte_source *source, struct buffer *block) {
    const size_t start = block->size;
    buffer_append(block, source->ahead.bytes, source->ahead.size);
    source->ahead.size = 0;
    while (!source->ended) {
        const size_t searched = block->size;
        if (searched - start > LONGEST_LINE)
            cli_fail("%s: a line is longer than the limit of 1 GB", source->name);
        read_block(source, block);
        const char *end = last_line_end(block->bytes + searched, block->size - searched);
        if (end && !source->ended) {
            const size_t kept = (size_t)(end + 1 - block->bytes);
            buffer_append(&source->ahead, end + 1, block->size - kept);
            block->size = kept;
            return true;
        }
    }
    if (block->size == start)
        return false;
    if (!strchr("\n\r", block->bytes[block->size - 1])) {
        source->lacks_last_end = true;
        buffer_append(block, "\n", 1);
    }
    return true;
}

void source_give_back(struct byte_source *source, const char *bytes, size_t size) {
    struct buffer joined = {0};
    buffer_append(&joined, bytes, size);
    buffer_append(&joined, source->ahead.bytes, source->ahead.size);
    free(source->ahead.bytes);
    source->ahead = joined;
}

void source_close(struct byte_source *source) {
    if (source->descriptor != STDIN_FILENO)
        close(source->descriptor);
    free(source->ahead.bytes);
}
