#include "dispatch/select/tiles.h"

#define TILED ANYBLAS_KERNEL_TILED
#define STREAMING ANYBLAS_KERNEL_STREAMING
#define MMA ANYBLAS_KERNEL_MMA
#define WARPGROUP ANYBLAS_KERNEL_WARPGROUP
#define MATRICES ANYBLAS_KERNEL_COOPERATIVE

enum {
    PTX = TILES_PTX,
    NVIDIA = TILES_NVIDIA,
    AMD = TILES_AMD,
    INTEL = TILES_INTEL,
    APPLE = TILES_APPLE,
    SAFE = TILES_SAFE,
    ROOMY = PTX | NVIDIA | AMD, /* their threads have over 128 registers */
    GPUS = ROOMY | INTEL | APPLE,
    ANY = GPUS | SAFE,
};

/* Columns: kernel, block tile, blockK, warp tile, thread tile, slices, stages, fragments, uses,
 * sets, cluster. */
/* clang-format off */

const tile_entry fma_tiles_4[] = {
    {TILED,     {128, 128},   16, { 64, 32}, {8,  8},   1, 1, {1, 1}, WIDE, NVIDIA | AMD, 0},
    {TILED,     {128,  64},   16, { 32, 32}, {8,  4},   1, 1, {1, 1}, WIDE | WIDENS, INTEL | APPLE, 0},
    {TILED,     {128, 128},    8, { 64, 64}, {8, 16},   1, 3, {1, 1}, WIDE, PTX | NVIDIA, 0},
    {TILED,     {128, 128},    8, { 64, 32}, {8,  8},   1, 3, {1, 1}, WIDE | WIDENS, PTX | AMD | APPLE | SAFE, 0},
    {TILED,     {128, 128},    8, { 64, 32}, {8,  8},   1, 3, {1, 1}, WIDE | WIDENS | NOT_WORDS, NVIDIA, 0},
    {TILED,     {128,  96},    8, { 64, 48}, {8, 12},   1, 3, {1, 1}, WIDE, PTX | NVIDIA, 0},
    {TILED,     {128,  64},   16, { 64, 32}, {8,  8},   1, 3, {1, 1}, WIDE, ROOMY, 0},
    {TILED,     { 64, 128},   16, { 64, 32}, {8,  8},   1, 3, {1, 1}, WIDE, ROOMY, 0},
    {TILED,     {128,  64},   32, { 64, 32}, {8,  8},   2, 3, {1, 1}, WIDE, AMD, 0},
    {TILED,     { 64,  64},   16, { 64, 32}, {8,  8},   1, 2, {1, 1}, WIDE, ROOMY, 0},
    {TILED,     { 64,  64},   16, { 32, 32}, {8,  4},   1, 3, {1, 1}, ALL | WIDENS, ANY, 0},
    {TILED,     {256,  32},   16, { 64, 32}, {8,  8},   1, 3, {4, 1}, ALL | MIRRORED, ROOMY, 0},
    {TILED,     {128,  40},   32, { 64, 40}, {8, 10},   2, 3, {2, 1}, NARROW, NVIDIA, 0},
    {TILED,     { 40, 128},   32, { 40, 64}, {10,  8},   2, 3, {1, 4}, NARROW, PTX | NVIDIA, 0},
    {TILED,     {128,  32},   32, { 64, 32}, {8,  8},   2, 3, {4, 1}, ALL | MIRRORED, PTX | NVIDIA, 0},
    {TILED,     { 64,  32},   32, { 64, 32}, {8,  8},   4, 4, {4, 4}, ALL | MIRRORED, ROOMY, 0},
    {TILED,     { 64,  32},   16, { 32, 16}, {4,  4},   1, 3, {4, 4}, ALL | MIRRORED, ROOMY | APPLE, 0},
    {TILED,     { 64,  32},   16, { 32, 16}, {4,  4},   1, 1, {2, 2}, ALL | MIRRORED, INTEL, 0},
    {TILED,     { 32,  32},   64, { 32, 32}, {4,  8},   8, 4, {4, 4}, ALL, GPUS & ~PTX, 0},
    {TILED,     { 32,  32},   32, { 32, 16}, {4,  4},   4, 3, {4, 4}, ALL | WIDENS, ROOMY | APPLE | SAFE, 0},
    {TILED,     { 32,  32},   32, { 32, 16}, {4,  4},   4, 1, {2, 2}, ALL | WIDENS, INTEL, 0},
    {TILED,     { 32,  32},   16, { 16, 16}, {4,  2},   1, 3, {1, 1}, ALL, ROOMY | APPLE, 0},
    {TILED,     { 32,   8},   32, { 16,  4}, {2,  1},   1, 8, {4, 4}, NARROW, ANY, 0},
    {TILED,     {128,  16},   16, { 32, 16}, {4,  4},   1, 2, {4, 1}, ALL | MIRRORED | WIDENS, ANY, 0},
    {TILED,     { 64,  16},   64, { 64, 16}, {4,  8},   4, 3, {4, 4}, NARROW | MIRRORED, ROOMY, 0},
    {TILED,     { 32,  16},   64, { 32, 16}, {4,  4},   4, 3, {4, 4}, ALL | MIRRORED, ROOMY | APPLE, 0},
    {TILED,     { 32,  16},   32, { 32, 16}, {4,  4},   4, 1, {2, 2}, ALL | MIRRORED, INTEL, 0},
    {TILED,     { 16,  16},   64, { 16, 16}, {4,  4},   8, 3, {4, 4}, ALL | WIDENS, ROOMY | APPLE | SAFE, 0},
    {TILED,     { 16,  16},   32, { 16, 16}, {4,  4},   8, 1, {2, 2}, ALL | WIDENS, INTEL, 0},
    {TILED,     { 32,   8},  128, { 32,  8}, {2,  4},   8, 3, {4, 4}, ALL | MIRRORED, GPUS, 0},
    {STREAMING, { 16,   8},  128, { 16,  8}, {4,  4},  16, 1, {1, 1}, ALL, ROOMY | APPLE, 0},
    {STREAMING, {  8,   8},  256, {  8,  8}, {4,  4},  32, 1, {1, 1}, ALL, ROOMY | APPLE, 0},
    {STREAMING, {  8,   8},   64, {  8,  8}, {4,  2},  16, 1, {1, 1}, ALL | WIDENS, ANY, 0},
    {STREAMING, {  4,   4}, 1024, {  4,  4}, {4,  4}, 128, 1, {1, 1}, NARROW, ROOMY | APPLE, 0},
    {STREAMING, {  4,   4},  128, {  4,  4}, {4,  4},  32, 1, {1, 1}, NARROW | WIDENS, ANY, 0},
    {STREAMING, {  2,   1}, 2048, {  2,  1}, {2,  1}, 256, 1, {1, 1}, NARROW | MIRRORED | ALONG_K | WIDENS, ANY, 0},
    {STREAMING, {  4,   8},  512, {  4,  8}, {4,  8}, 128, 1, {1, 1}, NARROW | MIRRORED | ALONG_K, ROOMY | APPLE, 0},
    {STREAMING, { 64,   4},   32, { 16,  4}, {4,  4},   8, 1, {1, 1}, NARROW | MIRRORED | ALONG_K, GPUS, 0},
    {STREAMING, { 32,   1},  256, { 32,  1}, {4,  1},  32, 1, {1, 1}, NARROW | MIRRORED | ALONG_ROWS | WIDENS, ANY, 0},
    {STREAMING, { 64,   1},  256, { 64,  1}, {4,  1},  16, 1, {1, 1}, NARROW | MIRRORED | ALONG_ROWS, PTX, 0},
    {STREAMING, {128,   4},   64, {128,  4}, {4,  4},   8, 1, {1, 1}, NARROW | MIRRORED | ALONG_ROWS | NOT_GEMV, PTX, 0},
    {STREAMING, {128,   4},   64, {128,  4}, {4,  4},   8, 1, {1, 1}, NARROW | MIRRORED | ALONG_ROWS, NVIDIA | AMD | APPLE, 0},
    {STREAMING, {256,   8},    8, {128,  8}, {4,  8},   1, 1, {1, 1}, SKINNY | MIRRORED, PTX | NVIDIA, 0},
    {STREAMING, {512,   4},    4, {128,  4}, {4,  4},   1, 1, {1, 1}, STANDARD | SKINNY | MIRRORED | WIDENS, ANY, 0},
    {0},
};

