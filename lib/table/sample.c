#include "table/sample.h"

#include "table/date.h"
#include "table/number.h"
#include "table/source.h"
#include "table/split.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum { FEWEST_LINES = 12, EDGE_SAMPLE_ROWS = 4000 };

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
    bool size_follows =
        text->size > 14 + start && memcmp(text->bytes + start, "%%MatrixMarket", 14) == 0;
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
        buffer_append(&sample->preamble, line, length);
        start += length;
    }
    text->size -= start;
    memmove(text->bytes, text->bytes + start, text->size);
}

static void collect_row(struct sample *sample, const struct split *split, size_t index) {
    const struct split_row *from = &split->rows[index];
    struct sample_row row = {.first_cell = sample->cell_count,
                             .count = from[1].cell - from->cell,
                             .start = from->byte,
                             .end = from[1].byte,
                             .line = sample->first_line + from->line,
                             .next_line = sample->first_line + from[1].line,
                             .comment = is_comment(sample->text.bytes + from->byte)};
    sample->cells = cli_reserve(sample->cells, &sample->cell_capacity,
                                sample->cell_count + row.count, sizeof *sample->cells);
    for (size_t field = 0; field < row.count; field++) {
        const struct cell cell = split_trim(split->bytes, split->cells[from->cell + field]);
        sample->cells[sample->cell_count++] =
            buffer_append_string(&sample->strings, split->bytes + cell.start, cell.size);
        row.filled += cell.size > 0;
        row.reach = cell.size > 0 ? field + 1 : row.reach;
    }
    sample->rows = cli_reserve(sample->rows, &sample->row_capacity, sample->row_count + 1,
                               sizeof *sample->rows);
    sample->rows[sample->row_count] = row;
    sample->row_count += row.filled > 0;
}

