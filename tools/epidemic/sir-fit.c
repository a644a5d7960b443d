#include "count_table.h"
#include "epidemic/sir_study.h"
#include "table/jobs.h"

#include <stdatomic.h>
#include <stdlib.h>

static const struct about about = {
    .purpose =
        "Fit the rates of the SIR model to counts, and give R0 with a 95% interval.\n\n"
        "The model is one outbreak in a well-mixed crowd, with chance in its course and noise in "
        "its "
        "counts. It needs no starting values. Rates are per unit of the table's time, or per day "
        "for "
        "dates. The status is 'unidentified' if the counts do not fix R0 to a factor of two, as in "
        "early growth or with new cases but neither --gamma nor --reporting, and 'misfit' if they "
        "contradict the model; the rates are then NA. The two least-squares methods give no "
        "interval, and their standard errors leave out the chance in an outbreak.",
    .input = "keys, a time that may be uneven, and any of S, I, R and new (or cases). If options "
             "name columns, only those are fitted.",
    .output =
        "the keys, beta, gamma, r0, their standard errors (_se), r0_low, r0_high, growth_rate, "
        "initial, "
        "reporting, reporting_se, loss (of least squares) and status. --emit curve gives each "
        "column beside what the earlier rows predict (_fit) and its 95% band (_low, _high). For "
        "least squares, trace gives each iteration, and surface the loss on a grid.",
    .example = "gen-outbreak --r0 2 --gamma 0.25 --population 5000 | sir-fit",
    .source = "least squares as in Sanders and Edelman, MIT 6.S083, problem set 5.",
};

enum emit { EMIT_RATES, EMIT_CURVE, EMIT_TRACE, EMIT_SURFACE };

struct result {
    const struct count_table *counts;
    size_t group;
    struct sir_study study;
};

static void put_fit_header(struct output *output, const struct count_table *counts,
                           enum emit emit) {
    static const char *const columns[] = {"S,S_fit,S_low,S_high", "I,I_fit,I_low,I_high",
                                          "R,R_fit,R_low,R_high", "new,new_fit,new_low,new_high"};
    put_key_names(output, &counts->groups);
    if (emit == EMIT_RATES)
        put_names(output, "beta,gamma,r0,beta_se,gamma_se,r0_se,r0_low,r0_high,growth_rate,initial,"
                          "reporting,reporting_se,loss,status");
    else if (emit == EMIT_CURVE)
        put_text(output, counts->clock.name);
    else
        put_names(output, emit == EMIT_TRACE ? "iteration,beta,gamma,loss" : "beta,gamma,loss");
    for (size_t k = 0; k < SIR_COLUMNS && emit == EMIT_CURVE; k++)
        if (counts->columns[k])
            put_names(output, columns[k]);
    end_row(output);
}

static void put_keys(struct output *output, const struct result *result) {
    put_cells(output, groups_cells(&result->counts->groups, result->group));
}

static void put_rates(struct output *output, const struct result *result) {
    static const char *const verdicts[] = {"ok",          "unconverged", "unidentified",
                                           "implausible", "misfit",      "unidentified"};
    const struct sir_fit *fit = &result->study.fit;
    const struct sir_parameters *best = &fit->parameters;
    const double shown = fit->verdict <= SIR_UNCONVERGED ? 1 : NAN;
    const double rates[] = {best->beta,       best->gamma,       best->beta / best->gamma,
                            fit->errors.beta, fit->errors.gamma, fit->r0_error,
                            fit->r0_low,      fit->r0_high};
    const double start[] = {best->infected / best->reporting, best->reporting,
                            fit->errors.reporting};
    put_keys(output, result);
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++)
        put_real(output, shown * rates[i]);
    put_real(output, fit->growth_rate);
    for (size_t i = 0; i < sizeof start / sizeof *start; i++)
        put_real(output, shown * start[i]);
    put_real(output, fit->point.loss);
    put_text(output, verdicts[fit->verdict]);
    end_row(output);
}

