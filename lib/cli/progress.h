/* A progress bar, shown only on a terminal and only after a second. */
#pragma once

/* Reports the share of the work that is done, from 0 to 1. Any thread may call it, and often. */
void progress_show(double share);

/* Turns the bar off for good. */
void progress_hide(void);

/* Takes the bar off the screen. */
void progress_erase(void);
