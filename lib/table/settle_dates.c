/* Dates that were kept as labels are read together, since one may settle how to read the rest. */
#include "table/date.h"
#include "table/reader.h"
#include "table/table.h"

#include <stdlib.h>

/* A part without what a spreadsheet or pandas may have put round its number: W05, Q1, 7.0. */
static void append_part(struct buffer *text, const char *mark, const char *part) {
    const char *digits = part + strcspn(part, "0123456789");
    char plain[NUMBER_ROOM];
    double value;
    const bool whole = number_parse(digits, strlen(digits), true, &value) > NUMBER_MISSING &&
                       value == floor(value) && value < 1e4 && *part != '-';
    if (whole)
        *number_format_count(plain, (uint64_t)value) = '\0';
    buffer_append(text, mark, strlen(mark));
    buffer_append(text, whole ? plain : part, strlen(whole ? plain : part));
    if (whole && *mark == ' ') /* an hour */
        buffer_append(text, ":", 1);
}

static void join_parts(const struct table *table, struct column *column) {
    struct buffer text = {0};
    buffer_room(&text, 1);
    for (size_t row = 0; row < table->rows; row++) {
        bool missing = false;
        text.size = 0;
        for (size_t i = 0; i < column->part_count; i++) {
            const struct column *part = column->parts[i].column;
            const char *cell = labels_text(part->labels, part->ids[row]);
            missing = missing || table_is_missing(table, cell);
            append_part(&text, column->parts[i].mark, cell);
        }
        column->numbers[row] =
            DATE_LABELS + labels_add(column->labels, text.bytes, missing ? 0 : text.size);
    }
    free(text.bytes);
}

static size_t first_row_of(const struct table *table, const struct column *column, uint32_t id) {
    size_t row = 0;
    while (row + 1 < table->rows && column->numbers[row] != DATE_LABELS + id)
        row++;
    return row;
}

struct instant {
    double day, clock;
};

/* A new array of what each label means. */
static struct instant *read_labels(const struct table *table, const struct column *column) {
    const uint32_t count = column->labels->count;
    const char **texts = cli_allocate(count, sizeof *texts);
    uint32_t *ids = cli_allocate(count, sizeof *ids);
    struct instant *meanings = cli_allocate(count, sizeof *meanings);
    size_t known = 0;
    for (uint32_t id = 0; id < count; id++) {
        meanings[id].day = NAN;
        ids[known] = id;
        texts[known] = labels_text(column->labels, id);
        if (!table_is_missing(table, texts[known]))
            known++;
        else if (!column->may_be_missing)
            table_fail(table, first_row_of(table, column, id), column, "the time is missing");
    }
    int32_t *days = cli_allocate(count, sizeof *days);
    size_t culprit;
    const char *complaint = date_parse_hinted(texts, known, column->hints, days, &culprit);
    if (complaint)
        table_fail(table, first_row_of(table, column, ids[culprit]), column, "'%.60s' %s%s",
                   texts[culprit], complaint,
                   column->type == COLUMN_TIME && culprit == 0 &&
                           strcmp(complaint, "is not a date") == 0
                       ? " or a number; --time names another column, or none"
                       : "");
    for (size_t i = 0; i < known; i++)
        meanings[ids[i]] = (struct instant){days[i], date_clock(texts[i])};
    free(days);
    free(ids);
    free(texts);
    return meanings;
}

void reader_settle_dates(const struct table *table, struct column *column) {
    if (column->parts)
        join_parts(table, column);
    if (column->labels->count == 0)
        return;
    struct instant *meanings = read_labels(table, column);
    bool has_clocks = false;
    for (uint32_t id = 0; id < column->labels->count; id++)
        has_clocks |= meanings[id].clock != 0;
    free(column->clocks);
    column->clocks =
        has_clocks && !column->keeps_clock ? cli_allocate(table->rows, sizeof(double)) : NULL;
#pragma omp parallel for if (table_is_long(table))
    for (size_t row = 0; row < table->rows; row++) {
        if (column->numbers[row] < DATE_LABELS)
            continue;
        const struct instant meaning = meanings[(uint32_t)(column->numbers[row] - DATE_LABELS)];
        column->numbers[row] = meaning.day + (column->keeps_clock ? meaning.clock : 0);
        if (column->clocks)
            column->clocks[row] = meaning.clock;
    }
    free(meanings);
}
