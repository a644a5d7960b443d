#include "epidemic/sir_ode.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose =
        "Solve the SIR equations.\n\n"
        "S' = -beta S I / N and I' = beta S I / N - gamma I. The adaptive method is right to "
        "about twelve digits. With lists of rates, each combination is a run.",
    .output = "run time S I R, from time 0 to --until. Lists of rates add beta and gamma.",
    .example = "sir-solve --beta 0.5 --gamma 0.2 --population 1000 --initial 1 --until 60",
    .source = "Kermack and McKendrick (1927); Sanders and Edelman, MIT 6.S083, problem set 5.",
};

enum method { ADAPTIVE, EULER };

struct plan {
    struct sweep betas, gammas;
    double population, initial, immune, until, every, step;
    enum method method;
};

static bool is_sweep(const struct plan *plan) {
    return plan->betas.count * plan->gammas.count > 1;
}

/* Writing takes ten times as long as solving, so rows are solved in batches that threads share. */
enum { BATCH = 1 << 17 };

struct batch {
    size_t run, width;
    double (*rows)[6];
};

static void put_rows(const void *context, size_t first, size_t end, struct output *output) {
    const struct batch *batch = context;
    for (size_t row = first; row < end; row++) {
        put_count(output, batch->run);
        put_reals(output, batch->rows[row], batch->width);
        end_row(output);
    }
}

static void solve(void *context, size_t run, struct output *output) {
    const struct plan *plan = context;
    const struct sir_model model = {plan->betas.values[run / plan->gammas.count],
                                    plan->gammas.values[run % plan->gammas.count],
                                    plan->population};
    const struct sir_state start = {plan->population - plan->initial - plan->immune, plan->initial,
                                    plan->immune, 0};
    struct sir_euler euler = {model, plan->step, start, 0};
    struct sir_solver solver;
    sir_start(&solver, model, start);
    const size_t last = (size_t)ceil(plan->until / plan->every * (1 - 1e-12));
    const struct batch batch = {
        run + 1, is_sweep(plan) ? 6 : 4,
        cli_resize(NULL, last < BATCH ? last + 1 : BATCH, sizeof *batch.rows)};
    for (size_t row = 0; row <= last; row++) {
        const double time = row == last ? plan->until : (double)row * plan->every;
        const struct sir_state now =
            plan->method == EULER ? sir_euler_advance(&euler, time) : sir_advance(&solver, time);
        const double cells[] = {time,          now.susceptible, now.infected,
                                now.recovered, model.beta,      model.gamma};
        memcpy(batch.rows[row % BATCH], cells, sizeof cells);
        if (row == last || (row + 1) % BATCH == 0)
            jobs_put_rows(output, row % BATCH + 1, put_rows, &batch);
    }
    free(batch.rows);
}

static void check_euler_step(const struct plan *plan) {
    double fastest = 0;
    for (size_t i = 0; i < plan->betas.count; i++)
        fastest = fmax(fastest, plan->betas.values[i]);
    for (size_t i = 0; i < plan->gammas.count; i++)
        fastest = fmax(fastest, plan->gammas.values[i]);
    if (plan->step * fastest > 1)
        cli_misuse("--step: above the limit of %g, counts could turn negative", 1 / fastest);
    if (plan->until / plan->step > 1e10)
        cli_misuse("--step: more steps than the limit of 1e10");
}

int main(int argc, char **argv) {
    static const char *const methods[] = {"adaptive", "euler", NULL};
    struct plan plan = {.betas.text = "0.1",
                        .gammas.text = "0.05",
                        .population = 1,
                        .initial = NAN,
                        .until = 300,
                        .every = 1,
                        .step = 0.1};
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_SWEEP("beta", &plan.betas, 0, 1e12, "Rate of infection"),
        OPTION_SWEEP("gamma", &plan.gammas, 0, 1e12, "Rate of recovery"),
        OPTION_REAL("population", &plan.population, 1e-12, 1e15, "N"),
        OPTION_REAL("initial", &plan.initial, 0, 1e15, "Infected at time 0 (default 1% of N)"),
        OPTION_REAL("immune", &plan.immune, 0, 1e15, "Recovered at time 0"),
        OPTION_REAL("until", &plan.until, 0, 1e15, "Time of the last row"),
        OPTION_REAL("every", &plan.every, 1e-15, 1e15, "Time between rows"),
        OPTION_CHOICE("method", &plan.method, methods, "Solver"),
        OPTION_REAL("step", &plan.step, 1e-15, 1e15, "Step of Euler's method"),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    cli_parse(argc, argv, &about, options);
    if (isnan(plan.initial))
        plan.initial = 0.01 * plan.population;
    if (plan.initial + plan.immune > plan.population)
        cli_misuse("--initial and --immune come to more than the --population of %g",
                   plan.population);
    if (plan.until / plan.every > 1e9)
        cli_misuse("--every: more rows than the limit of 1e9");
    if (plan.method == EULER)
        check_euler_step(&plan);
    else if (cli_given("step"))
        cli_misuse("--step needs --method euler; --every sets the time between rows");

    put_header(is_sweep(&plan) ? "run,time,S,I,R,beta,gamma" : "run,time,S,I,R");
    jobs_run_shard(shard, plan.betas.count * plan.gammas.count, solve, &plan);
    return output_finish();
}
