/* The one table reader. tools/README.md says which forms of a table it accepts.
 *
 * Open a table, look at its header, ask for the columns that you need, then read. Bad input ends
 * the tool with the file, line, column and value. */
#pragma once

#include "table/labels.h"

#define NO_FIELD SIZE_MAX

enum column_type {
    COLUMN_NUMBER, /* `numbers`, NaN where missing */
    COLUMN_COUNT,  /* the same, but a column of 1.234 and 56 is refused as ambiguous */
    COLUMN_TIME,   /* `numbers`: dates or plain numbers, as `is_date` says; none is missing */
    COLUMN_DATE,   /* the same, but only dates */
    COLUMN_LABEL,  /* `ids` into `labels` */
    COLUMN_TEXT,   /* for column_text */
};

/* How a column's numbers are spelt. */
struct spellings {
    unsigned forms; /* of enum number_form */
    size_t first_grouped_row;
};

struct column {
    const char *name; /* as it was asked for, which is how it should be written */
    size_t field;
    enum column_type type;
    bool is_date;
    bool keeps_clock;    /* set before reading to have the time of day as a fraction */
    bool may_be_missing; /* set before reading to let times be NaN */
    double *numbers;
    uint32_t *ids;
    struct labels *labels; /* may be pointed at another column's before reading */

    /* The reader's own. */
    struct labels own_labels;
    size_t index;
    size_t cell_index; /* the index of the first column of this field */
    bool is_interned;  /* dates are too, so that each distinct one is parsed once */
    size_t *starts;
    struct buffer text;
    struct spellings spellings;
};

struct reader;

struct table {
    const char *path;
    size_t width;
    const char **names; /* as the file spells them */
    size_t rows;
    struct reader *reader;
};

/* Reads as far as the header. NULL or "-" is standard input. */
struct table *table_open(const char *path);
void table_close(struct table *table);

/* The field with this name, or NO_FIELD. Failing an exact match, letter case does not matter, nor
 * do spaces and underscores. */
size_t table_find(const struct table *table, const char *name);

/* The first of these comma-separated names that the table has, as a new string, or NULL. */
char *table_first_of(const struct table *table, const char *names);

/* A cell of one of the first rows, before reading; "" if there is none. */
const char *table_peek(const struct table *table, size_t row, size_t field);

/* Whether at least half of the filled cells of the first rows are numbers. */
bool table_is_numeric(const struct table *table, size_t field);

/* Ask for a column. A missing name is an error that lists the columns and, unless it is NULL, the
 * option that names another. */
struct column *table_column(struct table *table, const char *name, enum column_type type,
                            const char *option);
struct column *table_column_at(struct table *table, size_t field, enum column_type type);

/* Whether a column of this field has been asked for. */
bool table_is_taken(const struct table *table, size_t field);

/* Reads all the rows, on all threads. */
void table_read(struct table *table);

/* Replaces the rows by those of the next few megabytes. False at the end. */
bool table_read_batch(struct table *table);

/* Whether a pass over the rows is worth sharing among threads. */
static inline bool table_is_long(const struct table *table) {
    return table->rows > 100000;
}

static inline const char *column_text(const struct column *column, size_t row) {
    return column->text.bytes + column->starts[row];
}

/* Gives back the memory of a column's cells. */
void column_release(struct column *column);

size_t table_line(const struct table *table, size_t row);

/* Ends the tool with a message that starts with the file, the row's line and, unless it is NULL,
 * the column. */
_Noreturn void table_fail(const struct table *table, size_t row, const struct column *column,
                          const char *format, ...) PRINTF_LIKE(4);

/* The same for a fault of the header; it adds the names of the columns. */
_Noreturn void table_fail_header(const struct table *table, const char *format, ...) PRINTF_LIKE(2);
