#include "schema/edge_formats.h"

#include "cli/list.h"
#include "table/split.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define LACKING                                                                                    \
    "which cannot be read; save the network as GraphML, GML or an edge list, or give --no-header " \
    "if it is one"

enum { MOST_WORDS = 4, WORD_ROOM = 128 };

/* Walks through the lines of a text that are not blank. Start with only `text` set. */
struct line {
    const struct buffer *text;
    size_t next;
    int count;
    char words[MOST_WORDS][WORD_ROOM];
};

static bool next_line(struct line *line) {
    for (line->count = 0; line->count <= 0 && line->next < line->text->size;) {
        const char *start = line->text->bytes + line->next;
        const size_t length = split_line_length(start, line->text->size - line->next);
        line->next += length;
        char copy[WORD_ROOM] = {0};
        memcpy(copy, start, length < WORD_ROOM ? length : WORD_ROOM - 1);
        line->count = sscanf(copy, "%127s %127s %127s %127s", line->words[0], line->words[1],
                             line->words[2], line->words[3]);
    }
    return line->count > 0;
}

static bool starts_with(const struct line *line, const char *word) {
    return strcmp(line->words[0], word) == 0;
}

/* Comments that start with c, then "p PROBLEM NODES EDGES". */
static bool is_dimacs(struct line line) {
    while (next_line(&line) && starts_with(&line, "c"))
        continue;
    return line.count == 4 && starts_with(&line, "p") && !is_word(line.words[2]) &&
           list_has("edge,edges,col,sp,max,min,asn,mat,tw,td,ds,cep", line.words[1]);
}

/* "NODE COUNT", then "NEIGHBOUR {...}", as networkx writes it. */
static bool is_multiline_adjacency(struct line line) {
    while (next_line(&line) &&
           (*line.words[0] == '#' || (line.count == 2 && strcmp(line.words[1], "0") == 0)))
        continue;
    return line.count == 2 && !is_word(line.words[1]) && next_line(&line) && line.count >= 2 &&
           *line.words[1] == '{';
}

/* Each node once, a line "#", and then edges between those nodes. */
static bool is_tgf(struct line line) {
    struct labels nodes = {0};
    bool fits = memchr(line.text->bytes, '#', line.text->size);
    while (fits && next_line(&line) && !starts_with(&line, "#")) {
        const uint32_t known = nodes.count;
        fits = labels_add(&nodes, line.words[0], strlen(line.words[0])) == known;
    }
    fits &= line.count == 1 && nodes.count > 0;
    size_t edges = 0;
    for (; fits && edges < SAMPLE_ROWS && next_line(&line); edges++)
        fits = line.count >= 2 && labels_find(&nodes, line.words[0]) != NO_LABEL &&
               labels_find(&nodes, line.words[1]) != NO_LABEL;
    labels_free(&nodes);
    return fits && edges > 0;
}

/* "# NODE", then "NEIGHBOUR [WEIGHT]". An edge list may have such headings too, but its rows are
 * pairs of numbers or of words, and the headings are no nodes. */
static bool is_lgl(struct line line) {
    struct labels headings = {0};
    struct labels neighbors = {0};
    bool fits = true;
    bool plain = false;
    bool resumed = false; /* a heading stands below a neighbour */
    while (fits && next_line(&line)) {
        const bool heading = starts_with(&line, "#");
        const char *name = line.words[heading && line.count > 1];
        fits = heading ? line.count == 2
                       : headings.count > 0 &&
                             (line.count == 1 || (line.count == 2 && !is_word(line.words[1])));
        resumed |= heading && neighbors.count > 0;
        labels_add(heading ? &headings : &neighbors, name, strlen(name));
        plain |= labels_find(heading ? &neighbors : &headings, name) != NO_LABEL ||
                 (!heading && line.count == 2 && is_word(name));
    }
    labels_free(&headings);
    labels_free(&neighbors);
    return fits && plain && resumed;
}

void edge_formats_refuse_lines(const char *path, const struct buffer *head) {
    const struct line top = {.text = head};
    if (is_lgl(top))
        cli_fail("%s: this looks like LGL; use graph-import --format lgl, or give --no-header if "
                 "it is an edge list",
                 path);
    const char *lacking = is_dimacs(top)                ? "DIMACS"
                          : is_tgf(top)                 ? "TGF"
                          : is_multiline_adjacency(top) ? "a multiline adjacency list"
                                                        : NULL;
    if (lacking)
        cli_fail("%s: this looks like %s, " LACKING, path, lacking);
}

