#include "table/split.h"

#include "num/simd.h"

#include <csv.h>
#include <stdlib.h>

enum { CHUNK = 64 };

/* A bit for each of the CHUNK bytes that equals this one. */
KERNEL uint64_t find_bytes(const char *chunk, char byte) {
    uint64_t found = 0;
    for (size_t i = 0; i < CHUNK; i += 16)
        found |= platform_find_bytes(chunk + i, byte) << i;
    return found;
}

static inline void reserve(struct split *split, size_t cells, size_t rows) {
    split->cells = cli_reserve(split->cells, &split->cell_capacity, cells, sizeof *split->cells);
    split->rows = cli_reserve(split->rows, &split->row_capacity, rows + 1, sizeof *split->rows);
}

/* Writes the places of the set bits, counted from `offset`, and up to seven more that mean nothing.
 * Eight at a time, because a loop that stops after the last one is mispredicted. */
KERNEL uint32_t list_bits(uint64_t bits, uint32_t offset, uint32_t *places) {
    const uint32_t count = (uint32_t)__builtin_popcountll(bits);
    do {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++, bits &= bits - 1)
            *places++ = offset + (uint32_t)__builtin_ctzll(bits | 1ULL << 63);
    } while (bits);
    return count;
}

/* Fills in the rows, and the `stops`: the place of the separator or line end after each cell. */
KERNEL void find_stops(struct split *split, const char *text, size_t size, char separator,
                       bool has_returns) {
    uint32_t cell_count = 0;
    uint32_t row_count = 0;
    for (uint32_t chunk = 0; chunk < size; chunk += CHUNK) {
        split->stops = cli_reserve(split->stops, &split->stop_capacity, cell_count + CHUNK,
                                   sizeof *split->stops);
        reserve(split, 0, row_count + CHUNK);
        struct split_row *rows = split->rows;
        uint64_t ends = find_bytes(text + chunk, '\n');
        uint64_t pairs = 0; /* a CRLF ends its row at the CR */
        if (has_returns) {
            const uint64_t returns = find_bytes(text + chunk, '\r');
            pairs = returns & find_bytes(text + chunk + 1, '\n');
            ends = returns | (ends & ~(pairs << 1) & ~(rows[row_count].byte > chunk ? 1ULL : 0));
        }
        const uint64_t marks = ends | find_bytes(text + chunk, separator);
        for (; ends; ends &= ends - 1) {
            const uint32_t bit = (uint32_t)__builtin_ctzll(ends);
            row_count++;
            rows[row_count] = (struct split_row){
                cell_count + (uint32_t)__builtin_popcountll(marks & (ends ^ (ends - 1))),
                chunk + bit + 1 + (uint32_t)(pairs >> bit & 1), row_count};
        }
        cell_count += list_bits(marks, chunk, split->stops + cell_count);
    }
    split->row_count = row_count;
}

static void drop_empty_cells(struct split *split) {
    uint32_t kept = 0;
    for (size_t row = 1, cell = 0; row <= split->row_count; split->rows[row++].cell = kept)
        for (; cell < split->rows[row].cell; cell++) {
            split->cells[kept] = split->cells[cell];
            kept += split->cells[cell].size > 0;
        }
}

VECTORIZED static void split_plain(struct split *split, const char *text, size_t size,
                                   char separator) {
    const bool has_returns = memchr(text, '\r', size);
    find_stops(split, text, size, separator, has_returns);
    const size_t count = split->rows[split->row_count].cell;
    reserve(split, count + 1, 0);
    const uint32_t *stops = split->stops;
    struct cell *cells = split->cells;
    cells[0] = (struct cell){0, count ? stops[0] : 0};
#pragma omp simd
    for (size_t i = 1; i < count; i++) {
        cells[i].start = stops[i - 1] + 1;
        cells[i].size = stops[i] - stops[i - 1] - 1;
    }
    for (size_t i = 1; i < split->row_count && has_returns; i++) {
        const struct split_row row = split->rows[i];
        cells[row.cell] = (struct cell){row.byte, stops[row.cell] - row.byte};
    }
    if (separator == ' ')
        drop_empty_cells(split);
    split->bytes = text;
}

struct quoted {
    struct split *split;
    struct split_row next; /* the cells so far, and the end of the line being fed */
    bool keeps_empty;
};

