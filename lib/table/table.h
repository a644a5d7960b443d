/* The one table reader. tools/README.md says which forms of a table it accepts.
 *
 * Open a table, look at its header, ask for the columns that you need, then read. Bad input ends
 * the tool with the file, line, column and value. */
#pragma once

#include "table/column.h"

/* What spreadsheets call a row that is no data. */
#define TOTALS_NAMES "Total,Totals,Sum,Grand Total,Mean,Average"

/* Reads as far as the header. NULL or "-" is standard input. */
struct table *table_open(const char *path);

/* The same in two steps, for tables that find their own first row: one takes the `sample`, and the
 * other starts at a row of it. Without a header the columns are called 1, 2, ... */
struct table *table_open_sample(const char *path, bool edge_list);
void table_start(struct table *table, size_t row, bool header);

void table_close(struct table *table);

/* The field with this name, or NO_FIELD. Failing an exact match, letter case does not matter, nor
 * do spaces and underscores. */
size_t table_find(const struct table *table, const char *name);

/* The first of these comma-separated names that the table has, as a new string, or NULL. */
char *table_first_of(const struct table *table, const char *names);

/* A cell of one of the first rows, before reading; "" if there is none. */
const char *table_peek(const struct table *table, size_t row, size_t field);

/* How many rows can be seen so. */
size_t table_peek_rows(const struct table *table);

/* Whether at least half of the filled cells of the first rows are numbers. */
bool table_is_numeric(const struct table *table, size_t field);

/* Whether they are dates, weeks or months. */
bool table_holds_dates(const struct table *table, size_t field);

/* Whether a cell is a missing value: empty, NA and the like, or one of --missing. */
bool table_is_missing(const struct table *table, const char *text);

/* Ask for a column. A missing name is an error that lists the columns and, unless it is NULL, the
 * option that names another. */
struct column *table_column(struct table *table, const char *name, enum column_type type,
                            const char *option);
struct column *table_column_at(struct table *table, size_t field, enum column_type type);

/* Asks for one column of dates that is spread over several. The parts are put together with these
 * marks before them, such as "", "-" and "-" for a year, a month and a day. */
struct column *table_column_joined(struct table *table, const size_t *fields,
                                   const char *const *marks, size_t count);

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
