/* What only a whole column of numbers shows: its decimal mark, and codes for missing values. */
#include "cli/options.h"
#include "table/reader.h"
#include "table/table.h"

#include <stdio.h>

/* A code lies further from the other values than so many times their range. */
enum { NEGATIVE_CODE_GAP = 1, POSITIVE_CODE_GAP = 10, FEWEST_BESIDE_CODE = 10 };

/* 1,234 and 1.234 may each be a fraction or a thousand and more. The mark that is usual for the
 * file's separator is the decimal one, unless another cell or a column of counts speaks against it.
 * The other mark is settled by the column's other cells. Whatever drops the zeros of 7.000 would
 * also drop that of 1.230, so such a number among whole ones is no fraction. */
static void settle_marks(const struct table *table, struct column *column) {
    const struct spellings *spellings = &column->spellings;
    const unsigned forms = spellings->forms;
    const bool commas_usual = doubtful_form(table) == NUMBER_GROUPED;
    const bool usual_shown = forms & (commas_usual ? NUMBER_COMMA_FRACTION : NUMBER_FRACTION);
    const bool other_shown = forms & (commas_usual ? NUMBER_FRACTION : NUMBER_COMMA_FRACTION);
    const bool usual_grouped = forms & ANY_GROUPED & ~doubtful_form(table);
    const bool whole = forms & NUMBER_WHOLE;
    if (!(forms & ANY_GROUPED) || table->reader->decimal_mark)
        return;
    if (spellings->doubtful_count == 0) {
        if (!other_shown && (usual_shown || column->type != COLUMN_COUNT))
            return;
    } else if (!other_shown &&
               (usual_shown || (!usual_grouped && whole && (forms & NUMBER_ROUND)))) {
        for (size_t i = 0; i < spellings->doubtful_count; i++)
            column->numbers[spellings->doubtful[i]] =
                round(1000 * column->numbers[spellings->doubtful[i]]);
        return;
    } else if (!usual_shown && !usual_grouped &&
               (other_shown || (commas_usual && !whole && column->type != COLUMN_COUNT))) {
        return;
    }
    const double value = column->numbers[spellings->first_grouped];
    table_fail(table, spellings->first_grouped, column,
               "this could be %.3f or %.0f; give --decimal point or --decimal comma", value,
               value * 1000);
}

/* Nines, as in -99, -999.9, -6999 and 9999; the end of a binary integer's range; or as huge as
 * netCDF's fill values are. */
static bool may_be_code(double value) {
    char text[NUMBER_ROOM];
    snprintf(text, sizeof text, "%.15g", fabs(value));
    const char *nines = text + (value < -1000);
    bool is_limit = false;
    for (const int *bits = (const int[]){15, 16, 31, 32, 0}; *bits; bits++)
        is_limit |= fabs(fabs(value) - ldexp(1, *bits) + 1) <= 1;
    return ((value <= -9.99 || value >= 999) && !nines[strspn(nines, "9.")]) || is_limit ||
           fabs(value) >= 1e20;
}

static void refuse_code(const struct table *table, const struct column *column, double code) {
    double low = INFINITY;
    double high = -INFINITY;
    size_t others = 0;
    size_t place = 0;
    for (size_t row = table->rows; row-- > 0;) {
        const double value = column->numbers[row];
        place = value == code ? row : place;
        if (value != code && !isnan(value)) {
            low = fmin(low, value);
            high = fmax(high, value);
            others++;
        }
    }
    const bool apart =
        code < 0 ? code < low && (low >= 0 || low - code > NEGATIVE_CODE_GAP * (high - low))
                 : others >= FEWEST_BESIDE_CODE && code - high > POSITIVE_CODE_GAP * (high - low);
    if (others > 1 && apart)
        table_fail(
            table, place, column,
            "%.15g looks like a code for a missing value, since the others lie between %g and "
            "%g; give --missing %.15g, or --missing NA if it is a value",
            code, low, high, code);
}

void reader_settle_numbers(const struct table *table, struct column *column) {
    const struct spellings *spellings = &column->spellings;
    const char *name = table->names[column->field];
    settle_marks(table, column);
    if ((spellings->forms & NUMBER_PERCENT) && spellings->plain)
        cli_fail("%s: column '%s' has numbers with %% and without; write them in one way",
                 table->path, name);
    if (spellings->forms & NUMBER_PERCENT)
        cli_note("column '%s': read percentages as shares, such as 50%% as 0.5", name);
    const bool gaps = spellings->forms & (NUMBER_MISSING | NUMBER_INFINITE);
    for (size_t row = 0;
         gaps && column->type == COLUMN_TIME && !column->may_be_missing && row < table->rows; row++)
        if (isnan(column->numbers[row]))
            table_fail(table, row, column, "the time is missing");
    if (spellings->infinite > 0)
        cli_note("column '%s': took %zu infinite value%s as missing", name, spellings->infinite,
                 plural(spellings->infinite));
    if (table->reader->codes.count == 0 && may_be_code(spellings->lowest))
        refuse_code(table, column, spellings->lowest);
    if (table->reader->codes.count == 0 && may_be_code(spellings->highest))
        refuse_code(table, column, spellings->highest);
}