static void put_curve(struct output *output, const struct result *result) {
    const struct sir_data *data = &result->study.data;
    for (size_t i = 0; i < data->length; i++) {
        const struct sir_row *row = &data->rows[i];
        if (row->time < data->from)
            continue;
        put_keys(output, result);
        put_time_of(output, row->time, result->counts->clock.is_date,
                    result->counts->clock.has_hours ? 0 : 1);
        for (size_t k = 0; k < SIR_COLUMNS; k++) {
            const struct sir_band *band = &result->study.bands[i][k];
            if (result->counts->columns[k])
                put_reals(output, (double[]){row->counts[k], band->mean, band->low, band->high}, 4);
        }
        end_row(output);
    }
}

static void put_trace(struct output *output, const struct result *result) {
    for (size_t i = 0; i < result->study.trace.count; i++) {
        const struct point *point = &result->study.trace.points[i];
        const struct sir_parameters at = sir_problem_parameters(&result->study.problem, point->at);
        put_keys(output, result);
        put_reals(output, (double[]){(double)i, at.beta, at.gamma, point->loss}, 4);
        end_row(output);
    }
}

static void put_surface(struct output *output, const struct result *result) {
    if (result->study.trace.count == 0)
        return;
    double(*grid)[3] = cli_allocate(SIR_SURFACE_POINTS, sizeof *grid);
    sir_study_surface(&result->study, grid);
    for (size_t i = 0; i < SIR_SURFACE_POINTS; i++) {
        put_keys(output, result);
        put_reals(output, grid[i], 3);
        end_row(output);
    }
    free(grid);
}

struct task {
    struct count_table counts;
    struct sir_data data;
    struct sir_method method;
    enum emit emit;
    atomic_size_t verdicts[SIR_VERDICTS], gaps[SIR_GAP_KINDS];
    atomic_size_t blank_rows, early_rows, late_rows;
};

static void fit_group(void *context, size_t group, struct output *output) {
    static void (*const writers[])(struct output *, const struct result *) = {
        put_rates, put_curve, put_trace, put_surface};
    struct task *task = context;
    struct sir_data data = task->data;
    size_t blank;
    struct sir_row *rows = count_table_rows(&task->counts, group, &data.length, &blank);
    data.rows = rows;
    data.population = task->counts.populations[group];
    data.fit_population = task->counts.sums_vary[group];
    if (data.start_infected > data.population)
        cli_fail("--start-infected is above the population%s",
                 groups_describe(&task->counts.groups, group));
    struct result result = {.counts = &task->counts, .group = group};
    cli_check(sir_study(&data, &task->method, &result.study));
    task->verdicts[result.study.fit.verdict]++;
    task->gaps[result.study.gaps]++;
    task->blank_rows += blank;
    task->early_rows += result.study.problem.begun;
    task->late_rows += groups_size(&task->counts.groups, group) - data.length - blank;
    writers[task->emit](output, &result);
    sir_study_free(&result.study);
    free(rows);
}

static void note_fits(size_t count, const char *what) {
    if (count > 0)
        cli_note("%zu fit%s %s", count, plural(count), what);
}

static void note_rows(size_t count, const char *which) {
    if (count > 0)
        cli_note("left out %zu row%s %s", count, plural(count), which);
}

static void write_notes(struct task *task) {
    note_rows(task->blank_rows, "without a count");
    note_rows(task->early_rows, "before the model starts");
    note_rows(task->late_rows, "after --to");
    note_fits(task->gaps[SIR_GAPS_NARROW],
              "took absent rows as missing counts of new cases, which fits best");
    note_fits(task->gaps[SIR_GAPS_WIDE],
              "took new cases as all those since the row before, which fits best");
    note_fits(task->verdicts[SIR_UNCONVERGED],
              "unconverged: give more --iterations or another --rate");
    note_fits(task->verdicts[SIR_UNIDENTIFIED],
              isnan(task->data.gamma) ? "unidentified: the counts are too few, or show only beta - "
                                        "gamma; fix one with --gamma"
                                      : "unidentified: the counts are too few or too noisy");
    note_fits(task->verdicts[SIR_HIDDEN],
              "unidentified: an unknown share of unreported cases hides R0; give --gamma, or "
              "--reporting 1 if every case is counted");
    note_fits(task->verdicts[SIR_IMPLAUSIBLE],
              "implausible: the curve misses the counts, or recovery is faster than their steps; "
              "give --gamma, and --reporting if not every case is counted");
    note_fits(task->verdicts[SIR_MISFIT],
              "misfit: the counts are not those of one outbreak in a well-mixed crowd at constant "
              "rates; check any --gamma, pick one wave with --from and --to, or see --emit curve");
}