const tile_entry fma_tiles_8[] = {
    {TILED,     { 64,  64},    8, { 32, 16}, {4,  4},   1, 1, {1, 1}, WIDE, INTEL | APPLE | SAFE, 0},
    {TILED,     {128,  64},    8, { 64, 32}, {8,  8},   1, 3, {1, 1}, WIDE, PTX | NVIDIA | SAFE, 0},
    {TILED,     { 64,  64},    8, { 32, 32}, {4,  8},   1, 3, {1, 1}, WIDE, ROOMY | SAFE, 0},
    {TILED,     { 32,  32},   16, { 32, 16}, {4,  4},   2, 3, {2, 2}, ALL, ANY, 0},
    {TILED,     {128,  16},    8, { 32, 16}, {4,  4},   1, 2, {2, 1}, NARROW | MIRRORED, ROOMY | APPLE | SAFE, 0},
    {TILED,     { 16,  16},   32, { 16, 16}, {4,  4},   8, 3, {2, 2}, ALL, ANY, 0},
    {STREAMING, {  8,   8},   64, {  8,  8}, {4,  2},  16, 1, {1, 1}, ALL, ANY, 0},
    {STREAMING, {  4,   4},  512, {  4,  4}, {4,  4}, 128, 1, {1, 1}, NARROW, ROOMY | APPLE | SAFE, 0},
    {STREAMING, {  4,   4},   64, {  4,  4}, {4,  4},  32, 1, {1, 1}, NARROW, ANY, 0},
    {STREAMING, {  2,   1}, 1024, {  2,  1}, {2,  1}, 256, 1, {1, 1}, NARROW | MIRRORED | ALONG_K, ANY, 0},
    {STREAMING, { 32,   1},  128, { 32,  1}, {2,  1},  16, 1, {1, 1}, NARROW | MIRRORED | ALONG_ROWS, ANY, 0},
    {STREAMING, {256,   4},    4, { 64,  4}, {2,  4},   1, 1, {1, 1}, SKINNY | MIRRORED, ANY, 0},
    {0},
};

