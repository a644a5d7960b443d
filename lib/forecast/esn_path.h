/* One model that follows a long history from origin to origin. The reservoir is driven once, and
 * each row updates the readout, which stays the exact ridge fit to all rows so far. Rows are
 * standardised by the first `basis` of them. A model is the same whichever other origins are asked
 * for. */
#pragma once

#include "forecast/esn.h"

/* Whether histories of at least `basis` rows can be fitted so. */
bool esn_path_applies(const struct esn_settings *settings, size_t basis);

/* Gets the model of the history of lengths[index] rows, which it does not own. */
typedef void esn_visitor(void *context, size_t index, const struct esn_model *model);

/* `lengths` rise, from at least `basis`. */
enum status esn_path_train(const struct reservoir *reservoir, const struct esn_settings *settings,
                           const double *values, size_t basis, const size_t *lengths, size_t count,
                           esn_visitor *visit, void *context);
