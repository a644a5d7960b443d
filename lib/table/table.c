/* The header, the columns that a tool asks for, and messages. */
#include "table/table.h"

#include "cli/options.h"
#include "table/date.h"
#include "table/number.h"
#include "table/reader.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct table *table_open_sample(const char *path, bool edge_list) {
    struct reader *reader = cli_allocate(1, sizeof *reader);
    reader->source = source_open(path);
    const char *decimal = cli_text("decimal");
    reader->decimal_mark = (char)(!decimal ? 0 : list_has("comma", decimal) ? ',' : '.');
    reader->codes = list_split(cli_text("missing"), ',');
    reader->code_values = cli_allocate(reader->codes.count, sizeof(double));
    for (size_t i = 0; i < reader->codes.count; i++)
        number_parse_spelt(reader->codes.items[i], strlen(reader->codes.items[i]), '.',
                           &reader->code_values[i]);
    struct table *table = cli_allocate(1, sizeof *table);
    *table = (struct table){.path = reader->source.name,
                            .sample = sample_take(&reader->source, edge_list),
                            .may_end_before = NO_FIELD,
                            .width_advice = "",
                            .reader = reader};
    return table;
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

void table_start(struct table *table, size_t row, bool header) {
    struct reader *reader = table->reader;
    const struct sample *sample = &table->sample;
    if (row == sample->row_count)
        cli_fail("%s: %s", reader->source.name,
                 sample->text.size && memchr(sample->text.bytes, '"', sample->text.size)
                     ? "the first row has a quote that is never closed"
                     : "there is no table: the input is empty");
    const struct sample_row *first = &sample->rows[row];
    size_t titles = 0;
    for (size_t above = 0; above < row; above++)
        titles += sample->edge_list || !sample->rows[above].comment;
    titles -= titles > 0 && sample->edge_list && sample->names.count > 0;
    if (titles > 0)
        cli_note("%s: skipped %zu row%s of titles above line %zu", table->path, titles,
                 plural(titles), first->line);
    const size_t shift = header && sample_lacks_index_name(sample, row);
    table->width =
        header ? first->reach + shift : sample->width + (sample->width == 1 && sample->edge_list);
    table->names = cli_allocate(table->width, sizeof *table->names);
    reader->column_of_field = cli_allocate(table->width, sizeof *reader->column_of_field);
    for (size_t field = 0; field < table->width; field++) {
        table->names[field] = header ? sample_cell(sample, row, field - shift)
                              : field < sample->names.count ? sample->names.items[field]
                                                            : cli_format("%zu", field + 1);
    }
    if (sample->has_weights && !header && table->width > 2)
        table->names[table->width - 1] = "weight";
    index_names(table);
    reader->header_row = row;
    reader->first_row = row + header;
    reader->next_line = header ? first->next_line : first->line;
    const size_t start = header ? first->end : first->start;
    source_give_back(&reader->source, sample->text.bytes + start, sample->text.size - start);
}

struct table *table_open(const char *path) {
    struct table *table = table_open_sample(path, false);
    const size_t row = sample_first_row(&table->sample);
    const bool told = cli_is_input(path) && (cli_given("header") || cli_given("no-header"));
    struct sample *sample = &table->sample;
    const bool is_data = !told && row < sample->row_count && sample_is_like_data(sample, row);
    const bool commented = is_data && sample_take_names(sample, row, sample->separator);
    table_start(table, row, told ? cli_given("header") : !commented);
    if (commented)
        cli_note("%s: took the columns' names from a comment", table->path);
    else if (is_data)
        table_fail_header(table,
                          "the first row looks like data; add a header that names the columns%s",
                          cli_is_input(path) ? ", or give --no-header or --header" : "");
    return table;
}

void column_release(struct column *column) {
    free(column->numbers);
    free(column->clocks);
    free(column->ids);
    free(column->starts);
    free(column->text.bytes);
    column->numbers = column->clocks = NULL;
    column->ids = NULL;
    column->starts = NULL;
    column->text = (struct buffer){0};
}

