#include "forecast/ranking.h"
#include "forecast/score.h"
#include "num/calendar.h"
#include "quantile_rows.h"

#include <stdlib.h>

static const struct about about = {
    .purpose =
        "Rank models by their quantiles, as the CDC ranks the teams of its hubs.\n\n"
        "A task is a region, an origin and a date whose truth is known. For each pair of models, "
        "take the ratio of their mean weighted interval scores on the tasks that both forecast. A "
        "model's skill is the geometric mean of its ratios, and relative_wis is that over the "
        "baseline's, so lower is better. log_relative_wis does the same on ln(value + 1), which "
        "lets small regions count as much as large ones.",
    .input = "quantiles with the key model: model, region, origin, date, days, quantile and the "
             "truth's column of values.",
    .output = "model, tasks, relative_wis, log_relative_wis, coverage_50 and coverage_95, the best "
              "first. With --per, its column comes before them.",
    .example = "gen-cases | covid-clean > cases.tsv\n"
               "covid-forecast --weekly --quantiles --origins 2020-05-02::7 cases.tsv |\n"
               "sed '1s/^/model\\t/; 2,$s/^/ours\\t/' | forecast-rank --truth cases.tsv",
    .source = "Cramer et al. (2022), PNAS 119, e2113561119.",
};

enum slicing { PER_ALL, PER_SEASON, PER_HORIZON, PER_REGION };
enum { PLAIN_SCORE, LOG_SCORE, INSIDE_50, INSIDE_95, MEASURES };

struct hub_task {
    double series, origin, time;
};

/* One model's forecast of one task. */
struct entry {
    uint32_t model, task;
    double measures[MEASURES]; /* NaN if it cannot be scored */
};

struct contest {
    enum slicing per;
    double least;
    struct series_table truth;
    struct forecast_table forecasts;
    const struct labels *models;
    uint32_t baseline; /* or NO_LABEL */
    size_t entry_count;
    struct entry *entries;
    double *slices; /* per entry, the number of its season, horizon or region */
    size_t task_count;
};

static void score_forecast(const struct forecast_table *table, const struct forecast *forecast,
                           const struct series *truth, struct entry *entries) {
    struct quantile_set set = {0};
    for (size_t ahead = 0; ahead < forecast->length; ahead++) {
        double *measures = entries[ahead].measures;
        double observed;
        measures[PLAIN_SCORE] = NAN;
        if (!truth || !forecast_truth(table, forecast->rows[ahead], truth, &observed) ||
            isnan(observed))
            continue;
        quantile_set_fill(&set, table, forecast, ahead);
        struct score_sums sums = {0};
        score_add_quantiles(&sums, observed, set.levels, set.values, set.count);
        set.values[set.count] = observed;
        score_take_logs(set.values, set.count + 1);
        measures[PLAIN_SCORE] = isinf(sums.interval_score) ? NAN : sums.interval_score;
        measures[LOG_SCORE] =
            score_interval(set.values[set.count], set.levels, set.values, set.count);
        measures[INSIDE_50] = sums.inside_50;
        measures[INSIDE_95] = sums.inside_95;
    }
    free(set.levels);
}

/* A new array: whether each group's region is among the comma-separated `regions`. */
static bool *find_excepted(const struct groups *groups, const char *regions) {
    bool *excepted = cli_allocate(groups->count, sizeof *excepted);
    const struct column *key = groups->keys[groups->key_count - 1];
    for (size_t group = 0; group < groups->count && groups->key_count > 1; group++)
        excepted[group] =
            list_has(regions, labels_text(key->labels, key->ids[*groups_rows(groups, group)]));
    return excepted;
}

static double slice_of(const struct contest *contest, struct hub_task task, double days) {
    switch (contest->per) {
    case PER_SEASON:
        return calendar_season((int32_t)task.origin);
    case PER_HORIZON:
        return round((task.time - task.origin) / days);
    case PER_REGION:
        return task.series;
    default:
        return 0;
    }
}