void edge_formats_refuse_others(const struct table *table) {
    static const char *const starts[][2] = {{"*vertices", "a Pajek file"},
                                            {"*network", "a Pajek file"},
                                            {"<?xml", "XML"},
                                            {"<graphml", "GraphML"},
                                            {"<gexf", "GEXF"},
                                            {"graph[", "GML"},
                                            {"creator\"", "GML"},
                                            {"{", "JSON"},
                                            {"[{", "JSON"},
                                            {"digraph", "DOT"},
                                            {"graph{", "DOT"},
                                            {"graphg{", "DOT"},
                                            {"strictgraph", "DOT"},
                                            {"strictdigraph", "DOT"},
                                            {"dln=", "a UCINET file"},
                                            {"nodedef>", "GDF"},
                                            {"leda.graph", "a LEDA file"}};
    const struct sample *sample = &table->sample;
    char start[16] = {0}; /* without spaces */
    for (size_t i = 0, size = 0; i < sample->text.size && size + 1 < sizeof start; i++)
        if (!isspace((unsigned char)sample->text.bytes[i]))
            start[size++] = sample->text.bytes[i];
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (strncasecmp(start, starts[i][0], strlen(starts[i][0])) == 0)
            cli_fail("%s: this looks like %s, not an edge list; see graph-import", table->path,
                     starts[i][1]);
    if (strcasestr(sample->preamble.bytes, "%%MatrixMarket matrix array"))
        cli_fail("%s: this is a whole matrix, not an edge list; see graph-import", table->path);
    edge_formats_refuse_lines(table->path, &sample->head);
}

/* Where the numbers of a matrix would stand in the sample. */
struct frame {
    const struct sample *sample;
    size_t first, top, rows; /* `first` is the header, if that is above `top` */
    size_t left, end;        /* fields */
    size_t names;            /* the field that names the rows, if it is outside those */
};

/* NaN for a missing value or a word. */
static double value_at(const struct frame *frame, size_t row, size_t field) {
    const char *cell = sample_cell(frame->sample, frame->top + row, field);
    double value;
    return number_parse_spelt(cell, strlen(cell), 0, &value) > NUMBER_MISSING ? value : NAN;
}

static struct labels labels_below(const struct frame *frame, size_t field) {
    struct labels labels = {0};
    for (size_t row = 0; row < frame->rows; row++) {
        const char *cell = sample_cell(frame->sample, frame->top + row, field);
        labels_add(&labels, cell, strlen(cell));
    }
    return labels;
}

/* Whether any of these cells, along a row or down the first column, is one of the labels. */
static bool has_label(const struct frame *frame, const struct labels *labels, bool in_header) {
    for (size_t i = in_header; i < (in_header ? frame->end : frame->rows); i++)
        if (labels_find(labels, in_header
                                    ? sample_cell(frame->sample, frame->first, i)
                                    : sample_cell(frame->sample, frame->top + i, 0)) != NO_LABEL)
            return true;
    return false;
}

/* Whether the numbers in the first two columns, which would be nodes, are like the rest in size:
 * their histograms over zero, fractions and powers of two mostly overlap. */
static bool nodes_are_like_values(const struct frame *frame) {
    enum { BINS = 64 };
    double shares[2][BINS] = {0};
    for (size_t row = 0; row < frame->rows; row++)
        for (size_t field = frame->left; field < frame->end; field++) {
            const double value = fabs(value_at(frame, row, field));
            const double bin = !(value > 0)           ? 0
                               : value > floor(value) ? 1
                                                      : fmin(2 + log2(value), BINS - 1);
            const size_t columns = field < 2 ? 2 - frame->left : frame->end - 2;
            shares[field < 2][(size_t)bin] += 1 / (double)(frame->rows * columns);
        }
    double overlap = 0;
    for (size_t bin = 0; bin < BINS; bin++)
        overlap += fmin(shares[0][bin], shares[1][bin]);
    return overlap >= 0.6;
}