void table_close(struct table *table) {
    struct reader *reader = table->reader;
    for (size_t i = 0; i < reader->column_count; i++) {
        column_release(reader->columns[i]);
        labels_free(&reader->columns[i]->own_labels);
        free(reader->columns[i]->spellings.doubtful);
        free(reader->columns[i]->parts);
        free(reader->columns[i]);
    }
    labels_free(&reader->names);
    free(reader->field_of_name);
    free(reader->columns);
    free(reader->column_of_field);
    free(reader->lines.items);
    free(reader->open_row.bytes);
    sample_free(&table->sample);
    list_free(&reader->codes);
    free(reader->code_values);
    free(reader->totals);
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
    /* Names from a comment leave the columns their numbers. */
    char *end;
    const size_t number = strtoul(name, &end, 10);
    return !*end && number > 0 && number <= table->sample.names.count ? number - 1 : found;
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
    return sample_cell(&table->sample, table->reader->first_row + row, field);
}

size_t table_peek_rows(const struct table *table) {
    return table->sample.row_count - table->reader->first_row;
}

bool table_is_missing(const struct table *table, const char *text) {
    double value;
    return reader_number(table->reader, text, strlen(text), &value) == NUMBER_MISSING;
}

bool table_is_numeric(const struct table *table, size_t field) {
    ptrdiff_t balance = 0;
    for (size_t row = 0; row < table_peek_rows(table) && row < SAMPLE_ROWS; row++) {
        const char *text = table_peek(table, row, field);
        double value;
        const unsigned form = reader_number(table->reader, text, strlen(text), &value);
        /* A value such as <5 or a dash stands for a number, and must be reported as a bad one. */
        const bool stand_in = strchr("<>", *text) || !text[strspn(text, "-.*?")];
        balance += (form > NUMBER_MISSING) - (form == NUMBER_INVALID && !stand_in);
    }
    return balance >= 0;
}

/* Numbers such as 20200301 are dates only if all of the first rows can be. */
bool table_holds_dates(const struct table *table, size_t field) {
    const struct date_hints hints = period_hints(table->names[field]);
    const bool numeric = table_is_numeric(table, field);
    size_t dates = 0;
    size_t others = 0;
    for (size_t row = 0; row < table_peek_rows(table) && row < SAMPLE_ROWS; row++) {
        const char *text = table_peek(table, row, field);
        const bool of_our_age = strncmp(text, "19", 2) == 0 || strncmp(text, "20", 2) == 0;
        if ((of_our_age || !numeric) && (date_is(text) || period_is(text, hints)))
            dates++;
        else if (!table_is_missing(table, text))
            others++;
    }
    return numeric ? dates > 0 && others == 0 : dates > others;
}

/* Words among times, and a spreadsheet's day numbers under the name date, are read as dates, so
 * that the message says what is wrong with them. */
static bool is_calendar(const struct table *table, size_t field) {
    const double first = strtod(table_peek(table, 0, field), NULL);
    if (strcasestr(table->names[field], "date") &&
        (table_peek_rows(table) == 0 || (first > 25000 && first < 60000)))
        return true;
    return !table_is_numeric(table, field) || table_holds_dates(table, field);
}

struct column *table_column_at(struct table *table, size_t field, enum column_type type) {
    struct reader *reader = table->reader;
    struct column *column = cli_allocate(1, sizeof *column);
    *column = (struct column){.name = table->names[field],
                              .field = field,
                              .type = type,
                              .is_date = type == COLUMN_DATE ||
                                         (type == COLUMN_TIME && is_calendar(table, field)),
                              .hints = period_hints(table->names[field]),
                              .labels = &column->own_labels,
                              .index = reader->column_count};
    reader->columns = cli_reserve(reader->columns, &reader->column_capacity,
                                  reader->column_count + 1, sizeof *reader->columns);
    reader->column_of_field[field] = column;
    reader->columns[reader->column_count++] = column;
    return column;
}

struct column *table_column_joined(struct table *table, const size_t *fields,
                                   const char *const *marks, size_t count) {
    struct column_part *parts = cli_allocate(count, sizeof *parts);
    for (size_t i = 0; i < count; i++)
        parts[i] = (struct column_part){table_column_at(table, fields[i], COLUMN_LABEL), marks[i]};
    struct column *column = table_column_at(table, fields[count - 1], COLUMN_DATE);
    column->name = "date";
    column->parts = parts;
    column->part_count = count;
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
    const struct sample *sample = &table->sample;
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
             table->sample.rows[table->reader->header_row].line, text,
             list_join(table->names, shown, ", "), shown < table->width ? ", ..." : "");
}
