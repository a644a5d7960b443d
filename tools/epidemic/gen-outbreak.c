#include "epidemic/mixed.h"
#include "table/jobs.h"

static const struct about about = {
    .purpose = "Simulate an outbreak in a well-mixed crowd, and its reported counts.\n\n"
               "Each infection and recovery happens at a random time, at the rates of the SIR "
               "equations. This is the model that sir-fit assumes, so it shows what a fit can tell "
               "from counts like yours. Noise is drawn anew for each count.",
    .output = "run time S I R new, until nobody is infected. The new cases are those since the row "
              "before. S includes the cases that are not reported.",
    .example = "gen-outbreak --r0 2 --gamma 0.25 --population 5000 --noise poisson | sir-fit",
    .source = "Gillespie (1977).",
};

struct plan {
    double r0, gamma, every, until, reporting, dispersion;
    size_t population, initial, seed;
    enum count_noise noise;
};

static void simulate(void *context, size_t index, struct output *output) {
    const struct plan *plan = context;
    const double people = (double)plan->population;
    const struct sir_model model = {plan->r0 * plan->gamma, plan->gamma, people};
    struct random events = random_stream(plan->seed, "gen-outbreak", "", index + 1);
    struct random reports = random_stream(plan->seed, "gen-outbreak reports", "", index + 1);
    struct sir_state state = {people - (double)plan->initial, (double)plan->initial, 0, 0};
    for (size_t row = 0; (double)row * plan->every <= plan->until * (1 + 1e-12); row++) {
        const double unseen = (1 - plan->reporting) * (people - state.susceptible);
        const double counts[] = {state.susceptible + round(unseen), state.infected, state.recovered,
                                 state.cases};
        put_count(output, index + 1);
        put_real(output, (double)row * plan->every);
        for (size_t k = 0; k < 4; k++)
            put_real(output, mixed_report(counts[k], k == 0 ? 1 : plan->reporting, plan->noise,
                                          plan->dispersion, &reports));
        end_row(output);
        if (state.infected == 0 && isinf(plan->until))
            break;
        state.cases = 0;
        mixed_advance(model, plan->every, &events, &state);
    }
}

int main(int argc, char **argv) {
    static const char *const noises[] = {"none", "poisson", "negative-binomial", NULL};
    struct plan plan = {2, 0.25, 1, NAN, 1, 10, 10000, 5, 1, NOISE_NONE};
    size_t runs = 1;
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_REAL("r0", &plan.r0, 0, 1e6, "Beta over gamma"),
        OPTION_REAL("gamma", &plan.gamma, 1e-12, 1e12, "Rate of recovery"),
        OPTION_COUNT("population", &plan.population, 1, 1e8, "People"),
        OPTION_COUNT("initial", &plan.initial, 1, 1e8, "Infected at time 0"),
        OPTION_REAL("every", &plan.every, 1e-15, 1e15, "Time between rows"),
        OPTION_REAL("until", &plan.until, 0, 1e15,
                    "Time of the last row (default: when nobody is infected)"),
        OPTION_REAL("reporting", &plan.reporting, 0, 1, "Share of the cases that is reported"),
        OPTION_CHOICE("noise", &plan.noise, noises, "Of the counts"),
        OPTION_REAL("dispersion", &plan.dispersion, 0.5, 1e9,
                    "The negative binomial's variance is mean + mean^2 / this"),
        OPTION_RUNS(&runs),
        OPTION_SEED(&plan.seed),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    cli_parse(argc, argv, &about, options);
    if (plan.initial > plan.population)
        cli_misuse("--initial: %zu is more than the --population", plan.initial);
    if (cli_given("dispersion") && plan.noise != NOISE_NEGATIVE_BINOMIAL)
        cli_misuse("--dispersion needs --noise negative-binomial");
    if (fmax(plan.until, isnan(plan.until) ? 1 / plan.gamma : 0) / plan.every > 1e7)
        cli_misuse("--every: more rows than the limit of 1e7");
    plan.until = isnan(plan.until) ? INFINITY : plan.until;

    put_header("run,time,S,I,R,new");
    jobs_run_shard(shard, runs, simulate, &plan);
    return output_finish();
}
