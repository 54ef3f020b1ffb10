/* What a driver's compiler says of the back end's pipelines, by way of
 * VK_KHR_pipeline_executable_properties. The back end does not ask for that extension, so entries
 * in its tables of functions are replaced. */
#ifndef TESTS_TOOLS_PIPELINE_STATISTICS_H
#define TESTS_TOOLS_PIPELINE_STATISTICS_H

#include "base/buffer.h"

#include <anyblas/anyblas.h>

typedef struct {
    buffer figures;  /* on one line */
    buffer assembly; /* empty unless it was asked for */
    bool counts_spills, counts_scratch;
    bool spills; /* or uses scratch memory */
} pipeline_report;

/* Opens the Vulkan device that ANYBLAS_DEVICE names, else the best one. */
anyblasStatus_t open_reporting_handle(bool with_assembly, anyblasHandle_t *handle);

/* Describes the last pipeline that the device built. The caller frees the buffers. */
pipeline_report take_pipeline_report(void);

#endif
