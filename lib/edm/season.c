#include "edm/season.h"

#include <math.h>
#include <string.h>

enum { LAGS = 2, FEWEST_FREE_ROWS = 8 };

static const double MULTIPLES[] = {1.0 / 3, 0.5, 2.0 / 3, 1.5, 2, 3, 4, 5, 6};
enum { MULTIPLE_COUNT = sizeof MULTIPLES / sizeof *MULTIPLES };

/* What a series' own past and the known waves leave of it. */
struct remainder {
    struct basis basis;
    double *values, squares, rows;
};

/* The two series with the most evidence for a wave. */
struct leaders {
    double evidence[2];
    size_t series[2];
};

struct season season_of_period(double period, size_t most) {
    struct season season = {0};
    for (size_t k = 1; 2 * (double)k <= period && k <= most; k++)
        season.frequencies[season.count++] = (double)k / period;
    return season;
}

double *season_waves(const struct season *season, const struct panel *panel, struct arena *arena) {
    const size_t rows = panel->layout.rows;
    double *waves = ARENA_TAKE(arena, 2 * season->count * rows, double);
    for (size_t k = 0; k < season->count && waves; k++)
        for (size_t row = 0; row < rows; row++) {
            const double angle = 2 * M_PI * fmod(season->frequencies[k] * panel->steps[row], 1);
            waves[2 * k * rows + row] = cos(angle);
            /* Every second row has no sine, and rounding must not pass for one. */
            waves[(2 * k + 1) * rows + row] = season->frequencies[k] == 0.5 ? 0 : sin(angle);
        }
    return waves;
}

enum status season_fit(const double *waves, size_t columns, const double *values, size_t rows,
                       double *fit) {
    struct arena arena = {0};
    struct basis basis = basis_create(rows, 1 + columns, &arena);
    double *known = ARENA_TAKE(&arena, rows, double);
    if (arena.status != STATUS_OK)
        return arena_close(&arena);
    for (size_t row = 0; row < rows; row++) {
        known[row] = !isnan(values[row]);
        fit[row] = isnan(values[row]) ? 0 : values[row];
    }
    for (size_t k = 0; k <= columns; k++)
        basis_add(&basis, known, k ? waves + (k - 1) * rows : NULL);
    basis_remove(&basis, fit);
    for (size_t row = 0; row < rows; row++)
        fit[row] = values[row] - fit[row];
    return arena_close(&arena);
}

static struct remainder remainder_of(const struct panel *panel, size_t series, const double *waves,
                                     size_t columns, struct arena *arena) {
    const size_t rows = panel->layout.rows;
    struct remainder left = {.basis = basis_create(rows, LAGS + 2 + columns, arena),
                             .values = ARENA_TAKE(arena, rows, double)};
    if (arena->status != STATUS_OK)
        return left;
    left.rows = (double)panel_targets(panel, series, LAGS, left.values);
    panel_own_past(panel, series, LAGS, left.values, &left.basis);
    for (size_t k = 0; k < columns; k++)
        basis_add(&left.basis, left.values, waves + k * rows);
    for (size_t row = 0; row < rows; row++)
        left.values[row] *= panel_lagged(panel, series, 0)[row];
    basis_remove(&left.basis, left.values);
    left.squares = basis_dot(&left.basis, left.values, left.values) + BASIS_LEAST_SHARE * left.rows;
    return left;
}

/* From the power of the remainder at a frequency, and the summed power of the basis there. */
static double evidence_of(const struct remainder *left, double power, double explained) {
    const double freedom = left->rows - (double)left->basis.count - 2;
    const double share =
        2 * power / (left->squares * fmax(left->rows - explained, 1e-3 * left->rows));
    return freedom < FEWEST_FREE_ROWS ? 0 : -freedom * log(1 - fmin(0.999, share));
}

static double wave_evidence(const struct remainder *left, const double *wave) {
    const struct basis *basis = &left->basis;
    double power = 0, explained = 0;
    for (const double *part = wave; part < wave + 2 * basis->rows; part += basis->rows) {
        power += pow(basis_dot(basis, left->values, part), 2);
        for (size_t k = 0; k < basis->count; k++)
            explained += pow(basis_dot(basis, basis_column(basis, k), part), 2);
    }
    return evidence_of(left, power, explained);
}

/* The lower series wins a tie, so the order in which threads come does not matter. */
static void enter(struct leaders *leaders, double evidence, size_t series) {
    for (size_t place = 2; place-- > 0;) {
        if (evidence < leaders->evidence[place] ||
            (evidence == leaders->evidence[place] && series > leaders->series[place]))
            return;
        leaders->evidence[1] = leaders->evidence[place];
        leaders->series[1] = leaders->series[place];
        leaders->evidence[place] = evidence;
        leaders->series[place] = series;
    }
}

