/* Stored models. */
#include "../../tools/epidemic/gru_table.h"
#include "../../tools/forecast/esn_table.h"
#include "../../tools/forecast/larc_table.h"
#include "harness.h"

static void run_esn(const char *path) {
    struct esn_table models = esn_table_open(path);
    while (esn_table_next(&models))
        for (size_t row = 0; row < models.table->rows; row++) {
            const struct reservoir_design design = esn_table_design(&models, row);
            struct esn_model model;
            struct reservoir reservoir;
            cli_check(esn_model_create(&design, &model));
            esn_table_model(&models, row, &model);
            cli_check(reservoir_create(&design, &reservoir));
            cli_check(esn_predict(&reservoir, &model, 1, 2,
                                  cli_allocate(2 * design.inputs, sizeof(double))));
        }
}

void fuzz(const char *path, const char *text, size_t size) {
    (void)size;
    if (strstr(text, "larc/"))
        larc_table_read(path);
    else if (strstr(text, "gru/"))
        gru_model_read(path);
    else
        run_esn(path);
}
