/* Tuning: timing the selector's candidates on a device, and keeping the winners.
 *
 * Each handle has a table of tuned choices, which starts with those of the file that ANYBLAS_TUNING
 * names. A call of a tuned problem, or of a similar one, runs its choice, unless
 * anyblasSetGemmAlgorithm has set another. Selectors made from the handle share its table.
 * docs/tuning.md describes the file. */
#ifndef ANYBLAS_TUNING_H
#define ANYBLAS_TUNING_H

#include <anyblas/selector.h>

typedef struct {
    int64_t candidates; /* how many of the selector's best to time; 0: 16 */
    uint64_t reserved[15];
} anyblasTuneOptions_t;

typedef struct {
    anyblasAlgorithm_t algorithm; /* the winner */
    double microseconds;          /* that one call takes on the device */
    double untunedMicroseconds;   /* the same for the selector's own choice; 0 if it was rejected */
    int32_t timed;                /* candidates that were right */
    int32_t rejected;             /* and that were wrong or failed; ANYBLAS_LOG says why */
    uint64_t reserved[29];
} anyblasTuneResult_t;

/* What became of a file's rows. ANYBLAS_LOG gets a line for each that is skipped. */
typedef struct {
    int32_t loaded;
    int32_t stale;   /* skipped: this release cannot run the algorithm on the problem */
    int32_t foreign; /* skipped: of another device or target */
    int32_t reservedWord;
    uint64_t reserved[14];
} anyblasTuningCounts_t;

/* Compiles the candidates on all cores, checks and times them on random operands of its own, and
 * puts the winner in the table. The selector's choice stays unless another is clearly faster.
 * It waits for the device, which should be otherwise idle. The math mode and the workspace are the
 * problem's, not the handle's. A winner on only some of a GPU's SMs is not kept. `options` and
 * `result` may be NULL. */
ANYBLAS_API anyblasStatus_t anyblasTuneGemm(anyblasHandle_t handle,
                                            const anyblasGemmProblem_t *problem,
                                            const anyblasTuneOptions_t *options,
                                            anyblasTuneResult_t *result);

/* Adds a file's choices to the table, replacing any for the same problems. A file that is refused
 * gives ANYBLAS_STATUS_INVALID_VALUE, with the line and the cause. `counts` may be NULL. */
ANYBLAS_API anyblasStatus_t anyblasLoadTuning(anyblasHandle_t handle, const char *path,
                                              anyblasTuningCounts_t *counts);

/* The same for a selector. One for a named target takes the rows of any device of that target. */
ANYBLAS_API anyblasStatus_t anyblasSelectorLoadTuning(anyblasSelector_t selector, const char *path,
                                                      anyblasTuningCounts_t *counts);

/* Writes the table's choices into the file, and keeps all else that it holds: other rows, comments
 * and columns. A new file starts as a copy of the one that was loaded last. A file with more than
 * comments that loading would refuse gives ANYBLAS_STATUS_INVALID_VALUE, and is left alone.
 * Processes may save at once, and a reader finds the old file or all of the new, even if the
 * process is killed. */
ANYBLAS_API anyblasStatus_t anyblasSaveTuning(anyblasHandle_t handle, const char *path);

#endif