/* Scores every row ahead, and keeps those that have a score. */
static void score_entries(struct contest *contest, const char *except) {
    const struct forecast_table *table = &contest->forecasts;
    size_t *starts = cli_allocate(table->count + 1, sizeof *starts);
    for (size_t i = 0; i < table->count; i++)
        starts[i + 1] = starts[i] + table->items[i].length;
    struct entry *entries = contest->entries = cli_allocate(starts[table->count], sizeof *entries);
#pragma omp parallel for schedule(static) if (table_is_long(table->table))
    for (size_t i = 0; i < table->count; i++) {
        const uint32_t series = table->series_of[table->items[i].group];
        score_forecast(table, &table->items[i],
                       series == NO_LABEL ? NULL : &contest->truth.items[series],
                       entries + starts[i]);
    }
    bool *excepted = find_excepted(&table->groups, except);
    struct labels tasks = {0};
    size_t unscored = 0;
    bool levels_differ = false;
    contest->slices = cli_allocate(starts[table->count], sizeof *contest->slices);
    for (size_t i = 0; i < table->count; i++) {
        const struct forecast *forecast = &table->items[i];
        levels_differ |= forecast->levels != table->items->levels;
        for (size_t ahead = 0; ahead < forecast->length && !excepted[forecast->group]; ahead++) {
            struct entry entry = entries[starts[i] + ahead];
            if (isnan(entry.measures[PLAIN_SCORE])) {
                unscored++;
                continue;
            }
            const uint32_t row = forecast->rows[ahead];
            const uint32_t series = table->series_of[forecast->group];
            const struct hub_task task = {series, forecast->origin, table->time->numbers[row]};
            entry.model = table->groups.keys[0]->ids[row];
            entry.task = labels_add(&tasks, (const char *)&task, sizeof task);
            contest->slices[contest->entry_count] = slice_of(
                contest, task,
                table->days ? table->days->numbers[row] : contest->truth.items[series].step);
            entries[contest->entry_count++] = entry;
        }
    }
    contest->task_count = tasks.count;
    if (unscored > 0)
        cli_note("left out %zu forecasts that lack a quantile, or whose truth is not in %s",
                 unscored, contest->truth.table->path);
    if (levels_differ)
        cli_note("the forecasts have different numbers of levels, so their scores compare badly");
    labels_free(&tasks);
    free(excepted);
    free(starts);
}

/* What the entries of one slice say of a model. */
struct standing {
    size_t tasks, yardstick; /* that it shares with another model, and with the baseline */
    double inside_50, inside_95;
    uint32_t place; /* among the ranked, or NO_LABEL */
};

/* The same of a task. */
struct attendance {
    uint32_t models, place;
    bool has_baseline;
};

/* Fills in the standings, and numbers the tasks that count. Returns how many those are. */
static size_t take_attendance(const struct contest *contest, const uint32_t *picked, size_t count,
                              struct attendance *tasks, struct standing *standings) {
    size_t numbered = 0;
    for (size_t i = 0; i < count; i++) {
        const struct entry *entry = &contest->entries[picked[i]];
        tasks[entry->task].has_baseline |=
            entry->model == contest->baseline || contest->baseline == NO_LABEL;
        if (++tasks[entry->task].models == (contest->models->count > 1 ? 2 : 1))
            tasks[entry->task].place = (uint32_t)++numbered;
    }
    for (size_t i = 0; i < count; i++) {
        const struct entry *entry = &contest->entries[picked[i]];
        struct standing *standing = &standings[entry->model];
        if (tasks[entry->task].place == 0)
            continue;
        standing->tasks++;
        standing->yardstick += tasks[entry->task].has_baseline;
        standing->inside_50 += entry->measures[INSIDE_50];
        standing->inside_95 += entry->measures[INSIDE_95];
    }
    return numbered;
}

static void put_slice(const struct contest *contest, struct output *output, double slice) {
    if (contest->per == PER_SEASON)
        put_text(output, cli_format("%.0f-%02.0f", slice, fmod(slice + 1, 100)));
    else if (contest->per == PER_HORIZON)
        put_real(output, slice);
    else if (contest->per == PER_REGION)
        put_cells(output, groups_cells(&contest->truth.groups, (size_t)slice));
}

/* Ranks the entries of one slice, and returns how many models had too few tasks. A task belongs to
 * one slice, so `tasks` needs no clearing. */
static size_t put_ranking(const struct contest *contest, const uint32_t *picked, size_t count,
                          struct attendance *tasks) {
    const uint32_t models = contest->models->count;
    struct standing *standings = cli_allocate(models, sizeof *standings);
    const size_t width = take_attendance(contest, picked, count, tasks, standings);
    const size_t all = contest->baseline == NO_LABEL ? width : standings[contest->baseline].tasks;
    uint32_t *ranked = cli_allocate(models, sizeof *ranked);
    uint32_t height = 0;
    size_t too_few = 0;
    for (uint32_t model = 0; model < models; model++) {
        struct standing *standing = &standings[model];
        const bool enough = standing->yardstick > 0 &&
                            (double)standing->yardstick >= contest->least * (double)all - 1e-9;
        too_few += !enough && standing->tasks > 0;
        standing->place = enough ? height : NO_LABEL;
        if (enough)
            ranked[height++] = model;
    }
    double *scores = cli_allocate(height, width * sizeof *scores);
    double *skills = cli_allocate(3 * (size_t)height, sizeof *skills);
    for (size_t scale = PLAIN_SCORE; scale <= LOG_SCORE; scale++) {
        for (size_t i = 0; i < height * width; i++)
            scores[i] = NAN;
        for (size_t i = 0; i < count; i++) {
            const struct entry *entry = &contest->entries[picked[i]];
            const uint32_t row = standings[entry->model].place;
            if (row != NO_LABEL && tasks[entry->task].place > 0)
                scores[row * width + tasks[entry->task].place - 1] = entry->measures[scale];
        }
        ranking_skills(scores, height, width, skills + scale * height, skills + 2 * (size_t)height);
    }
    uint32_t *order = cli_allocate(height, sizeof *order);
    for (uint32_t row = 0; row < height; row++)
        order[row] = row;
    rows_sort(order, height, skills);
    struct output *output = output_standard();
    for (uint32_t i = 0; i < height; i++) {
        const struct standing *standing = &standings[ranked[order[i]]];
        put_slice(contest, output, contest->slices[*picked]);
        put_label(output, contest->models, ranked[order[i]]);
        put_count(output, standing->tasks);
        for (const double *own = skills; own < skills + 2 * (size_t)height; own += height)
            put_real(output, own[order[i]] / (contest->baseline == NO_LABEL
                                                  ? 1
                                                  : own[standings[contest->baseline].place]));
        put_real(output, standing->inside_50 / (double)standing->tasks);
        put_real(output, standing->inside_95 / (double)standing->tasks);
        end_row(output);
    }
    free(order);
    free(skills);
    free(scores);
    free(ranked);
    free(standings);
    return too_few;
}

