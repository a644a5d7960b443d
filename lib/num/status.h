/* What a numerical routine returns in place of printing or exiting. */
#pragma once

enum status {
    STATUS_OK,
    STATUS_NO_MEMORY,
    STATUS_SINGULAR,
    STATUS_NO_CONVERGENCE,
};

/* A phrase for an error message. */
const char *status_text(enum status status);
