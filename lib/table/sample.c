#include "table/sample.h"

#include "table/number.h"
#include "table/split.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum { SAMPLE_ROWS = 100, FEWEST_LINES = 12 };

/* In "#,name,value" the mark is a column's name. */
static bool is_comment(const char *line) {
    return (*line == '#' || *line == '%') && !strchr("\t,;", line[1]);
}

static bool is_blank(const char *line, size_t length) {
    size_t i = 0;
    while (i < length && strchr(" \t\r\n", line[i]))
        i++;
    return i == length;
}

static bool has_lines(const struct buffer *text, size_t wanted) {
    size_t lines = 0;
    for (size_t at = 0; at < text->size && lines < wanted; lines++)
        at += split_line_length(text->bytes + at, text->size - at);
    return lines == wanted;
}

/* Drops the comments and blank lines at the top, and notes the separator of Excel's sep= line. */
static void drop_preamble(struct sample *sample) {
    struct buffer *text = &sample->text;
    size_t start = text->size > 3 && memcmp(text->bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    bool size_follows = text->size > 14 && memcmp(text->bytes, "%%MatrixMarket", 14) == 0;
    for (; start < text->size; sample->first_line++) {
        const char *line = text->bytes + start;
        const size_t length = split_line_length(line, text->size - start);
        /* In an edge list, #name may be a node. */
        const bool comment =
            sample->edge_list && *line == '#' ? split_is_remark(line) : is_comment(line);
        if (length > 5 && strncasecmp(line, "sep=", 4) == 0 && is_blank(line + 5, length - 5))
            sample->separator = line[4];
        else if (!comment && size_follows)
            size_follows = false;
        else if (!comment && !is_blank(line, length))
            break;
        start += length;
    }
    text->size -= start;
    memmove(text->bytes, text->bytes + start, text->size);
}

struct collector {
    struct splitter splitter;
    struct sample *sample;
    struct sample_row row;
};

static void collect_cell(void *bytes, size_t size, void *context) {
    struct collector *collector = context;
    struct sample *sample = collector->sample;
    if (!bytes && sample->separator == ' ')
        return;
    const char *text = bytes ? bytes : "";
    split_trim(&text, &size);
    sample->cells = cli_reserve(sample->cells, &sample->cell_capacity, sample->cell_count + 1,
                                sizeof *sample->cells);
    sample->cells[sample->cell_count++] = buffer_append_string(&sample->strings, text, size);
    collector->row.count++;
    if (size > 0) {
        collector->row.filled++;
        collector->row.reach = collector->row.count;
    }
}

static void collect_row(void *context) {
    struct collector *collector = context;
    struct splitter *splitter = &collector->splitter;
    struct sample *sample = collector->sample;
    struct sample_row *row = &collector->row;
    if (row->filled > 0) {
        row->start = splitter->row_start;
        row->end = splitter->end;
        row->line = sample->first_line + splitter->row_line;
        row->next_line = sample->first_line + splitter->line + 1;
        row->comment = is_comment(sample->text.bytes + row->start);
        sample->rows = cli_reserve(sample->rows, &sample->row_capacity, sample->row_count + 1,
                                   sizeof *sample->rows);
        sample->rows[sample->row_count++] = *row;
        splitter->stop = sample->row_count >= SAMPLE_ROWS;
    }
    *row = (struct sample_row){.first_cell = sample->cell_count};
}

/* Trailing separators do not count against a row. */
static bool fits(const struct sample_row *row, size_t width) {
    return row->reach <= width && width <= row->count;
}

struct fit {
    size_t rows; /* that fit the commonest width, if that is above one */
    bool steady; /* nearly all from the first of them on do; what stands above may be titles */
};

/* Splits the sample and finds its width. */
static struct fit try_separator(struct sample *sample, char separator) {
    sample->separator = separator;
    sample->row_count = sample->cell_count = sample->strings.size = 0;
    struct collector collector = {
        {separator, collect_cell, collect_row, .edge_list = sample->edge_list}, .sample = sample};
    split_rows(&collector.splitter, sample->text.bytes, sample->text.size);

    struct fit best = {0};
    sample->width = 1;
    for (size_t candidate = 0; candidate < sample->row_count; candidate++) {
        const size_t width = sample->rows[candidate].reach;
        if (width == 1 && sample->edge_list)
            continue;
        size_t fitting = 0;
        size_t seen = 0;
        for (size_t i = 0; i < sample->row_count; i++) {
            fitting += fits(&sample->rows[i], width);
            seen += fitting > 0 && (sample->rows[i].count > 1 || !sample->edge_list);
        }
        if (fitting > best.rows || (fitting == best.rows && width > sample->width)) {
            best = (struct fit){fitting, 10 * fitting >= 9 * seen};
            sample->width = width;
        }
    }
    return sample->width > 1 ? best : (struct fit){0};
}

/* The first separator with a steady width, else the one that fits most rows, so that a bad row is
 * reported as such. Spaces also occur inside cells, and need a clear lead. */
static char find_separator(struct sample *sample) {
    char chosen = '\t';
    struct fit best = {0};
    for (const char *separator = "\t;, "; *separator; separator++) {
        const struct fit fit = try_separator(sample, *separator);
        const bool needs_lead = best.steady || *separator == ' ';
        if (fit.rows > best.rows && (!needs_lead || fit.rows >= 2 * best.rows)) {
            chosen = *separator;
            best = fit;
        }
        if (best.steady && 2 * best.rows > sample->row_count)
            break;
    }
    return chosen;
}

struct sample sample_take(struct source *source, bool edge_list) {
    struct sample sample = {.first_line = 1, .edge_list = edge_list};
    while (!has_lines(&sample.text, FEWEST_LINES) && source_take(source, &sample.text))
        drop_preamble(&sample);
    if (!sample.separator)
        sample.separator = find_separator(&sample);
    try_separator(&sample, sample.separator);
    return sample;
}

void sample_free(struct sample *sample) {
    free(sample->text.bytes);
    free(sample->rows);
    free(sample->cells);
    free(sample->strings.bytes);
}

const char *sample_cell(const struct sample *sample, size_t row, size_t field) {
    if (row >= sample->row_count || field >= sample->rows[row].count)
        return "";
    return sample->strings.bytes + sample->cells[sample->rows[row].first_cell + field];
}

size_t sample_numbers(const struct sample *sample, size_t row) {
    size_t numbers = 0;
    for (size_t field = 0; field < sample->rows[row].count; field++)
        numbers += number_is(sample_cell(sample, row, field), sample->separator == ';');
    return numbers;
}

bool sample_lacks_index_name(const struct sample *sample, size_t row) {
    return row + 1 < sample->row_count &&
           sample->rows[row].count + 1 == sample->rows[row + 1].count &&
           sample->rows[row + 1].count == sample->width &&
           sample->text.bytes[sample->rows[row].start] == '"' &&
           sample->text.bytes[sample->rows[row + 1].start] == '"' &&
           sample_numbers(sample, row) == 0 && number_is(sample_cell(sample, row + 1, 0), false);
}

/* A header may hold numbers too, such as the codes of counties, but then it starts with a word
 * where the rows below have a date or a number. */
static bool is_data(const struct sample *sample, size_t row) {
    const char *first = sample_cell(sample, row, 0);
    const char *below = sample_cell(sample, row + 1, 0);
    const bool heads_column = isalpha((unsigned char)*first) && isdigit((unsigned char)*below);
    return sample_numbers(sample, row) > 0 && !heads_column;
}

/* A title has fewer filled cells than the header below it, or another width. But a header may lack
 * a name, as pandas writes it, or be damaged; then the fuller row below it holds numbers. */
static bool is_title(const struct sample *sample, size_t index) {
    const struct sample_row *row = &sample->rows[index];
    if (row->comment || sample_lacks_index_name(sample, index))
        return row->comment;
    for (size_t next = index + 1; next < sample->row_count; next++) {
        const struct sample_row *below = &sample->rows[next];
        if (below->comment || !fits(below, sample->width))
            continue;
        if (below->filled > row->filled || !fits(row, sample->width))
            return row->reach == 1 || !is_data(sample, next);
    }
    return false;
}

size_t sample_first_row(const struct sample *sample) {
    size_t row = 0;
    while (row < sample->row_count && is_title(sample, row))
        row++;
    return row;
}
