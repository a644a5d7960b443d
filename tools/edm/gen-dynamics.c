#include "edm/observe.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose =
        "Write series from a chaotic model.\n\n"
        "'lorenz' has x, y and z, and 'mackey-glass' x. In 'logistic' the map x drives the map y. "
        "'repressilator' is three rings of genes, a -> b -> c -> a, in which a_D also drives b_R1 "
        "and c_D drives b_R2. In 'huisman' five species N compete for three resources R. The first "
        "run of those two starts from a fixed state, whatever the seed. Where five defaults are "
        "shown, they are in that order.",
    .output = "time, the variables, and spurious_1, spurious_2, ...; run comes first with --runs, "
              "and replicate with --fragments.",
    .example = "gen-dynamics --model lorenz --rows 5000 | esn-train | esn-predict --horizon 250",
    .source =
        "Lorenz (1963); Mackey and Glass (1977); Sugihara et al. (2012); Huisman and Weissing "
        "(2001). The rings follow Deyle, Pao and Sugihara (2025), with our own parameters.",
};

static const double MOST_CELLS = 5e8, MOST_STEPS = 1e12;

/* Runs of up to so many cells go together, to fill the vector lanes. */
enum { MOST_CELLS_TOGETHER = 1 << 20 };

struct task {
    struct observation observation;
    size_t fragments;
    bool shows_runs;
    size_t first, end, together; /* this shard's runs, and how many make a job */
};

struct run {
    const struct task *task;
    size_t number;
    const double *table;
};

static void put_rows(const void *context, size_t first, size_t end, struct output *output) {
    const struct run *run = context;
    const struct task *task = run->task;
    const size_t width = observation_width(&task->observation);
    for (size_t row = first; row < end; row++) {
        if (task->shows_runs)
            put_count(output, run->number);
        if (task->fragments != UNSET)
            put_count(output, row / task->fragments + 1);
        put_reals(output, run->table + row * width, width);
        end_row(output);
    }
}

static void write_runs(void *context, size_t job, struct output *output) {
    const struct task *task = context;
    const size_t rows = task->observation.rows;
    const size_t cells = rows * observation_width(&task->observation);
    const size_t first = task->first + job * task->together;
    const size_t count = task->end - first < task->together ? task->end - first : task->together;
    double *tables = cli_allocate(count * cells, sizeof *tables);
    cli_check(observe(&task->observation, first, count, tables));
    for (size_t i = 0; i < count; i++)
        jobs_put_rows(output, rows, put_rows,
                      &(struct run){task, first + i + 1, tables + i * cells});
    free(tables);
}

static void check_sizes(const struct observation *observation, const char *name) {
    const struct dynamics_model *model = observation->model;
    const double step = observation_step(observation);
    if (model->step_is_set && step != model->step)
        cli_misuse("--every: %s takes multiples of %g", name, model->step);
    const double rows = (double)observation->rows;
    if (rows * (double)observation_width(observation) > MOST_CELLS)
        cli_misuse("--rows: rows times columns is above the limit of %g", MOST_CELLS);
    if ((observation->burn_in + rows * observation->every) / step > MOST_STEPS)
        cli_misuse("--every and --burn-in: the run is above the limit of %g steps", MOST_STEPS);
}

int main(int argc, char **argv) {
    static const char *const models[] = {"lorenz",        "mackey-glass", "logistic",
                                         "repressilator", "huisman",      NULL};
    struct task task = {
        .observation = {.rows = 1000, .every = NAN, .burn_in = NAN, .coupling = 0.1},
        .fragments = UNSET};
    struct observation *observation = &task.observation;
    enum dynamics_name name = DYNAMICS_LORENZ;
    bool snapshots = false;
    size_t runs = 1;
    size_t seed = 1;
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_CHOICE("model", &name, models, "System"),
        OPTION_COUNT("rows", &observation->rows, 1, 1e8, "Rows of each run"),
        OPTION_REAL("every", &observation->every, 1e-6, 1e6,
                    "Time between rows (default 0.02; 1; 1; 10; 10)"),
        OPTION_REAL("burn-in", &observation->burn_in, 0, 1e9,
                    "Time before the first row (default 50; 1000; 300; 1000; 1000)"),
        OPTION_REAL("noise", &observation->noise, 0, 1e6,
                    "Gaussian observation noise, as a share of each column's standard deviation"),
        OPTION_COUNT("spurious", &observation->spurious, 0, 1e5,
                     "More columns: the variables of independent runs, in turn"),
        OPTION_FLAG("snapshots", &snapshots, "Sample at random times, and shuffle the rows"),
        OPTION_COUNT("fragments", &task.fragments, 1, 1e8,
                     "Write many short series of this many rows, from random times"),
        OPTION_REAL("coupling", &observation->coupling, 0, 0.4, "Effect of x on y, in logistic"),
        OPTION_REAL("feedback", &observation->feedback, 0, 0.15, "Effect of y on x, in logistic"),
        OPTION_RUNS(&runs),
        OPTION_SEED(&seed),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    cli_parse(argc, argv, &about, options);
    cli_exclude("snapshots", "fragments");
    if (name != DYNAMICS_LOGISTIC && (cli_given("coupling") || cli_given("feedback")))
        cli_misuse("--coupling and --feedback belong to --model logistic");
    const struct dynamics_model *model = observation->model = dynamics_model(name);
    observation->every = cli_given("every") ? observation->every : model->every;
    observation->burn_in = cli_given("burn-in") ? observation->burn_in : model->burn_in;
    observation->fragment = task.fragments == UNSET ? snapshots : task.fragments;
    observation->seed = seed;
    task.shows_runs = cli_given("runs");
    check_sizes(observation, models[name]);

    struct output *output = output_standard();
    if (task.shows_runs)
        put_text(output, "run");
    put_names(output, task.fragments == UNSET ? "time" : "replicate,time");
    put_names(output, model->variables);
    put_numbered_names(output, "spurious_", observation->spurious);
    end_row(output);
    task.first = shard_first(shard, runs);
    task.end = shard_end(shard, runs);
    task.together = observation->rows * observation_width(observation) > MOST_CELLS_TOGETHER
                        ? 1
                        : DYNAMICS_LANES;
    jobs_run((task.end - task.first + task.together - 1) / task.together, write_runs, &task);
    return output_finish();
}