int main(int argc, char **argv) {
    static const char *const methods[] = {"filter", "levenberg-marquardt", "descent", NULL};
    enum { FILTER, LEAST_SQUARES, DESCENT } choice = FILTER;
    static const char *const emits[] = {"rates", "curve", "trace", "surface", NULL};
    struct task task = {
        .data = {.start_infected = NAN, .gamma = NAN, .reporting = NAN},
        .method = {.descent = {1000, NAN, 1e-7}, .start_beta = NAN, .start_gamma = NAN}};
    struct sir_method *method = &task.method;
    struct count_request request = {0};
    struct shard shard = {0};
    const struct option_spec options[] = {
        SIR_COUNT_OPTIONS(&request),
        OPTION_REAL("start-infected", &task.data.start_infected, 1e-30, 1e15,
                    "Infected at the start (default: as its row says, or else fitted)"),
        OPTION_FLAG("fit-initial", &task.data.fit_initial, "Fit the infected at the start"),
        OPTION_REAL("gamma", &task.data.gamma, 1e-15, 1e15, "Fix the rate of recovery"),
        OPTION_REAL("reporting", &task.data.reporting, 1e-12, 1,
                    "Share of the cases that is reported, or fit (default: the filter fits it "
                    "where it can; else 1)",
                    .word = "fit", .word_value = NAN),
        OPTION_CHOICE("emit", &task.emit, emits, "Table to write"),
        OPTION_CHOICE("method", &choice, methods,
                      "The likelihood of a Kalman filter, or least squares by either optimiser"),
        OPTION_REAL("rate", &method->descent.rate, 1e-15, 1e15,
                    "Of the descent, on the loss over the counts' own spread (default: adaptive)"),
        OPTION_COUNT("iterations", &method->descent.iterations, 0, 1e7, "Steps of the descent"),
        OPTION_REAL("start-beta", &method->start_beta, 1e-15, 1e15,
                    "Where the descent begins (default: a guess)"),
        OPTION_REAL("start-gamma", &method->start_gamma, 1e-15, 1e15, "The same for gamma"),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    if (choice != DESCENT && (cli_given("rate") || cli_given("iterations") ||
                              cli_given("start-beta") || cli_given("start-gamma")))
        cli_misuse("--rate, --iterations, --start-beta and --start-gamma need --method descent");

    method->optimizer = choice == DESCENT ? OPTIMIZER_DESCENT : OPTIMIZER_LEAST_SQUARES;
    method->traces = task.emit >= EMIT_TRACE;
    method->bands = task.emit == EMIT_CURVE;
    method->filters = choice == FILTER && !method->traces;
    request.averages_population = choice == FILTER;
    task.counts = count_table_read(path, &request);
    memcpy(task.data.weights, task.counts.weights, sizeof task.data.weights);
    task.data.assumes_reporting = choice == FILTER && !cli_given("reporting");
    if (!cli_given("reporting"))
        task.data.reporting = choice == FILTER ? sir_default_reporting(&task.data) : 1;
    task.data.from = task.counts.from;
    task.data.start_time = task.counts.start_time;
    put_fit_header(output_standard(), &task.counts, task.emit);
    jobs_run_shard(shard, task.counts.groups.count, fit_group, &task);
    write_notes(&task);
    return output_finish();
}