const tile_entry fma_tiles_16[] = {
    {TILED,     { 32,  32},    8, { 16,  8}, {2,  2},   1, 1, {1, 1}, ALL, INTEL | SAFE, 0},
    {STREAMING, {  4,   4},   64, {  4,  4}, {2,  2},  32, 1, {1, 1}, NARROW, INTEL, 0},
    {TILED,     { 32,  32},    8, { 16, 16}, {2,  4},   1, 3, {1, 1}, ALL, ROOMY | APPLE | SAFE, 0},
    {STREAMING, {  8,   8},   32, {  8,  8}, {2,  2},   8, 1, {1, 1}, ALL, ROOMY | APPLE | SAFE, 0},
    {STREAMING, {  4,   4},  128, {  4,  4}, {2,  2},  32, 1, {1, 1}, NARROW, ROOMY | APPLE | SAFE, 0},
    {STREAMING, {  2,   1},  512, {  2,  1}, {2,  1}, 128, 1, {1, 1}, NARROW | MIRRORED | ALONG_K, ANY, 0},
    {STREAMING, { 16,   1},  128, { 16,  1}, {1,  1},  16, 1, {1, 1}, NARROW | MIRRORED | ALONG_ROWS, ANY, 0},
    {STREAMING, {128,   4},    4, { 32,  4}, {1,  4},   1, 1, {1, 1}, SKINNY | MIRRORED, PTX | NVIDIA | SAFE, 0},
    {STREAMING, {128,   2},    4, { 32,  2}, {1,  2},   1, 1, {1, 1}, SKINNY | MIRRORED, AMD | INTEL, 0},
    {0},
};

