/* Private to lib/table: the state that the parts of the reader share. */
#pragma once

#include "table/number.h"
#include "table/sample.h"
#include "table/split.h"
#include "table/table.h"

/* From `row` on, each row stands on the line after the one before. */
struct line_run {
    size_t row, line;
};

struct line_runs {
    struct line_run *items;
    size_t count, capacity;
};

static inline void line_runs_add(struct line_runs *runs, size_t row, size_t line) {
    const struct line_run *last = runs->count ? &runs->items[runs->count - 1] : NULL;
    if (last && line - last->line == row - last->row)
        return;
    runs->items = cli_reserve(runs->items, &runs->capacity, runs->count + 1, sizeof *runs->items);
    runs->items[runs->count++] = (struct line_run){row, line};
}

/* The line of a row, of which there is at least one. */
static inline size_t line_runs_find(const struct line_runs *runs, size_t row) {
    const struct line_run *run = &runs->items[runs->count - 1];
    while (run->row > row)
        run--;
    return run->line + (row - run->row);
}

static inline void spellings_add(struct spellings *spellings, unsigned forms, size_t row) {
    if (forms & ~spellings->forms & NUMBER_GROUPED)
        spellings->first_grouped_row = row;
    spellings->forms |= forms;
}

struct reader {
    struct source source;
    struct sample sample;
    size_t header_row;     /* in the sample; without a header, the same as `first_row` */
    size_t first_row;      /* of data, in the sample */
    size_t may_end_before; /* a field before which a row may stop short, or NO_FIELD */
    size_t next_line;      /* of the first text that is not yet in the columns */

    struct labels names;
    size_t *field_of_name; /* NO_FIELD for a name that occurs twice */

    struct column **columns;
    size_t column_count, column_capacity;
    struct column **column_of_field; /* the last one asked for, or NULL */

    size_t row_capacity;
    struct line_runs lines;
    struct buffer open_row; /* text of a row whose quote was open at the end of a block */
};

/* Opens the source and takes its sample. */
struct reader *reader_open(const char *path, bool edge_list);

/* Makes the table that starts at this row of the sample, with a header or with data. */
struct table *reader_start(struct reader *reader, size_t row, bool header);

/* Converts the dates and makes the checks that need a whole column. */
void reader_finish_columns(struct table *table);
