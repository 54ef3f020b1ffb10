#include "blas/compat/lt/algorithms.h"

#include "base/numeric.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(lt_algorithm) == LT_SMALL_BYTES && sizeof(lt_result) == 96,
               "callers allocate NVIDIA's sizes");

enum { ON_FMAS = 1, ON_TENSOR_CORES = 2, MOST_RANKED = 256 };

/* A program that asks for many times them all, and each is a kernel to compile. */
enum { MOST_LISTED = 6 };

static lt_product query_of(const lt_operation *operation, const lt_layout *a, const lt_layout *b,
                           const lt_layout *c, const lt_layout *d)
{
    return (lt_product){operation, {a, b, c ? c : d, d}, .is_query = true};
}

/* Programs pass as much as they are told. Residues that take more than they have would borrow it.
 */
static size_t workspace_of(const anyblasGemmProblem_t *problem, const anyblasAlgorithm_t *algorithm)
{
    const size_t room =
        problem->workspaceBytes ? problem->workspaceBytes : ANYBLAS_USUAL_SCRATCH_BYTES;
    return MAX(algorithm->workspaceBytes,
               algorithm->residueBytes <= room ? algorithm->residueBytes : 0);
}

static lt_result result_of(const lt_problem *query, const anyblasAlgorithm_t *algorithm,
                           bool is_first_choice)
{
    const anyblasGemmProblem_t *problem = &query->problem;
    lt_result result = {.algorithm = pack_algorithm(algorithm, is_first_choice),
                        .workspace_bytes = workspace_of(problem, algorithm)};
    const float tiles = ceilf((float)problem->m / (float)algorithm->blockM) *
                        ceilf((float)problem->n / (float)algorithm->blockN) *
                        (float)problem->batchCount;
    result.waves = tiles / (float)query->gpu->compute_units;
    return result;
}

static uint64_t arithmetic_of(const anyblasAlgorithm_t *algorithm)
{
    return algorithm->threadM && !algorithm->residues ? ON_FMAS : ON_TENSOR_CORES;
}

static bool is_preferred(const lt_preference *preference, const anyblasAlgorithm_t *algorithm)
{
    return (algorithm->splits == 1 || preference->reductions & REDUCES_IN_COMPUTE_TYPE) &&
           preference->arithmetic & arithmetic_of(algorithm);
}

/* Ranking them all takes a thousand times as long as recalling the first. */
static anyblasStatus_t list_preferred(const lt_problem *query, const lt_preference *preference,
                                      int capacity, lt_result *results, int *count)
{
    anyblasAlgorithm_t *ranked = malloc(MOST_RANKED * sizeof *ranked);
    if (!ranked)
        return ANYBLAS_STATUS_ALLOC_FAILED;
    int listed = 0;
    const anyblasStatus_t status = anyblasSelectorListAlgorithms(
        query->gpu->selector, &query->problem, ranked, MOST_RANKED, &listed);
    for (int i = 0; i < listed && i < MOST_RANKED && *count < capacity && *count < MOST_LISTED; i++)
        if (is_preferred(preference, &ranked[i]))
            results[(*count)++] = result_of(query, &ranked[i], false);
    free(ranked);
    return status || *count > 0 ? status : ANYBLAS_STATUS_NOT_SUPPORTED;
}

