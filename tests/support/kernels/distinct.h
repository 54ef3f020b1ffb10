/* Tells kernels apart by their code, so that a full run checks each once, and deals them out. */
#ifndef TESTS_SUPPORT_KERNELS_DISTINCT_H
#define TESTS_SUPPORT_KERNELS_DISTINCT_H

#include "backends/caps.h"
#include "tests/support/kernels/catalogue.h"

/* Starts zeroed. The caller frees the buffer. */
typedef struct {
    buffer hashes;
} hash_set;

/* Returns whether the hash is new. */
bool hash_set_add(hash_set *set, uint64_t hash);

uint64_t hash_more(uint64_t hash, const void *bytes, size_t count);

/* `lanes`, the size of a subgroup, changes the hash only if the kernel can tell. */
uint64_t hash_kernel(const ir_kernel *kernel, int lanes);

/* Hashes the kernel that multiplies for the variant. Packed variants are already a sample, so each
 * counts as a kernel of its own. */
anyblasStatus_t hash_variant(const device_caps *caps, int lanes, const kernel_variant *variant,
                             uint64_t *hash);

/* Of the variants that share a kernel, keeps one, which the seed picks. */
anyblasStatus_t keep_distinct(const device_caps *caps, variant_list *list);

typedef struct {
    int index, count;
} shard;

/* The shard's share of `sample_variants`. In a full run no two of its kernels are the same, a
 * kernel is in the same shard for every target, and ANYBLAS_TEST_PART narrows the share. */
anyblasStatus_t sample_shard(anyblasSelector_t selector, const device_caps *caps, int first_row,
                             int rows, shard part, variant_list *sample);

/* `usual` or, in a full run, enough to keep every core busy to the end. */
int count_kernel_shards(int usual);

#endif