static enum status scan_series(const struct panel *panel, size_t series, size_t size,
                               struct leaders *leaders) {
    struct arena arena = {0};
    const struct remainder left = remainder_of(panel, series, NULL, 0, &arena);
    double *work = ARENA_TAKE(&arena, size, double);
    double *power = ARENA_TAKE(&arena, size / 2 + 1, double);
    double *explained = ARENA_TAKE(&arena, size / 2 + 1, double);
    if (arena.status != STATUS_OK)
        return arena_close(&arena);
    spectrum_add(left.values, panel->steps, left.basis.rows, size, work, power);
    for (size_t k = 0; k < left.basis.count; k++)
        spectrum_add(basis_column(&left.basis, k), panel->steps, left.basis.rows, size, work,
                     explained);
    for (size_t i = 0; i < size / 2; i++)
        power[i] = evidence_of(&left, power[i], explained[i]);
#pragma omp critical(season)
    for (size_t i = 0; i < size / 2; i++)
        enter(&leaders[i], power[i], series);
    return arena_close(&arena);
}

/* A cycle must fit in twice, and be told from its own alias. */
static bool is_resolved(const struct panel *panel, double frequency) {
    return frequency >= 2 / (double)panel->span && frequency <= 0.5 - 0.5 / (double)panel->span;
}

static double refine(const struct panel *panel, const struct leaders *leaders, double frequency,
                     double width, struct arena *arena) {
    const struct remainder one = remainder_of(panel, leaders->series[0], NULL, 0, arena);
    const struct remainder other = remainder_of(panel, leaders->series[1], NULL, 0, arena);
    for (size_t round = 0; round < SEASON_REFININGS; round++, width /= 4) {
        const double *wave = season_waves(
            &(struct season){3, {frequency - width, frequency, frequency + width}}, panel, arena);
        double sums[3] = {0};
        for (size_t i = 0; i < 3 && arena->status == STATUS_OK; i++, wave += 2 * panel->layout.rows)
            sums[i] = wave_evidence(&one, wave) + wave_evidence(&other, wave);
        const double bend = 2 * sums[1] - sums[0] - sums[2];
        if (bend > 0)
            frequency += width * fmax(-1, fmin(1, (sums[2] - sums[0]) / (2 * bend)));
    }
    return frequency;
}

/* Adds the one of the `multiples` that has most evidence, if that passes the bar. */
static enum status add_multiple(const struct panel *panel, const struct season *multiples,
                                double bar, struct season *season) {
    struct arena arena = {0};
    const double *known = season_waves(season, panel, &arena);
    const double *waves = season_waves(multiples, panel, &arena);
    struct leaders leaders[MULTIPLE_COUNT] = {0};
    for (size_t series = 0; series < panel->count && arena.status == STATUS_OK; series++) {
        struct arena own = {0};
        const struct remainder left = remainder_of(panel, series, known, 2 * season->count, &own);
        for (size_t i = 0; i < multiples->count && own.status == STATUS_OK; i++)
            enter(&leaders[i], wave_evidence(&left, waves + 2 * i * panel->layout.rows), series);
        arena_note(&arena, arena_close(&own));
    }
    size_t best = 0;
    for (size_t i = 0; i < multiples->count; i++)
        best = leaders[i].evidence[1] > leaders[best].evidence[1] ? i : best;
    if (leaders[best].evidence[1] > bar)
        season->frequencies[season->count++] = multiples->frequencies[best];
    return arena_close(&arena);
}

enum status season_find(const struct panel *panel, struct season *season) {
    const size_t size = spectrum_size(SEASON_PADDING * panel->span);
    const double bar = log(SEASON_ODDS * (double)panel->count * ((double)panel->count - 1));
    struct arena arena = {0};
    struct leaders *leaders = ARENA_TAKE(&arena, size / 2, struct leaders);
    *season = (struct season){0};
    if (!leaders || panel->count < 2)
        return arena_close(&arena);
    bool failed = false;
#pragma omp parallel for schedule(dynamic) reduction(| : failed)
    for (size_t series = 0; series < panel->count; series++)
        failed |= scan_series(panel, series, size, leaders) != STATUS_OK;
    arena_note(&arena, failed ? STATUS_NO_MEMORY : STATUS_OK);
    size_t best = 0;
    double most = 0;
    for (size_t i = 1; i < size / 2; i++) {
        const double *evidence = leaders[i].evidence;
        if (is_resolved(panel, (double)i / (double)size) &&
            evidence[1] > bar + log((double)panel->span) && evidence[0] + evidence[1] > most) {
            most = evidence[0] + evidence[1];
            best = i;
        }
    }
    if (best == 0)
        return arena_close(&arena);
    const double frequency =
        refine(panel, &leaders[best], (double)best / (double)size, 1 / (double)size, &arena);
    *season = (struct season){1, {frequency}};
    struct season multiples = {0};
    for (size_t i = 0; i < MULTIPLE_COUNT; i++) {
        const double aliased = fabs(remainder(MULTIPLES[i] * frequency, 1));
        if (aliased >= 2 / (double)panel->span)
            multiples.frequencies[multiples.count++] = is_resolved(panel, aliased) ? aliased : 0.5;
    }
    for (size_t round = 1; round == season->count && round <= MULTIPLE_COUNT; round++)
        arena_note(&arena, add_multiple(panel, &multiples, bar, season));
    return arena_close(&arena);
}
