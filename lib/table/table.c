/* The header, the columns that a tool asks for, and messages. */
#include "table/table.h"

#include "cli/list.h"
#include "table/date.h"
#include "table/number.h"
#include "table/reader.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct reader *reader_open(const char *path, bool edge_list) {
    struct reader *reader = cli_allocate(1, sizeof *reader);
    reader->source = source_open(path);
    reader->sample = sample_take(&reader->source, edge_list);
    reader->may_end_before = NO_FIELD;
    return reader;
}

static void index_names(const struct table *table) {
    struct reader *reader = table->reader;
    reader->field_of_name = cli_allocate(table->width, sizeof *reader->field_of_name);
    for (size_t field = 0; field < table->width; field++) {
        const uint32_t known = reader->names.count;
        const uint32_t id =
            labels_add(&reader->names, table->names[field], strlen(table->names[field]));
        reader->field_of_name[id] = id == known ? field : NO_FIELD;
    }
}

struct table *reader_start(struct reader *reader, size_t row, bool header) {
    const struct sample *sample = &reader->sample;
    if (row == sample->row_count)
        cli_fail("%s: %s", reader->source.name,
                 sample->text.size && memchr(sample->text.bytes, '"', sample->text.size)
                     ? "the first row has a quote that is never closed"
                     : "there is no table: the input is empty");
    const struct sample_row *first = &sample->rows[row];
    struct table *table = cli_allocate(1, sizeof *table);
    *table = (struct table){.path = reader->source.name, .reader = reader};
    const size_t shift = header && sample_lacks_index_name(sample, row);
    table->width = header ? first->reach + shift : sample->width > 2 ? sample->width : 2;
    table->names = cli_allocate(table->width, sizeof *table->names);
    reader->column_of_field = cli_allocate(table->width, sizeof *reader->column_of_field);
    for (size_t field = 0; field < table->width; field++) {
        table->names[field] =
            header ? sample_cell(sample, row, field - shift) : cli_format("%zu", field + 1);
    }
    index_names(table);
    reader->header_row = row;
    reader->first_row = row + header;
    reader->next_line = header ? first->next_line : first->line;
    const size_t start = header ? first->end : first->start;
    source_give_back(&reader->source, sample->text.bytes + start, sample->text.size - start);
    return table;
}

struct table *table_open(const char *path) {
    struct reader *reader = reader_open(path, false);
    const struct sample *sample = &reader->sample;
    const size_t row = sample_first_row(sample);
    struct table *table = reader_start(reader, row, true);
    if (sample_numbers(sample, row) == sample->rows[row].filled)
        cli_fail("%s:%zu: the first row holds only numbers, such as '%s'; add a header that names "
                 "the columns",
                 table->path, sample->rows[row].line, table->names[table->width - 1]);
    return table;
}

void column_release(struct column *column) {
    free(column->numbers);
    free(column->ids);
    free(column->starts);
    free(column->text.bytes);
    column->numbers = NULL;
    column->ids = NULL;
    column->starts = NULL;
    column->text = (struct buffer){0};
}

void table_close(struct table *table) {
    struct reader *reader = table->reader;
    for (size_t i = 0; i < reader->column_count; i++) {
        column_release(reader->columns[i]);
        labels_free(&reader->columns[i]->own_labels);
        free(reader->columns[i]);
    }
    labels_free(&reader->names);
    free(reader->field_of_name);
    free(reader->columns);
    free(reader->column_of_field);
    free(reader->lines.items);
    free(reader->open_row.bytes);
    sample_free(&reader->sample);
    source_close(&reader->source);
    free(reader);
    free(table->names);
    free(table);
}

static bool match_loosely(const char *left, const char *right) {
    for (;; left++, right++) {
        left += strspn(left, " _");
        right += strspn(right, " _");
        if (tolower((unsigned char)*left) != tolower((unsigned char)*right))
            return false;
        if (!*left)
            return true;
    }
}

size_t table_find(const struct table *table, const char *name) {
    const uint32_t id = labels_find(&table->reader->names, name);
    if (id != NO_LABEL && table->reader->field_of_name[id] != NO_FIELD)
        return table->reader->field_of_name[id];
    size_t found = NO_FIELD;
    for (size_t field = 0; field < table->width; field++) {
        if (!match_loosely(table->names[field], name))
            continue;
        if (found != NO_FIELD)
            table_fail_header(table, "two columns are called '%s'", name);
        found = field;
    }
    return found;
}