/* What a frame holds. A missing value counts as a zero. */
struct contents {
    size_t zeros, ones;
    size_t loops;  /* rows whose first two cells are equal */
    bool numeric;  /* no cell is a word */
    bool hollow;   /* the diagonal is zero */
    bool mirrored; /* the rows are named as the columns are */
};

static struct contents count_contents(const struct frame *frame) {
    const struct sample *sample = frame->sample;
    struct contents found = {
        .numeric = true, .hollow = true, .mirrored = frame->end - frame->left < sample->width};
    const size_t first_name = sample_lacks_index_name(sample, frame->first) ? 0 : frame->left;
    for (size_t row = 0; row < frame->rows && found.numeric; row++) {
        found.mirrored &= strcmp(sample_cell(sample, frame->top + row, frame->names),
                                 sample_cell(sample, frame->first, first_name + row)) == 0;
        found.loops += strcmp(sample_cell(sample, frame->top + row, 0),
                              sample_cell(sample, frame->top + row, 1)) == 0;
        for (size_t field = frame->left; field < frame->end; field++) {
            const double value = value_at(frame, row, field);
            found.numeric &=
                !isnan(value) || !is_word(sample_cell(sample, frame->top + row, field));
            found.zeros += !(value > 0 || value < 0);
            found.ones += value == 1;
            found.hollow &= field != row + frame->left || value == 0;
        }
    }
    return found;
}

/* tools/graph/README.md gives these signs in words. */
static bool is_matrix(const struct frame *frame) {
    const size_t rows = frame->rows;
    const size_t width = frame->end - frame->left;
    if (rows < 2 || width < 2)
        return false;
    const struct contents found = count_contents(frame);
    if (!found.numeric)
        return false;
    struct labels names = labels_below(frame, frame->names);
    const bool named = frame->names < frame->left && 10 * (size_t)names.count > 9 * rows &&
                       is_word(labels_text(&names, 0));
    const bool heads_column = named && frame->top > frame->first && has_label(frame, &names, true);
    const bool linked = frame->left > 1 && has_label(frame, &names, false);
    labels_free(&names);
    const bool sparse = 4 * found.zeros >= rows * width;
    const bool binary = rows >= 3 && found.zeros + found.ones == rows * width;
    const bool looped = 10 * found.loops >= rows && (sparse || frame->top == frame->first);
    if (width >= rows && found.mirrored)
        return true;
    if (frame->left > 1) /* the first two columns make good nodes, so it takes more */
        return named && !linked && width >= 4 && sparse;
    return (rows >= 3 && width >= rows && found.hollow) || heads_column ||
           (binary && (width >= 3 || named)) || (named && width >= 3 && sparse) ||
           (rows >= 4 && width >= (named || looped ? 4 : 7) && nodes_are_like_values(frame));
}

void edge_formats_refuse_matrix(const struct table *table, size_t row) {
    const struct sample *sample = &table->sample;
    struct frame frame = {sample, row, .end = sample->width};
    const char *corner = sample_cell(sample, row, 0);
    const size_t last = sample->width - 1;
    frame.top = row + (sample_numbers(sample, row) < 2 || !*corner ||
                       (is_word(corner) && !is_word(sample_cell(sample, row + 1, 0))));
    frame.rows = sample->row_count - frame.top;
    const bool names_last = is_word(sample_cell(sample, row + 1, last));
    frame.end -= names_last;
    /* Names stand up to the last word. Below a header they may be numbers that do not repeat. */
    for (size_t field = 0; field < last && !names_last; field++)
        frame.left = is_word(sample_cell(sample, frame.top, field)) ? field + 1 : frame.left;
    if (frame.left == 0 && frame.top > row && !names_last) {
        struct labels ids = labels_below(&frame, 0);
        frame.left = ids.count == frame.rows;
        labels_free(&ids);
    }
    frame.names = names_last ? last : frame.left - (frame.left > 0);
    if (is_matrix(&frame))
        cli_fail("%s: this looks like an adjacency matrix; %suse graph-import --format matrix, or "
                 "give --source and --target if it is an edge list",
                 table->path,
                 names_last       ? "move its names to the first column and "
                 : frame.left > 1 ? "keep only one column of names and "
                                  : "");
}
