#include "learn/shortlist.h"

#include "num/blas.h"
#include "num/simd.h"
#include "num/stats.h"

#include <stdlib.h>

enum { QUERIES = 192, CANDIDATES = 512, STRIP = 32 };

/* The best so far of one row. It fills to three times what is wanted before it is cut back. */
struct shortlist {
    float bound;
    size_t count;
    float *scores;
    uint32_t *rows;
};

static void cut_back(struct shortlist *list, size_t wanted, double *scratch) {
    size_t below = 0;
    for (size_t i = 0; i < list->count; i++)
        scratch[i] = list->scores[i];
    list->bound = (float)stats_select(scratch, list->count, wanted - 1);
    for (size_t i = 0; i < list->count; i++)
        below += list->scores[i] < list->bound;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const float score = list->scores[i];
        list->scores[kept] = score;
        list->rows[kept] = list->rows[i];
        kept += score < list->bound || (score == list->bound && below++ < wanted);
    }
    list->count = kept;
}

/* `scores` are padded with infinity to whole strips. */
VECTORIZED static void offer(struct shortlist *list, const float *scores, size_t first,
                             size_t count, size_t wanted, double *scratch) {
    for (size_t strip = 0; strip < count; strip += STRIP) {
        const float bound = list->bound;
        uint32_t better = 0;
        for (uint32_t i = 0; i < STRIP; i++)
            better |= (uint32_t)(scores[strip + i] < bound) << i;
        for (; better; better &= better - 1) {
            const size_t place = strip + (size_t)__builtin_ctz(better);
            list->scores[list->count] = scores[place];
            list->rows[list->count++] = (uint32_t)(first + place);
        }
        if (list->count >= 3 * wanted)
            cut_back(list, wanted, scratch);
    }
}

/* Rows of `points` end in half their squared length h, so h(r) - q.r orders the r by distance. */
static bool search_block(const float *points, size_t count, size_t width, size_t first,
                         size_t wanted, uint32_t *neighbors) {
    const size_t size = count - first < QUERIES ? count - first : QUERIES;
    const size_t room = 3 * wanted + STRIP;
    float *floats = malloc(size * (CANDIDATES + width + room) * sizeof *floats);
    uint32_t *rows = calloc(size * room, sizeof *rows);
    double *scratch = malloc(room * sizeof *scratch);
    const bool ready = floats && rows && scratch;
    if (ready) {
        float *queries = floats + size * CANDIDATES;
        struct shortlist lists[QUERIES];
        for (size_t i = 0; i < size; i++) {
            lists[i] =
                (struct shortlist){INFINITY, 0, queries + size * width + i * room, rows + i * room};
            for (size_t k = 0; k < width; k++)
                queries[i * width + k] = k + 1 < width ? -points[(first + i) * width + k] : 1;
        }
        /* Starting nearby sets a tight bound early if the rows are sorted. */
        const size_t blocks = (count - 1) / CANDIDATES + 1;
        for (size_t block = 0; block < blocks; block++) {
            const size_t from = (first / CANDIDATES + block) % blocks * CANDIDATES;
            const size_t many = count - from < CANDIDATES ? count - from : CANDIDATES;
            cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)size, (int)many, (int)width,
                        1, queries, (int)width, points + from * width, (int)width, 0, floats,
                        CANDIDATES);
            for (size_t i = 0; i < size; i++) {
                float *scores = floats + i * CANDIDATES;
                for (size_t pad = many; pad % STRIP; pad++)
                    scores[pad] = INFINITY;
                if (first + i >= from && first + i < from + many)
                    scores[first + i - from] = INFINITY;
                offer(&lists[i], scores, from, many, wanted, scratch);
            }
        }
        for (size_t i = 0; i < size; i++) {
            cut_back(&lists[i], wanted, scratch);
            for (size_t k = 0; k < wanted; k++)
                neighbors[(first + i) * wanted + k] = lists[i].rows[k];
        }
    }
    free(floats);
    free(rows);
    free(scratch);
    return ready;
}

enum status shortlist_neighbors(const struct rows *rows, size_t wanted, uint32_t *neighbors,
                                progress_function *progress, double progress_scale) {
    blas_prepare();
    const size_t width = rows->width + 1;
    float *points = calloc(rows->count * width, sizeof *points);
    if (!points)
        return STATUS_NO_MEMORY;
    for (size_t row = 0; row < rows->count; row++) {
        double squares = 0;
        for (size_t k = 0; k < rows->width; k++) {
            points[row * width + k] = (float)rows_at(rows, row)[k];
            squares += rows_at(rows, row)[k] * rows_at(rows, row)[k];
        }
        points[row * width + rows->width] = (float)(squares / 2);
    }
    bool ready = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ready) if (rows->count > 4 * QUERIES)
    for (size_t first = 0; first < rows->count; first += QUERIES) {
        ready = ready && search_block(points, rows->count, width, first, wanted, neighbors);
        if (progress)
            progress(progress_scale * (double)first / (double)rows->count);
    }
    free(points);
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}