anyblasStatus_t compat_get_heuristic(compat_handle *handle, const lt_operation *operation,
                                     const lt_layout *a, const lt_layout *b, const lt_layout *c,
                                     const lt_layout *d, const lt_preference *preference,
                                     int capacity, lt_result *results, int *count)
{
    if (!preference || capacity < 1 || !results || !count)
        return ANYBLAS_STATUS_INVALID_VALUE;
    /* The other kind of search starts from an algorithm of NVIDIA's. */
    if (kind_of_object(preference) != LT_PREFERENCE || preference->search != 0)
        return ANYBLAS_STATUS_NOT_SUPPORTED;
    *count = 0;
    lt_problem query;
    anyblasAlgorithm_t first;
    anyblasStatus_t status =
        describe_problem(handle, query_of(operation, a, b, c, d), preference, &query);
    if (status == ANYBLAS_STATUS_SUCCESS)
        status = anyblasSelectorGetHeuristic(query.gpu->selector, &query.problem, &first);
    if (status != ANYBLAS_STATUS_SUCCESS)
        return status;
    if (capacity > 1 || !is_preferred(preference, &first))
        return list_preferred(&query, preference, capacity, results, count);
    /* A call is not told the groups' average sizes, so it could not choose as well. */
    const bool may_choose_again = preference->reductions & REDUCES_IN_COMPUTE_TYPE &&
                                  preference->arithmetic == UINT64_MAX && !query.problem.grouping;
    results[(*count)++] = result_of(&query, &first, may_choose_again);
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t compat_check_algorithm(compat_handle *handle, const lt_operation *operation,
                                       const lt_layout *a, const lt_layout *b, const lt_layout *c,
                                       const lt_layout *d, const lt_algorithm *algorithm,
                                       lt_result *result)
{
    const anyblasStatus_t status =
        result ? check_algorithm_is_ours(algorithm) : ANYBLAS_STATUS_INVALID_VALUE;
    if (status != ANYBLAS_STATUS_SUCCESS)
        return status;
    lt_problem query;
    anyblasAlgorithm_t unpacked = unpack_algorithm(algorithm);
    /* Never NOT_SUPPORTED, since NVIDIA could make nothing of it. */
    if (describe_problem(handle, query_of(operation, a, b, c, d), NULL, &query) ||
        (unpacked.blockM
             ? anyblasSelectorCheckAlgorithm(query.gpu->selector, &query.problem, &unpacked)
             : anyblasSelectorGetHeuristic(query.gpu->selector, &query.problem, &unpacked)))
        return ANYBLAS_STATUS_INVALID_VALUE;
    *result = result_of(&query, &unpacked, leaves_the_choice(algorithm));
    return ANYBLAS_STATUS_SUCCESS;
}

/* The numbers are those of cublasLt.h. */

typedef struct {
    int bytes; /* -1: an empty list */
    uint64_t value;
} fact;

static anyblasStatus_t give_fact(const fact *facts, size_t count, int number, void *value,
                                 size_t bytes, size_t *written)
{
    if ((size_t)number >= count || facts[number].bytes == 0)
        return ANYBLAS_STATUS_INVALID_VALUE;
    const fact *f = &facts[number];
    return f->bytes < 0 ? give_value(NULL, 0, value, 0, written)
                        : give_value(&f->value, (size_t)f->bytes, value, bytes, written);
}

anyblasStatus_t compat_get_capability(const lt_algorithm *algorithm, int number, void *value,
                                      size_t bytes, size_t *written)
{
    const anyblasStatus_t status = check_algorithm_is_ours(algorithm);
    if (status != ANYBLAS_STATUS_SUCCESS)
        return status;
    const anyblasAlgorithm_t unpacked = unpack_algorithm(algorithm);
    const fact facts[] = {
        [0] = {4, 0}, /* splitting k on request */
        [1] = {4, REDUCES_IN_COMPUTE_TYPE},
        [2] = {4, 0},     /* swizzling */
        [3] = {4, 1},     /* strided batches */
        [4] = {4, 1},     /* a D apart from C */
        [5] = {4, 0},     /* triangles */
        [6] = {-1, 0},    /* tiles */
        [7] = {4, 0},     /* custom options */
        [10] = {4, 0},    /* custom orders */
        [11] = {4, 31},   /* every pointer mode */
        [12] = {4, 1023}, /* every epilogue */
        [13] = {-1, 0},   /* stages */
        [14] = {4, 0},    /* negative leading dimensions */
        [15] = {8, arithmetic_of(&unpacked)},
        [16] = {4, 1},
        [17] = {4, 1},
        [18] = {4, 1},
        [19] = {4, 1}, /* alignments */
        [21] = {4, 1}, /* pointer arrays */
        [22] = {4, unpacked.emulation != ANYBLAS_EMULATION_NONE || unpacked.residues},
        [23] = {4, 1}, /* groups */
    };
    return give_fact(facts, sizeof facts / sizeof *facts, number, value, bytes, written);
}
