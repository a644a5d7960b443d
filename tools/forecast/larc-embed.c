#include "esn_table.h"
#include "larc_table.h"

static const struct about about = {
    .purpose = "Embed a library of echo state networks in a few dimensions.\n\n"
               "An autoencoder learns the models' readouts and states, so that models of like "
               "dynamics get like codes. Outsized readouts, which false zeros cause, are shrunk "
               "first. It pools all models, so the work cannot be sharded.",
    .input = "models from esn-train that share one reservoir.",
    .output = "the keys, origin, the code e1, e2, ... (each from 0 to 1), and error: the mean "
              "squared error of the model's reconstruction, as a share of the library's variance.",
    .example = "gen-cases --regions 1 | covid-clean | covid-transform --window 1 |\n"
               "esn-train --nodes 100 --train 40 --origins all | larc-embed --save library.tsv",
    .source = "Alexander (2021), PhD thesis, University of Maryland, sections 4.2.5 and 4.3.3.",
};

/* Reads all the models as members. `*places` gets each one's keys and origin, for put_cells. */
static struct larc_table gather_members(struct esn_table *models, char ***places) {
    struct larc_table table = {.variables = models->variables};
    struct larc_library *library = &table.library;
    size_t capacity = 0;
    size_t place_capacity = 0;
    while (esn_table_next(models)) {
        const size_t rows = models->table->rows;
        if (rows == 0)
            continue;
        if (library->count == 0) {
            library->design = esn_table_design(models, 0);
            table.step = esn_table_step(models, 0);
        }
        const size_t width = esn_model_size(&library->design);
        if ((library->count + rows) * width > LARC_MOST_NUMBERS)
            cli_fail("%s: more models than the limit of %zu for this reservoir; thin them with "
                     "esn-train --origins FROM:TO:N",
                     models->table->path, LARC_MOST_NUMBERS / width);
        library->members = cli_reserve(library->members, &capacity, (library->count + rows) * width,
                                       sizeof(double));
        *places = cli_reserve(*places, &place_capacity, library->count + rows, sizeof(char *));
        for (size_t row = 0; row < rows; row++, library->count++) {
            const struct reservoir_design design = esn_table_design(models, row);
            if (!reservoir_designs_equal(&design, &library->design) ||
                esn_table_step(models, row) != table.step)
                table_fail(models->table, row, NULL,
                           "this model has another reservoir or time step than the first; train "
                           "all with the same options and --seed, and give --input-scale, --leak "
                           "and --radius so that they are not tuned");
            struct esn_model model =
                esn_model_view(&design, library->members + library->count * width);
            esn_table_model(models, row, &model);
            struct output place = {0};
            put_row_keys(&place, &models->keys, row);
            put_time(&place, models->origin->numbers[row], models->clock.is_date);
            (*places)[library->count] = output_take_cells(&place);
        }
    }
    return table;
}

static void put_codes(const struct esn_table *models, const struct larc_table *table,
                      char *const *places, size_t dimension, const double *errors) {
    struct output *output = output_standard();
    put_key_names(output, &models->keys);
    put_text(output, "origin");
    put_numbered_names(output, "e", dimension);
    put_text(output, "error");
    end_row(output);
    for (size_t member = 0; member < table->library.count; member++) {
        put_cells(output, places[member]);
        for (size_t k = 0; k < dimension; k++)
            put_real(output, table->library.codes[member * dimension + k]);
        put_real(output, errors[member]);
        end_row(output);
    }
}

int main(int argc, char **argv) {
    struct autoencoder_settings settings = {
        .hidden = 64, .dimension = 12, .steps = 800, .rate = 0.003, .seed = 1};
    const char *save = NULL;
    const struct option_spec options[] = {
        OPTION_TEXT("save", &save, "FILE",
                    "Store the library there, for larc-predict; - writes it in place of the codes"),
        OPTION_COUNT("dimension", &settings.dimension, 1, LARC_MOST_DIMENSIONS,
                     "Numbers in a code"),
        OPTION_COUNT("hidden", &settings.hidden, 1, LARC_MOST_HIDDEN, "Units on each side of it"),
        OPTION_COUNT("steps", &settings.steps, 1, 1e9, "Steps of Adam, each on up to 128 models"),
        OPTION_REAL("rate", &settings.rate, 1e-9, 1, "Learning rate"),
        OPTION_SEED(&settings.seed),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);

    struct esn_table models = esn_table_open(path);
    if (models.drivers.count > 0)
        cli_fail("%s: a library cannot hold models with --inputs", models.table->path);
    char **places = NULL;
    struct larc_table table = gather_members(&models, &places);
    if (table.library.count == 0 && save)
        cli_fail("%s: there are no models to make a library of", models.table->path);
    double *errors = cli_allocate(table.library.count, sizeof *errors);
    if (table.library.count > 0)
        cli_check(larc_embed(&settings, &table.library, errors));
    if (save)
        larc_table_save(&table, save);
    if (!save || strcmp(save, "-") != 0)
        put_codes(&models, &table, places, settings.dimension, errors);
    return output_finish();
}