static void take_cell(void *text, size_t size, void *context) {
    struct quoted *quoted = context;
    struct split *split = quoted->split;
    if (!text && !quoted->keeps_empty)
        return;
    reserve(split, quoted->next.cell + 1, split->row_count + 1);
    split->cells[quoted->next.cell++] =
        (struct cell){(uint32_t)split->unquoted.size, (uint32_t)size};
    buffer_append(&split->unquoted, text ? text : "", size);
}

static void take_row(int terminator, void *context) {
    (void)terminator;
    struct quoted *quoted = context;
    struct split *split = quoted->split;
    reserve(split, 1, split->row_count + 1);
    if (split->rows[split->row_count].byte < quoted->next.byte) /* not the LF of a CRLF */
        split->rows[++split->row_count] = quoted->next;
}

/* libcsv tells no positions, so it is fed a line at a time. */
static void split_quoted(struct split *split, const char *text, size_t size, char separator) {
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_blk_size(&parser, 1 << 16);
    struct quoted quoted = {split, .keeps_empty = separator != ' '};
    while (quoted.next.byte < size) {
        const char *line = text + quoted.next.byte;
        size_t length = strcspn(line, "\r\n");
        length += line[length] == '\r' && line[length + 1] == '\n' ? 2 : 1;
        quoted.next.byte += (uint32_t)length;
        quoted.next.line++;
        if (csv_parse(&parser, line, length, take_cell, take_row, &quoted) != length)
            cli_check(STATUS_NO_MEMORY);
    }
    csv_free(&parser);
    memset(buffer_room(&split->unquoted, SPLIT_SLACK), 0, SPLIT_SLACK);
    split->bytes = split->unquoted.bytes;
}

void split_text(struct split *split, struct buffer *text, char separator) {
    memset(buffer_room(text, SPLIT_SLACK), 0, SPLIT_SLACK);
    reserve(split, 1, 1);
    split->rows[0] = (struct split_row){0};
    split->row_count = split->unquoted.size = 0;
    (memchr(text->bytes, '"', text->size) ? split_quoted : split_plain)(split, text->bytes,
                                                                        text->size, separator);
}

void split_free(struct split *split) {
    free(split->cells);
    free(split->rows);
    free(split->stops);
    free(split->unquoted.bytes);
}

size_t split_line_length(const char *text, size_t size) {
    size_t length = 0;
    while (length < size && text[length] != '\n' && text[length] != '\r')
        length++;
    if (length + 1 < size && text[length] == '\r' && text[length + 1] == '\n')
        length++;
    return length + (length < size);
}

/* How much of a line, which is given without its closing spaces, stands before its attributes. */
static size_t before_attributes(const char *line, size_t length) {
    for (size_t i = 1; i < length && line[length - 1] == '}'; i++)
        if (line[i] == '{' && strchr(" \t,;", line[i - 1]) &&
            (i + 2 == length || memchr(line + i, ':', length - i)))
            return i - 1;
    return length;
}

/* Moves the value of the weight to the start of its {...}, and returns its length. An edge without
 * one weighs 1, as in networkx. numpy writes a value as np.float64(0.5). */
static size_t lift_weight(char *attributes, size_t length) {
    const char *value = memmem(attributes, length, SPLIT_WEIGHT_KEY, strlen(SPLIT_WEIGHT_KEY));
    value = value ? value + strlen(SPLIT_WEIGHT_KEY) : "1}";
    if (value[strcspn(value, "(,}")] == '(')
        value = strchr(value, '(') + 1;
    const size_t size = strcspn(value, "),}");
    memmove(attributes, value, size);
    return size;
}

bool split_blank_remarks(struct buffer *text, bool keep_weights) {
    bool marked = false;
    for (const char *mark = "#%`{"; *mark && text->size > 0; mark++)
        marked = marked || memchr(text->bytes, *mark, text->size);
    bool has_attributes = false;
    for (size_t at = 0; at < text->size && marked;) {
        char *line = text->bytes + at;
        size_t length = split_line_length(line, text->size - at);
        at += length;
        while (length > 0 && (unsigned char)line[length - 1] <= ' ')
            length--;
        size_t kept = split_is_remark(line) ? 0 : before_attributes(line, length);
        has_attributes |= kept > 0 && kept < length;
        if (keep_weights && kept > 0 && kept < length)
            kept += 1 + lift_weight(line + kept + 1, length - kept - 1);
        memset(line + kept, ' ', length - kept);
    }
    return has_attributes;
}
