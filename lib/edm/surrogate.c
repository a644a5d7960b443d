#include "edm/surrogate.h"

#include "edm/twins.h"

#include <gsl/gsl_fft_halfcomplex.h>
#include <gsl/gsl_fft_real.h>
#include <gsl/gsl_sort.h>
#include <math.h>
#include <string.h>

/* The values of one replicate that are not missing. */
struct known {
    size_t count;
    uint32_t *rows;
    double *values;
};

static struct known find_known(const double *values, size_t rows, struct arena *arena) {
    struct known known = {0, ARENA_TAKE(arena, rows, uint32_t), ARENA_TAKE(arena, rows, double)};
    for (size_t row = 0; row < rows && arena->status == STATUS_OK; row++) {
        known.rows[known.count] = (uint32_t)row;
        known.values[known.count] = values[row];
        known.count += isnan(values[row]) ? 0 : 1;
    }
    return known;
}

static enum status draw_shuffled(const double *values, size_t rows, struct random *random,
                                 size_t count, double *surrogates, size_t stride) {
    struct arena arena = {0};
    const struct known known = find_known(values, rows, &arena);
    for (size_t drawn = 0; drawn < count; drawn++) {
        random_shuffle(random, known.rows, known.count);
        for (size_t i = 0; i < known.count; i++)
            surrogates[drawn * stride + known.rows[i]] = known.values[i];
    }
    return arena_close(&arena);
}

/* Shifts of less than a tenth are left out, because they would keep a true link. */
static void shift(const struct known *known, struct random *random, double *series) {
    const size_t least = (known->count + 9) / 10;
    size_t from = least + random_below(random, known->count - 2 * least + 1);
    for (size_t i = 0; i < known->count; i++) {
        series[known->rows[i]] = known->values[from];
        from = from + 1 < known->count ? from + 1 : 0;
    }
}

/* With twins, or by shifts. */
static enum status draw_spliced(const double *values, size_t rows, bool twinned,
                                struct random *random, size_t count, double *surrogates,
                                size_t stride) {
    struct arena arena = {0};
    const struct known known = find_known(values, rows, &arena);
    const struct twins twins = twinned && known.count >= TWINS_FEWEST_VALUES
                                   ? twins_find(known.values, known.count, &arena)
                                   : (struct twins){0};
    for (size_t drawn = 0; drawn < count && known.count > 1 && arena.status == STATUS_OK; drawn++)
        if (twins.count)
            twins_walk(&twins, random, known.rows, surrogates + drawn * stride);
        else
            shift(&known, random, surrogates + drawn * stride);
    return arena_close(&arena);
}

/* The longest length up to `most` whose factors GSL transforms quickly. */
static size_t smooth_length(size_t most) {
    for (size_t length = most;; length--) {
        size_t rest = length;
        for (size_t factor = 2; factor <= 7; factor++)
            while (rest % factor == 0)
                rest /= factor;
        if (rest == 1)
            return length;
    }
}

/* Writes the values from the first known row on, with gaps bridged by straight lines. */
static void bridge(const struct known *known, double *series) {
    series[0] = known->values[0];
    for (size_t i = 1; i < known->count; i++) {
        const size_t gap = known->rows[i] - known->rows[i - 1];
        for (size_t left = gap; left-- > 0;)
            *++series = known->values[i] +
                        (known->values[i - 1] - known->values[i]) * (double)left / (double)gap;
    }
}

/* Gives each frequency of GSL's half-complex spectrum a random phase. A point in the unit disc,
 * squared, has a uniform angle and needs no sine. */
static void turn_phases(const double *spectrum, size_t length, struct random *random,
                        double *turned) {
    turned[0] = spectrum[0];
    turned[length - 1] = random_bits(random) & 1 ? spectrum[length - 1] : -spectrum[length - 1];
    for (size_t i = 1; i + 1 < length;) {
        const double x = random_between(random, -1, 1);
        const double y = random_between(random, -1, 1);
        const double square = x * x + y * y;
        const double real = (x * x - y * y) / square;
        const double imaginary = 2 * x * y / square;
        turned[i] = spectrum[i] * real - spectrum[i + 1] * imaginary;
        turned[i + 1] = spectrum[i] * imaginary + spectrum[i + 1] * real;
        i += square < 1 && square > 0 ? 2 : 0;
    }
}