const tile_entry packed_type_tiles[] = {
    {WARPGROUP, {512, 128},   64, {256, 16}, {0,  0},   1, 4, {1, 1}, WIDE, PTX, 2},
    {WARPGROUP, {256, 256},   64, {256, 16}, {0,  0},   1, 4, {1, 1}, WIDE | MIRRORED | COPIES, PTX, 2},
    {WARPGROUP, {352, 192},   64, {176, 16}, {0,  0},   1, 4, {1, 1}, WIDE, PTX, 2},
    {WARPGROUP, {320, 192},   64, {160, 16}, {0,  0},   1, 4, {1, 1}, WIDE, PTX, 2},
    {WARPGROUP, {192, 256},   64, {192, 16}, {0,  0},   1, 4, {1, 1}, WIDE | MIRRORED, PTX, 2},
    {WARPGROUP, {160, 256},   64, {160, 16}, {0,  0},   1, 5, {1, 1}, WIDE | MIRRORED, PTX, 2},
    {WARPGROUP, {256, 128},   64, {256, 16}, {0,  0},   1, 4, {1, 1}, WIDE | MIRRORED | COPIES, PTX, 1},
    {WARPGROUP, {128, 256},   64, {128, 16}, {0,  0},   1, 6, {1, 1}, WIDE, PTX, 2},
    {WARPGROUP, {192, 128},   64, {192, 16}, {0,  0},   1, 5, {1, 1}, SPLIT_K, PTX, 1},
    {WARPGROUP, {256,  64},   64, {256, 16}, {0,  0},   1, 5, {1, 1}, WIDE, PTX, 1},
    {WARPGROUP, {128, 128},   64, {128, 16}, {0,  0},   1, 6, {1, 1}, WIDE | MIRRORED | COPIES, PTX, 1},
    {WARPGROUP, { 96, 128},   64, { 96, 16}, {0,  0},   1, 7, {1, 1}, ALL | MIRRORED, PTX, 1},
    {WARPGROUP, {128,  64},   64, {128, 16}, {0,  0},   1, 8, {1, 1}, ALL, PTX, 1},
    {WARPGROUP, { 64, 128},   64, { 64, 16}, {0,  0},   1, 8, {1, 1}, ALL | MIRRORED | COPIES, PTX, 1},
    {WARPGROUP, { 64, 128},   64, { 64, 16}, {0,  0},   1, 12, {1, 1}, ALL, PTX, 2},
    {WARPGROUP, { 64,  64},   64, { 64, 16}, {0,  0},   1, 12, {1, 1}, ALL, PTX, 1},
    {WARPGROUP, { 48, 128},   64, { 48, 16}, {0,  0},   1, 8, {1, 1}, NARROW, PTX, 1},
    {WARPGROUP, { 32,  64},   64, { 32, 16}, {0,  0},   1, 16, {1, 1}, ALL, PTX, 1},
    {MMA,       {256, 128},   32, { 64, 64}, {0,  0},   1, 3, {1, 1}, WIDE, PTX, 0},
    {MMA,       {128, 128},   32, { 64, 64}, {0,  0},   1, 4, {1, 1}, WIDE, PTX, 0},
    {MMA,       {128,  64},   64, { 64, 32}, {0,  0},   1, 3, {1, 1}, WIDE, PTX, 0},
    {MMA,       {128,  64},   32, { 32, 32}, {0,  0},   1, 2, {1, 1}, WIDE, PTX, 0},
    {MMA,       {128,  32},   32, { 32, 32}, {0,  0},   1, 3, {1, 1}, ALL | MIRRORED, PTX, 0},
    {MMA,       { 64,  64},   64, { 32, 32}, {0,  0},   1, 4, {1, 1}, ALL, PTX, 0},
    {MMA,       { 64,  64},   32, { 32, 32}, {0,  0},   1, 3, {1, 1}, ALL, PTX, 0},
    {MMA,       { 64,  32},  128, { 32, 32}, {0,  0},   2, 4, {1, 1}, ALL | MIRRORED, PTX, 0},
    {MMA,       { 32,  32},  256, { 32, 32}, {0,  0},   4, 3, {1, 1}, ALL, PTX, 0},
    {MMA,       { 32,  32},  128, { 32, 16}, {0,  0},   2, 4, {1, 1}, ALL, PTX, 0},
    {MMA,       { 32,  32},   64, { 16, 16}, {0,  0},   1, 4, {1, 1}, ALL, PTX, 0},
    {MMA,       { 32,  32},   32, { 16, 16}, {0,  0},   1, 3, {1, 1}, ALL, PTX, 0},
    {MMA,       { 32,  16},  256, { 32, 16}, {0,  0},   4, 4, {1, 1}, ALL | MIRRORED, PTX, 0},
    {MMA,       { 16,  16},  256, { 16, 16}, {0,  0},   4, 4, {1, 1}, ALL, PTX, 0},
    {MMA,       { 16,  16},  128, { 16, 16}, {0,  0},   4, 3, {1, 1}, ALL, PTX, 0},
    {MMA,       { 16,  16},   64, { 16, 16}, {0,  0},   2, 3, {1, 1}, ALL, PTX, 0},
    {MMA,       {  8,  16},  256, {  8, 16}, {0,  0},   4, 4, {1, 1}, NARROW, PTX, 0},
    {MMA,       { 64,  16},  128, { 32, 16}, {0,  0},   2, 4, {1, 1}, NARROW | MIRRORED, PTX, 0},
    {MMA,       {128,  16},   32, { 32, 16}, {0,  0},   1, 3, {1, 1}, NARROW | MIRRORED, PTX, 0},
    {0},
};