static void put_rankings(const struct contest *contest, const char *slice_name) {
    if (contest->per == PER_REGION)
        put_key_names(output_standard(), &contest->truth.groups);
    else if (contest->per != PER_ALL)
        put_text(output_standard(), slice_name);
    put_header("model,tasks,relative_wis,log_relative_wis,coverage_50,coverage_95");
    const size_t count = contest->entry_count;
    uint32_t *order = cli_allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = (uint32_t)i;
    rows_sort(order, count, contest->slices);
    struct attendance *tasks = cli_allocate(contest->task_count, sizeof *tasks);
    size_t too_few = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && contest->slices[order[end]] == contest->slices[order[first]])
            end++;
        too_few += put_ranking(contest, order + first, end - first, tasks);
    }
    if (too_few > 0)
        cli_note("left out %zu model%s with under %g%% of the tasks%s; see --least", too_few,
                 plural(too_few), 100 * contest->least,
                 contest->per == PER_ALL ? "" : ", counted once in each ranking");
    free(tasks);
    free(order);
}

static void read_forecasts(struct contest *contest, const char *path, const char *baseline) {
    const struct series_table *truth = &contest->truth;
    struct table *table = table_open(path);
    if (table_find(table, "model") == NO_FIELD)
        table_fail_header(table, "no column 'model'; hub-import writes one");
    if (table_find(table, "quantile") == NO_FIELD)
        table_fail_header(table, "no column 'quantile'; forecast-score compares point forecasts");
    const char *by = truth->groups.key_count == 0 && table_find(table, "region") != NO_FIELD
                         ? "model,region"
                         : "model";
    for (size_t k = 0; k < truth->groups.key_count; k++)
        by = cli_format("%s,%s", by, truth->groups.keys[k]->name);
    contest->forecasts =
        forecast_table_read(table, forecast_value_name(table, truth->names[0]), by, truth, false);
    contest->models = contest->forecasts.groups.keys[0]->labels;
    contest->baseline = baseline ? labels_find(contest->models, baseline) : NO_LABEL;
    if (baseline && contest->baseline == NO_LABEL)
        cli_fail("%s: no model is called '%s'; the models are: %s", table->path, baseline,
                 list_join(labels_texts(contest->models), contest->models->count, ", "));
}

int main(int argc, char **argv) {
    static const char *const slicings[] = {"all", "season", "horizon", "region", NULL};
    struct contest contest = {.least = 0.75};
    struct series_columns columns = {0};
    const char *truth_path = NULL;
    const char *baseline = NULL;
    const char *except = NULL;
    const struct option_spec options[] = {
        OPTION_TEXT("truth", &truth_path, "FILE", "The series that was forecast (required)"),
        OPTION_TEXT("baseline", &baseline, "MODEL",
                    "The model whose skill is 1 (default: 1 is the typical model's)"),
        OPTION_REAL("least", &contest.least, 0, 1,
                    "The share of the tasks, or of the baseline's, that a ranked model needs"),
        OPTION_CHOICE("per", &contest.per, slicings,
                      "Rank within each of these; a season runs from July to June"),
        OPTION_TEXT("except", &except, "REGIONS", "Leave these out, such as the national total US"),
        COUNT_OPTIONS(&columns),
        OPTIONS_END};
    const char *path = cli_parse(argc, argv, &about, options);
    if (!truth_path)
        cli_misuse("--truth FILE is required");

    contest.truth = forecast_companion_read(truth_path, columns);
    if (contest.per == PER_SEASON && !contest.truth.clock.is_date)
        cli_fail("%s: --per season needs dates", truth_path);
    read_forecasts(&contest, path, baseline);
    score_entries(&contest, except);
    put_rankings(&contest, slicings[contest.per]);
    return output_finish();
}
