/* Private to lib/table: splits text into rows and cells with libcsv, and keeps track of lines. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* So many bytes from the start of a cell may be read, however short it is. */
enum { SPLIT_SLACK = 16 };

/* Embed this first in a larger struct, which the callbacks then receive. */
struct splitter {
    char separator;
    /* `text` is NULL for an empty cell without quotes. It lasts only for the call. */
    void (*cell)(void *text, size_t size, void *splitter);
    /* Also called for blank lines. */
    void (*row)(void *splitter);
    bool edge_list; /* drops remarks, and the {...} with which networkx ends a line */
    bool stop;      /* set by a callback to end after the present line */

    size_t row_start, row_line; /* the present row's first byte, and its line from 0 */
    size_t end, line;           /* the present line's end, and its number from 0 */
    char line_end;
};

/* Afterwards `row_start` is below `size` if it was stopped or the last row has an open quote. */
void split_rows(struct splitter *splitter, const char *text, size_t size);

/* The length of the first line with its line end, which is LF, CRLF or CR. */
size_t split_line_length(const char *text, size_t size);

/* Whether a line starts with # or % as a word of its own, or is the fence of pasted text. */
static inline bool split_is_remark(const char *line) {
    if (line[0] == '`' && line[1] == '`')
        return true;
    return (*line == '#' || *line == '%') &&
           (line[1] == ' ' || line[1] == *line || line[1] == '\r' || line[1] == '\n');
}

static inline bool split_is_no_break_space(const char *text) {
    return text[0] == '\xc2' && text[1] == '\xa0';
}

/* False for nearly every cell that split_trim would leave as it is, and for no other. */
static inline bool split_may_need_trim(const char *text, size_t size) {
    return *text == ' ' || *text == '\xc2' || (text[size - 1] & 0x7f) == ' ';
}

/* Takes spaces off both ends, also no-break ones and those that stood inside quotes. */
static inline void split_trim(const char **text, size_t *size) {
    while (*size > 0 && (**text == ' ' || (*size > 1 && split_is_no_break_space(*text)))) {
        const size_t width = **text == ' ' ? 1 : 2;
        *text += width;
        *size -= width;
    }
    while (*size > 0 &&
           ((*text)[*size - 1] == ' ' || (*size > 1 && split_is_no_break_space(*text + *size - 2))))
        *size -= (*text)[*size - 1] == ' ' ? 1 : 2;
}
