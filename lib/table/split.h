/* Splits text into rows and cells. Text that holds a quote goes through
 * libcsv. Any other needs only its separators found, and its cells stay where they lie. */
#pragma once

#include "cli/memory.h"

#include <stdint.h>

/* So many bytes from the start of a cell may be read, however short it is. */
enum { SPLIT_SLACK = 80 };

struct cell {
    uint32_t start, size; /* in the split's `bytes`; not yet trimmed */
};

/* Where a row starts. The next one says where it ends. */
struct split_row {
    uint32_t cell, byte, line;
};

/* All zero is ready for use, and it can be used again. */
struct split {
    const char *bytes;
    struct cell *cells;
    size_t cell_capacity;
    /* Blank rows too. One more follows them: the end of the text, or a row with an open quote. */
    struct split_row *rows;
    size_t row_count, row_capacity;
    /* Room to work in, for text without quotes and with them. */
    uint32_t *stops;
    size_t stop_capacity;
    struct buffer unquoted;
};

/* The text is whole lines. A run of spaces counts as one separator, if that is the space. */
void split_text(struct split *split, struct buffer *text, char separator);
void split_free(struct split *split);

/* Overwrites with spaces what is no data in an edge list: lines of remarks, and the {...} with
 * which networkx ends a line. Returns whether there was any of the latter. With `keep_weights`,
 * the weight in it stays as a last cell. */
bool split_blank_remarks(struct buffer *text, bool keep_weights);
#define SPLIT_WEIGHT_KEY "'weight': "

/* The length of the first line with its line end, which is LF, CRLF or CR. */
size_t split_line_length(const char *text, size_t size);

/* Whether a line starts with # or % as a word of its own, or is the fence of pasted text. */
static inline bool split_is_remark(const char *line) {
    if (line[0] == '`' && line[1] == '`')
        return true;
    return (*line == '#' || *line == '%') &&
           (line[1] == ' ' || line[1] == *line || line[1] == '\r' || line[1] == '\n');
}

/* The bytes of the space that starts here: 1, 2 for a no-break space, or 0 for anything else. */
static inline uint32_t split_space_at(const char *text) {
    return *text == ' ' || *text == '\t' ? 1 : text[0] == '\xc2' && text[1] == '\xa0' ? 2 : 0;
}

/* Takes spaces off both ends, also those that stood inside quotes. */
static inline struct cell split_trim(const char *bytes, struct cell cell) {
    const char *text = bytes + cell.start;
    if (cell.size == 0 || (*text > ' ' && text[cell.size - 1] > ' ' && (*text & 0x80) == 0 &&
                           (text[cell.size - 1] & 0x80) == 0))
        return cell;
    for (uint32_t width; (width = split_space_at(bytes + cell.start)) && width <= cell.size;)
        cell = (struct cell){cell.start + width, cell.size - width};
    for (const char *end; end = bytes + cell.start + cell.size, cell.size > 0;)
        if (split_space_at(end - 1) == 1)
            cell.size--;
        else if (cell.size > 1 && split_space_at(end - 2) == 2)
            cell.size -= 2;
        else
            break;
    return cell;
}
