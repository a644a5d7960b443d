#include "expression_table.h"

#include <fnmatch.h>
#include <string.h>

#define GENES                                                                                      \
    "?(*[_ .])@(gene|symbol|feature|probe|transcript|protein|ensembl|entrez)?(s)?(?([_ "           \
    ".])@(id|name|symbol|set*))"
#define SAMPLES                                                                                    \
    "@(cell|sample|barcode|subject|patient|participant|replicate|site|region|time|date)*"
#define CELLS                                                                                      \
    "@(*[ACGT][ACGT][ACGT][ACGT][ACGT][ACGT][ACGT][ACGT][ACGT][ACGT]*|@(cell|sample|GSM|SRR)?([-_" \
    " .])[0-9]*)"

static bool is_like(const char *pattern, const char *name) {
    return fnmatch(pattern, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

bool expression_has_names(const struct table *table) {
    return !table_is_numeric(table, 0) || is_like(GENES, table->names[0]);
}

enum expression_layout expression_layout(const struct table *table, const char *target) {
    const char *first = table->names[0], *last = table->names[table->width - 1];
    const bool genes = is_like(GENES, first);
    if (table->width < 3 || table_peek_rows(table) < 2 || table_holds_dates(table, 0) ||
        !expression_has_names(table) || !table_is_numeric(table, table->width - 1))
        return EXPRESSION_NO;
    if (target && table_find(table, target) != NO_FIELD)
        return EXPRESSION_NO;
    for (size_t row = 0; row < table_peek_rows(table) && target; row++)
        if (strcmp(table_peek(table, row, 0), target) == 0)
            return EXPRESSION_YES;
    if (genes || is_like(CELLS, last))
        return EXPRESSION_YES;
    if (is_like(SAMPLES, first) || is_like(CELLS, table_peek(table, 0, 0)) ||
        table->width < EXPRESSION_WIDE)
        return EXPRESSION_NO;
    return target ? EXPRESSION_YES : EXPRESSION_UNSURE;
}
