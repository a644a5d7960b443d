#include "num/status.h"

const char *status_text(enum status status) {
    static const char *const texts[] = {
        [STATUS_OK] = "no error",
        [STATUS_NO_MEMORY] = "not enough memory",
        [STATUS_SINGULAR] = "the equations have no stable solution",
        [STATUS_NO_CONVERGENCE] = "the iteration did not converge",
    };
    return texts[status];
}
