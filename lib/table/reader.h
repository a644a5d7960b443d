/* Private to lib/table: the state that the parts of the reader share. */
#pragma once

#include "cli/list.h"
#include "table/column.h"
#include "table/number.h"
#include "table/source.h"

#include <math.h>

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

struct reader {
    struct byte_source source;
    size_t header_row; /* in the sample; without a header, the same as `first_row` */
    size_t first_row;  /* of data, in the sample */
    size_t next_line;  /* of the first text that is not yet in the columns */
    struct labels names;
    size_t *field_of_name; /* NO_FIELD for a name that occurs twice */
    struct list codes;     /* of --missing */
    double *code_values;   /* NaN for those that are no numbers */
    char decimal_mark;     /* of --decimal, or 0 */

    struct column **columns;
    size_t column_count, column_capacity;
    struct column **column_of_field; /* the last one asked for, or NULL */
    size_t row_capacity;

    struct line_runs lines;
    struct buffer open_row; /* text of a row whose quote was open at the end of a block */
    char *totals;           /* a complaint, if the last row so far is named as totals */
};

/* Dates that are not spelt 2020-03-01 are labels until the whole column has shown how to read them.
 * Their rows hold this plus the label's id. */
#define DATE_LABELS 1e9

/* Reads a cell as a number. One of --missing is missing. Returns bits of enum number_form. */
static inline unsigned reader_number(const struct reader *reader, const char *text, size_t size,
                                     double *value) {
    const unsigned form = number_parse_spelt(text, size, reader->decimal_mark, value);
    for (size_t i = 0; i < reader->codes.count; i++)
        if (form > NUMBER_MISSING ? *value == reader->code_values[i]
                                  : strlen(reader->codes.items[i]) == size &&
                                        strncasecmp(reader->codes.items[i], text, size) == 0) {
            *value = NAN;
            return NUMBER_MISSING;
        }
    return form;
}

/* The GROUPED form whose mark is not the one that files with this separator use for decimals. */
static inline unsigned doubtful_form(const struct table *table) {
    return table->sample.separator == ';' ? NUMBER_GROUPED : NUMBER_COMMA_GROUPED;
}

static inline void spellings_add_doubtful(struct spellings *spellings, size_t row) {
    spellings->doubtful = cli_reserve(spellings->doubtful, &spellings->doubtful_capacity,
                                      spellings->doubtful_count + 1, sizeof *spellings->doubtful);
    spellings->doubtful[spellings->doubtful_count++] = (uint32_t)row;
}

#define ANY_GROUPED (NUMBER_GROUPED | NUMBER_COMMA_GROUPED)

/* What can be settled only when a whole column has been read. */
void reader_settle_dates(const struct table *table, struct column *column);
void reader_settle_numbers(const struct table *table, struct column *column);
