#include "epidemic/lattice.h"
#include "table/jobs.h"

static const struct about about = {
    .purpose =
        "Simulate an outbreak among agents that walk on a grid.\n\n"
        "A step picks an agent and a direction. The agent moves if that cell is free. If it "
        "is taken, an infected agent may infect a susceptible occupant. Then the agent, if "
        "infected, may recover. A sweep is as many steps as agents, and is the unit of time.",
    .output = "run time S I R, after each sweep. --summary gives run final_size peak peak_time "
              "duration; the duration is NA if agents are still infected at the end.",
    .example = "sir-lattice --side 50 --agents 1000 --runs 3 --summary",
    .source = "Sanders and Edelman, MIT 6.S083, problem set 4.",
};

struct plan {
    struct lattice_rules rules;
    size_t sweeps, seed;
    bool summary;
};

static void simulate(void *context, size_t index, struct output *output) {
    const struct plan *plan = context;
    const size_t agents = plan->rules.agents;
    struct random random = random_stream(plan->seed, "sir-lattice", "", index + 1);
    struct lattice lattice;
    cli_check(lattice_create(&plan->rules, &random, &lattice));
    const bool fills = plan->sweeps != UNSET && !plan->summary;
    size_t time = 0;
    for (;; time++) {
        if (!plan->summary) {
            put_count(output, index + 1);
            put_count(output, time);
            put_count(output, lattice.susceptible);
            put_count(output, lattice.infected);
            put_count(output, agents - lattice.susceptible - lattice.infected);
            end_row(output);
        }
        if (time == plan->sweeps || (lattice.infected == 0 && !fills))
            break;
        if (lattice.infected > 0)
            lattice_sweep(&lattice, &random);
    }
    if (plan->summary) {
        put_count(output, index + 1);
        put_count(output, agents - lattice.susceptible);
        put_count(output, lattice.peak);
        put_count(output, lattice.peak_time);
        put_real(output, lattice.infected == 0 ? (double)time : NAN);
        end_row(output);
    }
    lattice_free(&lattice);
}

int main(int argc, char **argv) {
    struct plan plan = {.rules = {50, 1000, 1, 0.5, 0.01}, .sweeps = UNSET, .seed = 1};
    struct lattice_rules *rules = &plan.rules;
    size_t runs = 1;
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_COUNT("side", &rules->side, 1, LATTICE_LONGEST_SIDE, "Cells along a wall"),
        OPTION_COUNT("agents", &rules->agents, 1, 1e9, "Agents"),
        OPTION_COUNT("initial", &rules->initial, 1, 1e9, "Agents infected at time 0"),
        OPTION_REAL("infection", &rules->infection, 0, 1, "Probability of infection on contact"),
        OPTION_REAL("recovery", &rules->recovery, 0, 1, "Probability of recovery in a step"),
        OPTION_COUNT("sweeps", &plan.sweeps, 0, 1e9,
                     "Sweeps of every run (default: until nobody is infected)"),
        OPTION_RUNS(&runs),
        OPTION_SUMMARY(&plan.summary, "A row per run"),
        OPTION_SEED(&plan.seed),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    cli_parse(argc, argv, &about, options);
    if (rules->agents > rules->side * rules->side)
        cli_misuse("--agents: %zu is above the limit of %zu, one to a cell", rules->agents,
                   rules->side * rules->side);
    if (rules->initial > rules->agents)
        cli_misuse("--initial: %zu is more than the %zu agents", rules->initial, rules->agents);
    if (rules->recovery < 1e-9 && plan.sweeps == UNSET)
        cli_misuse("--recovery: without it an outbreak never ends; give --sweeps");

    put_header(plan.summary ? "run,final_size,peak,peak_time,duration" : "run,time,S,I,R");
    jobs_run_shard(shard, runs, simulate, &plan);
    return output_finish();
}
