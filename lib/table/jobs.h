/* Runs groups or runs on threads, and writes their rows in order. */
#pragma once

#include "cli/options.h"
#include "table/output.h"

/* Does job `index` and puts its rows in `output`. It runs on any thread. */
typedef void job_function(void *context, size_t index, struct output *output);

/* Runs jobs 0 .. count - 1, with a progress bar. What standard output holds so far comes first.
 * Memory for text stays bounded, however much a job writes. With fewer jobs than threads, OpenMP
 * loops inside a job get the rest. */
void jobs_run(size_t count, job_function *job, void *context);

/* The same for one shard's contiguous share of the jobs. */
void jobs_run_shard(struct shard shard, size_t count, job_function *job, void *context);

/* Puts rows first .. end - 1 of something in `output`. It runs on any thread. */
typedef void rows_function(const void *context, size_t first, size_t end, struct output *output);

/* Puts rows 0 .. count - 1 in order. It shares them among the threads that other jobs leave idle,
 * so one huge group is written as fast as many small ones. */
void jobs_put_rows(struct output *output, size_t count, rows_function *put, const void *context);