const tile_entry cooperative_tiles[] = {
    {MATRICES,  {256, 128},   32, { 64, 64}, {0,  0},   1, 1, {1, 1}, WIDE | ALONG_ROWS, NVIDIA, 0},
    {MATRICES,  {128, 128},   64, { 64, 32}, {0,  0},   1, 1, {1, 1}, WIDE, NVIDIA, 0},
    {MATRICES,  {128, 128},   32, { 64, 64}, {0,  0},   1, 1, {1, 1}, WIDE, NVIDIA | AMD, 0},
    {MATRICES,  { 64, 128},   32, { 64, 64}, {0,  0},   1, 1, {1, 1}, WIDE, SAFE, 0},
    {MATRICES,  {128, 128},   32, { 16, 16}, {0,  0},   1, 1, {1, 1}, WIDE, INTEL, 0},
    {MATRICES,  {128,  64},   32, { 64, 32}, {0,  0},   1, 1, {1, 1}, WIDE, NVIDIA | AMD, 0},
    {MATRICES,  { 64,  64},   64, { 32, 32}, {0,  0},   1, 1, {1, 1}, ALL, NVIDIA | AMD, 0},
    {MATRICES,  { 64,  64},   32, { 16, 32}, {0,  0},   1, 1, {1, 1}, ALL, SAFE, 0},
    {MATRICES,  { 64,  64},   32, { 16, 16}, {0,  0},   1, 1, {1, 1}, ALL, INTEL, 0},
    {MATRICES,  { 64,  64},  128, { 16, 32}, {0,  0},   2, 1, {1, 1}, NARROW, NVIDIA, 0},
    {MATRICES,  {128,  32},  128, { 16, 32}, {0,  0},   2, 1, {1, 1}, NARROW | MIRRORED, NVIDIA, 0},
    {MATRICES,  { 32,  32},  256, { 16, 16}, {0,  0},   4, 1, {1, 1}, ALL, NVIDIA, 0},
    {MATRICES,  { 16,  16},  256, { 16, 16}, {0,  0},   4, 1, {1, 1}, ALL, NVIDIA, 0},
    {MATRICES,  { 64,  16},  128, { 16, 16}, {0,  0},   2, 1, {1, 1}, NARROW | MIRRORED, NVIDIA | AMD, 0},
    {MATRICES,  { 64,  16},   32, { 16, 16}, {0,  0},   1, 1, {1, 1}, NARROW | MIRRORED, SAFE, 0},
    {MATRICES,  { 64,  16},   32, {  8, 16}, {0,  0},   1, 1, {1, 1}, NARROW, INTEL, 0},
    {MATRICES,  { 16,  64},   32, {  8, 16}, {0,  0},   1, 1, {1, 1}, NARROW, INTEL, 0},
    {MATRICES,  { 32,  32},  128, { 16, 16}, {0,  0},   2, 1, {1, 1}, ALL, NVIDIA | AMD, 0},
    {MATRICES,  { 32,  32},   32, { 16, 16}, {0,  0},   2, 1, {1, 1}, ALL, INTEL | SAFE, 0},
    {0},
};

