#include "table/split.h"

#include "cli/message.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

size_t split_line_length(const char *text, size_t size) {
    size_t length = 0;
    while (length < size && text[length] != '\n' && text[length] != '\r')
        length++;
    if (length + 1 < size && text[length] == '\r' && text[length + 1] == '\n')
        length++;
    return length + (length < size);
}

static void end_row(int terminator, void *context) {
    struct splitter *splitter = context;
    splitter->row(splitter);
    if (terminator == splitter->line_end) {
        splitter->row_start = splitter->end;
        splitter->row_line = splitter->line + 1;
    }
}

static const char *find_or_end(const char *from, const char *end, char byte) {
    const char *found = memchr(from, byte, (size_t)(end - from));
    return found ? found : end - 1;
}

/* How much of a line of an edge list counts. All of it, unless it is a remark or has attributes. */
static size_t edge_length(const char *line, size_t length) {
    if (split_is_remark(line))
        return 0;
    size_t end = length;
    while (end > 0 && (unsigned char)line[end - 1] <= ' ')
        end--;
    if (end == 0 || line[end - 1] != '}')
        return length;
    for (size_t i = 1; i < end; i++)
        if (line[i] == '{' && strchr(" \t,;", line[i - 1]) &&
            (i + 2 == end || memchr(line + i, ':', end - i)))
            return i - 1;
    return length;
}

static void feed(struct csv_parser *parser, struct splitter *splitter, const char *text,
                 size_t size) {
    if (csv_parse(parser, text, size, splitter->cell, end_row, splitter) != size)
        cli_check(STATUS_NO_MEMORY);
}

static void *resize_with_slack(void *memory, size_t size) {
    return realloc(memory, size + SPLIT_SLACK);
}

/* libcsv tells no positions, so it is fed a line at a time. */
void split_rows(struct splitter *splitter, const char *text, size_t size) {
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
    csv_set_delim(&parser, (unsigned char)splitter->separator);
    csv_set_realloc_func(&parser, resize_with_slack);
    csv_set_blk_size(&parser, 1 << 16);
    const char *next_feed = NULL;
    const char *next_return = NULL;
    splitter->row_start = splitter->row_line = splitter->end = splitter->line = 0;
    for (splitter->stop = false; splitter->end < size && !splitter->stop; splitter->line++) {
        const char *start = text + splitter->end;
        if (!next_feed || next_feed < start)
            next_feed = find_or_end(start, text + size, '\n');
        if (!next_return || next_return < start)
            next_return = find_or_end(start, text + size, '\r');
        const bool lone_return = next_return < next_feed && next_return[1] != '\n';
        const char *last = lone_return ? next_return : next_feed;
        const size_t length = (size_t)(last - start) + 1;
        splitter->end += length;
        splitter->line_end = *last;
        const bool starts_row = splitter->row_line == splitter->line;
        const size_t kept = splitter->edge_list && starts_row ? edge_length(start, length) : length;
        feed(&parser, splitter, start, kept);
        if (kept < length)
            feed(&parser, splitter, last, 1);
    }
    csv_free(&parser);
}