static void collect(struct sample *sample, char separator, size_t most_rows) {
    sample->separator = separator;
    sample->row_count = sample->cell_count = sample->strings.size = 0;
    struct split split = {0};
    split_text(&split, &sample->text, separator);
    for (size_t row = 0; row < split.row_count && sample->row_count < most_rows; row++)
        collect_row(sample, &split, row);
    split_free(&split);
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
    collect(sample, separator, SAMPLE_ROWS);
    struct fit best = {0};
    sample->width = 1;
    for (size_t candidate = 0; candidate < sample->row_count; candidate++) {
        const size_t width = sample->rows[candidate].reach;
        if ((width == 1 && sample->edge_list) ||
            (candidate > 0 && width == sample->rows[candidate - 1].reach))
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

struct sample sample_take(struct byte_source *source, bool edge_list) {
    struct sample sample = {.first_line = 1, .edge_list = edge_list};
    while (!has_lines(&sample.text, FEWEST_LINES) && source_take(source, &sample.text))
        drop_preamble(&sample);
    if (edge_list && sample.text.size > 0) {
        buffer_append(&sample.head, sample.preamble.bytes, sample.preamble.size);
        buffer_append(&sample.head, sample.text.bytes, sample.text.size);
    }
    buffer_append(&sample.preamble, "", 1);
    const bool weighted =
        edge_list && sample.text.size > 0 &&
        memmem(sample.text.bytes, sample.text.size, SPLIT_WEIGHT_KEY, strlen(SPLIT_WEIGHT_KEY));
    sample.has_attributes = edge_list && split_blank_remarks(&sample.text, weighted);
    sample.has_weights = weighted && sample.has_attributes;
    if (!sample.separator)
        sample.separator = find_separator(&sample);
    try_separator(&sample, sample.separator);
    if (edge_list)
        collect(&sample, sample.separator, EDGE_SAMPLE_ROWS);
    return sample;
}

void sample_free(struct sample *sample) {
    free(sample->text.bytes);
    free(sample->preamble.bytes);
    free(sample->head.bytes);
    sample_drop_names(sample);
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
        numbers += number_is_spelt(sample_cell(sample, row, field));
    return numbers;
}

bool sample_lacks_index_name(const struct sample *sample, size_t row) {
    return row + 1 < sample->row_count &&
           sample->rows[row].count + 1 == sample->rows[row + 1].count &&
           sample->rows[row + 1].count == sample->width &&
           sample->text.bytes[sample->rows[row].start] == '"' &&
           sample->text.bytes[sample->rows[row + 1].start] == '"' &&
           sample_numbers(sample, row) == 0 &&
           (number_is(sample_cell(sample, row + 1, 0), false) ||
            (sample->rows[row].count > 1 && sample_numbers(sample, row + 1) > 0));
}

/* A header may hold numbers too, such as the codes of counties, but then it starts with a word
 * where the rows below have a date or a number. */
static bool holds_values(const struct sample *sample, size_t row) {
    const char *first = sample_cell(sample, row, 0);
    const char *below = sample_cell(sample, row + 1, 0);
    const bool heads_column = isalpha((unsigned char)*first) && isdigit((unsigned char)*below);
    return sample_numbers(sample, row) > 0 && !heads_column;
}

/* pandas and R leave the first name blank, so that cell does not count. */
static size_t named_cells(const struct sample *sample, size_t row) {
    return sample->rows[row].filled + !*sample_cell(sample, row, 0);
}

/* A title is narrower than the header below it, or does not fit the table. A row that is so, but
 * has only values below it, is a header that lacks a name, and the rows that do not fit will say
 * so. */
static bool is_title(const struct sample *sample, size_t index) {
    const struct sample_row *row = &sample->rows[index];
    if (row->comment || sample_lacks_index_name(sample, index))
        return row->comment;
    for (size_t next = index + 1; next < sample->row_count; next++)
        if (!sample->rows[next].comment && fits(&sample->rows[next], sample->width) &&
            (named_cells(sample, next) > named_cells(sample, index) || !fits(row, sample->width)))
            return row->reach == 1 || !holds_values(sample, next);
    return false;
}

size_t sample_first_row(const struct sample *sample) {
    size_t row = 0;
    while (row < sample->row_count && is_title(sample, row))
        row++;
    return row;
}

static bool is_value(const char *cell) {
    return number_is_spelt(cell) || date_is(cell);
}

/* Numbers can name columns, as years, doses and codes do. Then a word stands above some values, or
 * the first name is blank, or the numbers rise, or they are whole above fractions. */
bool sample_is_like_data(const struct sample *sample, size_t row) {
    const size_t numbers = sample_numbers(sample, row);
    if (numbers == 0 || numbers == sample->rows[row].filled || !*sample_cell(sample, row, 0))
        return numbers > 0 && *sample_cell(sample, row, 0);
    bool rising = numbers > 2;
    bool codes = numbers > 1;
    double last = -INFINITY;
    for (size_t field = 0; field < sample->rows[row].count; field++) {
        const char *cell = sample_cell(sample, row, field);
        const char *below = sample_cell(sample, row + 1, field);
        double value;
        const unsigned form = number_parse_spelt(cell, strlen(cell), 0, &value);
        if (form == NUMBER_INVALID && !date_is(cell) && is_value(below))
            return false;
        if (form == NUMBER_INVALID && strcmp(cell, below) == 0)
            return true;
        if (form > NUMBER_MISSING) {
            rising &= value > last;
            codes &= form == NUMBER_WHOLE && value != last && strpbrk(below, ".,");
            last = value;
        }
    }
    return !rising && !codes;
}

void sample_drop_names(struct sample *sample) {
    list_free(&sample->names);
    sample->names = (struct list){0};
}

/* The cells of a comment, if it has a name for each column; else none. */
static struct list split_names(const char *line, size_t length, char separator, size_t width) {
    const size_t mark = strspn(line, "#% ");
    struct buffer text = {0};
    buffer_append(&text, line + mark, length - mark);
    struct split split = {0};
    split_text(&split, &text, separator);
    struct list names = {0, cli_allocate(width, sizeof(char *))};
    bool good =
        (*line == '#' || *line == '%') && split.row_count == 1 && split.rows[1].cell == width;
    for (; names.count < width && good; names.count++) {
        const struct cell cell = split_trim(split.bytes, split.cells[names.count]);
        char *name = cli_format("%.*s", (int)cell.size, split.bytes + cell.start);
        names.items[names.count] = name;
        good = name[strspn(name, "-=")] && !is_value(name) && name[cell.size - 1] != ':';
    }
    split_free(&split);
    free(text.bytes);
    if (!good)
        list_free(&names);
    return good ? names : (struct list){0};
}

bool sample_take_names(struct sample *sample, size_t row, char separator) {
    const char *line =
        row > 0 ? sample->text.bytes + sample->rows[row - 1].start : sample->preamble.bytes;
    const char *end =
        row > 0 ? sample->text.bytes + sample->rows[row - 1].end : line + strlen(line);
    bool tight = false; /* the names so far have no space after their mark */
    for (size_t length; line < end; line += length) {
        length = split_line_length(line, (size_t)(end - line));
        if (strspn(line, "#%-= \t\r\n") >= length)
            continue;
        struct list names = split_names(line, length, separator, sample->width);
        /* A second line of that kind holds units, as in the files of NOAA's buoys. */
        if (tight && names.count > 0 && line[1] != ' ') {
            list_free(&names);
            continue;
        }
        sample_drop_names(sample);
        sample->names = names;
        tight = names.count > 0 && line[1] != ' ';
    }
    return sample->names.count > 0;
}
