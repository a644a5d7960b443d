/* The one table writer. Each put_ function appends a cell; end_row closes the row. */
#pragma once

#include "cli/memory.h"
#include "table/labels.h"

#include <stdint.h>

struct output {
    struct buffer buffer;
    /* Empties a buffer that has grown large. NULL keeps all text in the buffer. */
    void (*spill)(struct output *output);
};

/* Standard output, for the main thread. */
struct output *output_standard(void);

/* Writes what the buffer holds to standard output, and empties it. A failed write ends the tool
 * with an error, and a closed pipe ends it quietly. */
void output_flush(struct output *output);

/* Ends a tool's main: writes what is left and returns the exit status. */
int output_finish(void);

/* A label or a column's name, quoted if it needs to be. */
void put_text(struct output *output, const char *text);
void put_label(struct output *output, const struct labels *labels, uint32_t id);

/* A cell for each of the comma-separated names. */
void put_names(struct output *output, const char *names);

/* x1, x2, ... for the stem x. */
void put_numbered_names(struct output *output, const char *stem, size_t count);

/* Writes a header of these names to standard output. */
void put_header(const char *names);

/* Cells that were formatted before, each followed by its tab. */
static inline void put_cells(struct output *output, const char *cells) {
    buffer_append(&output->buffer, cells, *cells ? strlen(cells) : 0);
}

void put_count(struct output *output, uint64_t count);

/* With up to 15 digits. NaN is NA. */
void put_real(struct output *output, double value);
void put_reals(struct output *output, const double *values, size_t count);

/* A setting of a model: with 15 digits if that reads back exactly, else with 17. */
void put_exact(struct output *output, double value);

/* One cell of comma-separated numbers that read back exactly, for models. */
void put_vector(struct output *output, const double *values, size_t count);

/* A number, or days since 1970-01-01 as a date, with the time of day if it has a fraction. */
void put_time(struct output *output, double time, bool is_date);

/* With the time of day also at midnight, so that a column of hours is spelt in one way. */
void put_date_and_clock(struct output *output, double time);

void end_row(struct output *output);

/* Moves whole rows to the end of another output. */
void output_move(struct output *from, struct output *to);

/* Takes the cells out of an output that has no `spill`, as a new string for put_cells. */
char *output_take_cells(struct output *output);
