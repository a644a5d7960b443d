/* A table, and the columns that a tool has asked for. table.h has the functions. */
#pragma once

#include "table/labels.h"
#include "table/period.h"
#include "table/sample.h"

#define NO_FIELD SIZE_MAX

enum column_type {
    COLUMN_NUMBER, /* `numbers`, NaN where missing or infinite */
    COLUMN_COUNT,  /* the same, but a column of 1.234 and 56 is refused as ambiguous */
    COLUMN_TIME,   /* `numbers`: dates or plain numbers, as `is_date` says; none is missing */
    COLUMN_DATE,   /* the same, but only dates, weeks or months */
    COLUMN_LABEL,  /* `ids` into `labels` */
    COLUMN_TEXT,   /* for column_text */
};

/* How a column's numbers are spelt. */
struct spellings {
    unsigned forms;         /* bits of enum number_form */
    unsigned plain;         /* the same, without percentages and zeros */
    double lowest, highest; /* of the values and 0, if the column refuses codes */
    size_t infinite;        /* cells */
    /* The first row of a GROUPED form, and all of the one whose mark is unusual for the file. */
    size_t first_grouped;
    uint32_t *doubtful;
    size_t doubtful_count, doubtful_capacity;
};

struct column {
    const char *name; /* as it was asked for, which is how it should be written */
    size_t field;
    enum column_type type;
    bool is_date;

    /* These may be set before reading. */
    bool keeps_clock;    /* dates get their time of day as a fraction */
    bool may_be_missing; /* times may be NaN */
    bool refuses_codes;  /* such as -999, far from the other values, unless --missing is given */
    struct date_hints hints; /* from the name, at first */
    struct labels *labels;   /* may be pointed at another column's */
    /* Asked of a cell that is no number. If it says yes, the cell is -INFINITY and no error. */
    bool (*is_mark)(const char *text, size_t size);

    double *numbers;
    double *clocks; /* the times of day that the dates have left out, or NULL */
    uint32_t *ids;
    const struct column *coarser; /* of a time: another that may count its rounds, or NULL */

    /* The reader's own. */
    struct labels own_labels;
    size_t index;
    size_t *starts;
    struct buffer text;
    struct spellings spellings;
    struct column_part {
        struct column *column;
        const char *mark;
    } * parts; /* of a joined column */
    size_t part_count;
};

struct reader;

struct table {
    const char *path;
    size_t width;
    const char **names; /* as the file spells them */
    size_t rows;
    struct sample sample;
    size_t may_end_before;    /* set before reading to let a row stop short of this field */
    const char *width_advice; /* and to end the message about a row of another width */
    struct reader *reader;
};
