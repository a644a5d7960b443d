/* The first rows of a table, and the separator and header that they show. */
#pragma once

#include "cli/list.h"
#include "cli/memory.h"

#include <stdint.h>

/* So many rows settle the separator, the header and the kinds of the columns. */
enum { SAMPLE_ROWS = 100 };

struct byte_source;

struct sample_row {
    size_t first_cell; /* in the sample's `cells` */
    size_t count;      /* of cells */
    size_t filled;     /* cells that are not empty */
    size_t reach;      /* cells up to the last filled one */
    size_t start, end; /* bytes of the sample's `text` */
    size_t line, next_line;
    bool comment;
};

struct sample {
    struct buffer text;     /* as read, without a byte-order mark and leading comments */
    struct buffer preamble; /* those comments, as a string */
    struct buffer head;     /* of an edge list: the comments and the text, with nothing blanked */
    struct list names;      /* of the columns, if a comment gives them */
    size_t first_line;      /* of `text` in the file */
    bool edge_list;
    bool has_attributes; /* networkx's {...} ended a line */
    bool has_weights;    /* and one held a weight, so those make a last column */
    char separator;
    size_t width; /* that most rows have */
    struct sample_row *rows;
    size_t row_count, row_capacity;
    size_t *cells; /* where each starts in `strings` */
    size_t cell_count, cell_capacity;
    struct buffer strings;
};

/* Takes the first rows from the source and finds their separator. Blank rows are left out. An edge
 * list gives some thousands of rows, since its columns show what they are only by their labels. */
struct sample sample_take(struct byte_source *source, bool edge_list);
void sample_free(struct sample *sample);

/* "" outside the row's cells. */
const char *sample_cell(const struct sample *sample, size_t row, size_t field);

/* How many of a row's cells are numbers. */
size_t sample_numbers(const struct sample *sample, size_t row);

/* Whether the row is a header from R's write.table, which has no cell above the rows' names. */
bool sample_lacks_index_name(const struct sample *sample, size_t row);

/* The first row of the table's full width, which is the first below any titles. */
size_t sample_first_row(const struct sample *sample);

/* Whether a row is like those below it, and so is no header. */
bool sample_is_like_data(const struct sample *sample, size_t row);

/* Fills in `names` from the comment just above this row, if it splits at the separator into a name
 * for each column, and no number. Returns whether so. */
bool sample_take_names(struct sample *sample, size_t row, char separator);
void sample_drop_names(struct sample *sample);
