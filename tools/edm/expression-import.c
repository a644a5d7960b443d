#include "expression_table.h"
#include "num/ranks.h"
#include "schema/roles.h"
#include "table/jobs.h"

static const struct about about = {
    .purpose =
        "Turn an expression table, with genes in rows, into one with a row for each cell.\n\n"
        "Values are taken as they are, so normalise counts for the depth of each cell first: "
        "otherwise all genes are related through it.",
    .input =
        "a first column that names each gene, and a column of numbers for each cell or sample.",
    .output = "cell_id, and a column for each gene.",
    .example = "printf 'gene\\tc1\\tc2\\nmyc\\t3\\t0\\nfos\\t1\\t2\\n' | expression-import",
    .source = "none.",
};

struct task {
    struct variables cells;
    uint32_t *genes; /* rows of the table */
    size_t count;
};

static void put_rows(const void *context, size_t first, size_t end, struct output *output) {
    const struct task *task = context;
    for (size_t cell = first; cell < end; cell++) {
        put_text(output, task->cells.columns[cell]->name);
        for (size_t i = 0; i < task->count; i++)
            put_real(output, task->cells.columns[cell]->numbers[task->genes[i]]);
        end_row(output);
    }
}

/* Keeps the target and the genes of the highest variance, in the order of the file. */
static void choose_genes(struct task *task, size_t rows, size_t top, size_t target) {
    struct {
        double known, mean, squares;
    } *sums = cli_allocate(rows, sizeof *sums);
    for (size_t cell = 0; cell < task->cells.count; cell++)
        for (size_t row = 0; row < rows; row++) {
            const double value = task->cells.columns[cell]->numbers[row];
            if (isnan(value))
                continue;
            const double step = value - sums[row].mean;
            sums[row].mean += step / ++sums[row].known;
            sums[row].squares += step * (value - sums[row].mean);
        }
    double *keys = cli_allocate(rows, sizeof *keys);
    for (size_t row = 0; row < rows; row++)
        keys[row] = row == target ? -INFINITY : -sums[row].squares / fmax(1, sums[row].known);
    task->genes = cli_allocate(rows, sizeof *task->genes);
    cli_check(ranks_order(keys, rows, task->genes));
    for (size_t rank = 0; rank < rows; rank++)
        keys[task->genes[rank]] = (double)rank;
    for (uint32_t row = 0; row < rows; row++)
        if (keys[row] < (double)top)
            task->genes[task->count++] = row;
    if (task->count < rows)
        cli_note("kept the %zu of %zu genes that vary most", task->count, rows);
}

/* Counting programs and spreadsheets put these numbers beside the cells. */
#define ANNOTATIONS                                                                                \
    "chr,chrom,chromosome,start,end,stop,strand,length,width,gene_length,effective_length,gc,"     \
    "entrez,entrezid,geneid,baseMean," TOTALS_NAMES

static void set_annotations_aside(struct table *table) {
    const struct list names = list_split(ANNOTATIONS, ',');
    for (size_t i = 0; i < names.count; i++) {
        const size_t field = table_find(table, names.items[i]);
        if (field != NO_FIELD && !table_is_taken(table, field))
            cli_note("left out the column '%s', which describes the genes",
                     table_column_at(table, field, COLUMN_TEXT)->name);
    }
}

int main(int argc, char **argv) {
    const char *cells = NULL, *target = NULL;
    size_t top = UNSET;
    bool check = false;
    const struct option_spec options[] = {
        OPTION_TEXT("columns", &cells, "COLS",
                    "The cells: " COLUMNS_SYNTAX " (default: the numeric columns)"),
        OPTION_COUNT("top", &top, 1, 1e9, "Keep only so many genes, those that vary most"),
        OPTION_TEXT("target", &target, "GENE", "A gene that must be there, and is kept"),
        OPTION_FLAG(
            "check", &check,
            "Write nothing, and end with status 0 only if the table plainly has genes in rows"),
        OPTIONS_END};
    struct table *table = table_open(cli_parse(argc, argv, &about, options));
    if (check)
        return expression_layout(table, target) != EXPRESSION_YES;
    if (!expression_has_names(table))
        table_fail_header(table,
                          "the first column, '%s', holds numbers; put the genes' names first, "
                          "or call it gene if these are their names",
                          table->names[0]);
    const struct column *names = table_column_at(table, 0, COLUMN_LABEL);
    if (!cells)
        set_annotations_aside(table);
    struct task task = {.cells = roles_variables(table, cells, NULL)};
    table_read(table);
    if (table->rows == 0)
        cli_fail("%s: the table has no genes", table->path);
    size_t target_row = SIZE_MAX;
    for (size_t row = 0; row < table->rows; row++) {
        const char *name = labels_text(names->labels, names->ids[row]);
        if (names->ids[row] != row || !*name)
            table_fail(table, row, names,
                       "each gene needs a name of its own, and '%s' is empty or came before", name);
        if (list_has(TOTALS_NAMES, name))
            table_fail(table, row, names, "'%s' is a row of totals, not a gene; remove it", name);
        target_row = target && strcmp(name, target) == 0 ? row : target_row;
    }
    if (target && target_row == SIZE_MAX)
        cli_fail("%s: --target: no row or column is called '%s'", table->path, target);
    choose_genes(&task, table->rows, top, target_row);
    cli_note("read %zu gene%s in rows and %zu cell%s in columns", table->rows, plural(table->rows),
             task.cells.count, plural(task.cells.count));
    struct output *output = output_standard();
    put_text(output, "cell_id");
    for (size_t i = 0; i < task.count; i++)
        put_label(output, names->labels, task.genes[i]);
    end_row(output);
    jobs_put_rows(output, task.cells.count, put_rows, &task);
    return output_finish();
}