const tile_entry dot_tiles[] = {
    {TILED,     {128, 128},   32, { 64, 32}, {8,  8},   1, 1, {8, 8}, WIDE, NVIDIA | AMD, 0},
    {TILED,     {128,  64},   32, { 32, 32}, {8,  4},   1, 1, {8, 8}, WIDE, NVIDIA | AMD, 0},
    {TILED,     { 64,  64},   32, { 32, 16}, {4,  4},   1, 1, {8, 8}, ALL, ANY, 0},
    {TILED,     { 64,  16},  128, { 32, 16}, {4,  4},   4, 1, {8, 8}, NARROW | MIRRORED, ANY, 0},
    {0},
};

const tile_entry f32_tiles[] = {
    {WARPGROUP, {128, 128},   32, {128, 16}, {0,  0},   1, 4, {1, 1}, WIDE | MIRRORED, PTX, 1},
    {WARPGROUP, { 96, 128},   32, { 96, 16}, {0,  0},   1, 5, {1, 1}, WIDE, PTX, 1},
    {WARPGROUP, { 64, 128},   32, { 64, 16}, {0,  0},   1, 6, {1, 1}, ALL | MIRRORED, PTX, 1},
    {WARPGROUP, { 48, 128},   32, { 48, 16}, {0,  0},   1, 6, {1, 1}, NARROW, PTX, 1},
    {MMA,       {128,  64},   32, { 32, 32}, {0,  0},   1, 3, {1, 1}, WIDE, PTX, 0},
    {MMA,       { 64,  64},   32, { 32, 32}, {0,  0},   1, 3, {1, 1}, ALL, PTX, 0},
    {MMA,       { 64,  32},  128, { 32, 32}, {0,  0},   4, 3, {1, 1}, ALL, PTX, 0},
    {0},
};

const tile_entry c32_tiles[] = {
    {WARPGROUP, {128,  64},   16, {128,  8}, {0,  0},   1, 5, {1, 1}, WIDE, PTX, 1},
    {WARPGROUP, { 64,  64},   16, { 64,  8}, {0,  0},   1, 8, {1, 1}, ALL, PTX, 1},
    {MMA,       { 64,  64},   32, { 32, 16}, {0,  0},   1, 3, {1, 1}, WIDE, PTX, 0},
    {0},
};

const tile_entry f64_tiles[] = {
    {MMA,       {128, 128},   16, { 64, 32}, {0,  0},   1, 4, {1, 1}, WIDE, PTX, 0},
    {MMA,       {128,  64},   16, { 64, 32}, {0,  0},   1, 4, {1, 1}, WIDE, PTX, 0},
    {MMA,       { 64,  64},   16, { 32, 32}, {0,  0},   1, 3, {1, 1}, ALL, PTX, 0},
    {MMA,       { 32,  32},   32, { 32, 16}, {0,  0},   2, 3, {1, 1}, ALL, PTX, 0},
    {MMA,       { 16,  16},   64, { 16, 16}, {0,  0},   4, 4, {1, 1}, ALL, PTX, 0},
    {MMA,       {128,  16},   16, { 32, 16}, {0,  0},   1, 2, {1, 1}, SKINNY | MIRRORED, PTX, 0},
    {MMA,       { 64,  16},   32, { 32, 16}, {0,  0},   2, 3, {1, 1}, NARROW | MIRRORED, PTX, 0},
    {0},
};

const tile_entry c64_tiles[] = {
    {MMA,       { 64,  64},    8, { 32, 32}, {0,  0},   1, 4, {1, 1}, WIDE, PTX, 0},
    {MMA,       { 32,  32},   16, { 16, 16}, {0,  0},   1, 3, {1, 1}, ALL, PTX, 0},
    {MMA,       { 16,  16},   32, { 16, 16}, {0,  0},   4, 3, {1, 1}, ALL, PTX, 0},
    {0},
};

/* clang-format on */
