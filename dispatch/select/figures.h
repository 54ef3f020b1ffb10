/* A device's caps as a line of text, so that its timings can be replayed without it: its target,
 * and each figure in which it differs from that target's typical device, as in "sm_80 units=54". */
#ifndef DISPATCH_SELECT_FIGURES_H
#define DISPATCH_SELECT_FIGURES_H

#include "backends/caps.h"

anyblasStatus_t append_figures(buffer *out, const device_caps *caps);

/* Cuts the text into words. */
anyblasStatus_t parse_figures(char *text, device_caps *caps);

#endif