char *table_first_of(const struct table *table, const char *names) {
    struct list list = list_split(names, ',');
    char *found = NULL;
    for (size_t i = 0; i < list.count && !found; i++)
        if (table_find(table, list.items[i]) != NO_FIELD)
            found = cli_format("%s", list.items[i]);
    list_free(&list);
    return found;
}

const char *table_peek(const struct table *table, size_t row, size_t field) {
    return sample_cell(&table->reader->sample, table->reader->first_row + row, field);
}

bool table_is_numeric(const struct table *table, size_t field) {
    const struct sample *sample = &table->reader->sample;
    ptrdiff_t balance = 0;
    for (size_t row = table->reader->first_row; row < sample->row_count; row++) {
        const char *text = sample_cell(sample, row, field);
        double value;
        const enum number_form form = number_parse(text, strlen(text), true, &value);
        /* A value such as <5 or a dash stands for a number, and must be reported as a bad one. */
        const bool stand_in = strchr("<>", *text) || !text[strspn(text, "-.*?")];
        balance += (form > NUMBER_MISSING) - (form == NUMBER_INVALID && !stand_in);
    }
    return balance >= 0;
}

/* Numbers such as 20200301 are dates if all of the first rows can be. */
static bool holds_dates(const struct table *table, size_t field) {
    const size_t rows = table->reader->sample.row_count - table->reader->first_row;
    bool packed = rows > 0 || strcasestr(table->names[field], "date");
    for (size_t row = 0; row < rows && packed; row++) {
        const char *text = table_peek(table, row, field);
        packed = (strncmp(text, "19", 2) == 0 || strncmp(text, "20", 2) == 0) && date_is(text);
    }
    return packed || !table_is_numeric(table, field);
}

struct column *table_column_at(struct table *table, size_t field, enum column_type type) {
    struct reader *reader = table->reader;
    const struct column *earlier = reader->column_of_field[field];
    struct column *column = cli_allocate(1, sizeof *column);
    *column = (struct column){.name = table->names[field],
                              .field = field,
                              .type = type,
                              .is_date = type == COLUMN_DATE ||
                                         (type == COLUMN_TIME && holds_dates(table, field)),
                              .labels = &column->own_labels,
                              .index = reader->column_count,
                              .cell_index = earlier ? earlier->cell_index : reader->column_count};
    reader->columns = cli_reserve(reader->columns, &reader->column_capacity,
                                  reader->column_count + 1, sizeof *reader->columns);
    column->is_interned = type == COLUMN_LABEL || column->is_date;
    reader->column_of_field[field] = column;
    reader->columns[reader->column_count++] = column;
    return column;
}

struct column *table_column(struct table *table, const char *name, enum column_type type,
                            const char *option) {
    const size_t field = table_find(table, name);
    if (field == NO_FIELD && option)
        table_fail_header(table, "no column '%s' (%s names another)", name, option);
    if (field == NO_FIELD)
        table_fail_header(table, "no column '%s'", name);
    struct column *column = table_column_at(table, field, type);
    column->name = name;
    return column;
}

bool table_is_taken(const struct table *table, size_t field) {
    return table->reader->column_of_field[field] != NULL;
}

size_t table_line(const struct table *table, size_t row) {
    if (table->reader->lines.count > 0)
        return line_runs_find(&table->reader->lines, row);
    const struct sample *sample = &table->reader->sample;
    return sample->rows[table->reader->first_row + row].line;
}

void table_fail(const struct table *table, size_t row, const struct column *column,
                const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (column)
        cli_fail("%s:%zu: column '%s': %s", table->path, table_line(table, row),
                 table->names[column->field], text);
    cli_fail("%s:%zu: %s", table->path, table_line(table, row), text);
}

void table_fail_header(const struct table *table, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const size_t shown = table->width < 16 ? table->width : 16;
    cli_fail("%s:%zu: %s; the columns are %.400s%s", table->path,
             table->reader->sample.rows[table->reader->header_row].line, text,
             list_join(table->names, shown, ", "), shown < table->width ? ", ..." : "");
}