/* A few rows at the end may be left out of the spectrum, for the sake of a quick transform. */
static enum status draw_phases(const double *values, size_t rows, bool mirrored,
                               struct random *random, size_t count, double *surrogates,
                               size_t stride) {
    struct arena arena = {0};
    const struct known known = find_known(values, rows, &arena);
    if (known.count < 2)
        return arena_close(&arena);
    const size_t span = smooth_length(known.rows[known.count - 1] - known.rows[0] + 1);
    const size_t length = mirrored ? 2 * span : span;
    double *spectrum = ARENA_TAKE(&arena, 2 * rows, double);
    double *series = ARENA_TAKE(&arena, length, double);
    gsl_fft_real_wavetable *forward = gsl_fft_real_wavetable_alloc(length);
    gsl_fft_halfcomplex_wavetable *backward = gsl_fft_halfcomplex_wavetable_alloc(length);
    gsl_fft_real_workspace *work = gsl_fft_real_workspace_alloc(length);
    if (arena.status == STATUS_OK) {
        bridge(&known, spectrum);
        for (size_t i = 0; i < span && mirrored; i++)
            spectrum[length - 1 - i] = spectrum[i];
        gsl_fft_real_transform(spectrum, 1, length, forward, work);
    }
    for (size_t drawn = 0; drawn < count && arena.status == STATUS_OK; drawn++) {
        turn_phases(spectrum, length, random, series);
        gsl_fft_halfcomplex_inverse(series, 1, length, backward, work);
        for (size_t i = 0; i < known.count; i++) {
            const size_t place = known.rows[i] - known.rows[0];
            surrogates[drawn * stride + known.rows[i]] =
                series[place < length ? place : place - length];
        }
    }
    gsl_fft_real_wavetable_free(forward);
    gsl_fft_halfcomplex_wavetable_free(backward);
    gsl_fft_real_workspace_free(work);
    return arena_close(&arena);
}

/* Shuffles the replicates of each length among themselves, but for those with gaps. */
static enum status trade_replicates(const struct layout *layout, const double *values,
                                    struct random *random, size_t count, double *surrogates) {
    const size_t rows = layout->rows;
    struct arena arena = {0};
    double *lengths = ARENA_TAKE(&arena, rows, double);
    double *starts = ARENA_TAKE(&arena, rows, double);
    size_t whole = 0;
    for (size_t first = 0, end; first < rows && arena.status == STATUS_OK; first = end) {
        end = timeline_end(layout, first);
        size_t row = first;
        while (row < end && !isnan(values[row]))
            row++;
        lengths[whole] = (double)(end - first);
        starts[whole] = (double)first;
        whole += row == end;
    }
    gsl_sort2(lengths, 1, starts, 1, whole);
    for (double *series = surrogates; series < surrogates + count * rows; series += rows)
        for (size_t i = 0, first = 0; i < whole; i++) {
            first = lengths[i] == lengths[first] ? first : i;
            double *one = series + (size_t)starts[i];
            double *other = series + (size_t)starts[first + random_below(random, i - first + 1)];
            for (size_t k = 0; k < (size_t)lengths[i]; k++) {
                const double held = one[k];
                one[k] = other[k];
                other[k] = held;
            }
        }
    return arena_close(&arena);
}

enum status surrogates_draw(enum surrogate_kind kind, enum surrogate_family family,
                            const struct layout *layout, const double *values,
                            struct random *random, size_t count, double *surrogates) {
    const size_t rows = layout->rows;
    enum status status = STATUS_OK;
    for (size_t drawn = 0; drawn < count; drawn++)
        memcpy(surrogates + drawn * rows, values, rows * sizeof *values);
    for (size_t first = 0, end; first < rows && kind != SURROGATE_INTACT && status == STATUS_OK;
         first = end) {
        end = timeline_end(layout, first);
        if (kind == SURROGATE_SHUFFLE)
            status =
                draw_shuffled(values + first, end - first, random, count, surrogates + first, rows);
        else if (family == SURROGATE_SHIFTED || family == SURROGATE_TWINNED)
            status = draw_spliced(values + first, end - first, family == SURROGATE_TWINNED, random,
                                  count, surrogates + first, rows);
        else
            status = draw_phases(values + first, end - first, family == SURROGATE_MIRRORED, random,
                                 count, surrogates + first, rows);
    }
    return layout->replicates && status == STATUS_OK
               ? trade_replicates(layout, values, random, count, surrogates)
               : status;
}
