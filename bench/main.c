#include "commands.h"
#include "gemm_type.h"

static const char help[] =
    "usage: anyblas-bench gemm SHAPES.csv [--group G] [--type T] [OPTION...]\n"
    "       anyblas-bench gemm M N K [--type T] [--trans NN] [--batch B] [OPTION...]\n"
    "       anyblas-bench dispatch [--target T] [--json]\n"
    "\n"
    "gemm checks each product against float64 and times it, beside cuBLAS where that is\n"
    "installed. A shapes file has the columns m, n and k, and may have batch, trans, type\n"
    "and group. A type is " GEMM_TYPE_NAMES ".\n"
    "\n"
    "  --device D        cuda, vulkan or an id from 'anyblas devices' (default: the best)\n"
    "  --math M          anyblas's mode: default, pedantic or fast (default: ANYBLAS_MATH)\n"
    "  --data D          uniform (default) or, for f32 and c32: normal, positive, wide,\n"
    "                    cancelling or denormal\n"
    "  --json            print JSON in place of a table\n"
    "  --check-only      check the results and time nothing\n"
    "  --no-peer         leave cuBLAS out\n"
    "  --no-workspace    give anyblas no workspace, so that it uses its scratch pool\n"
    "  --algorithms      also check and time every algorithm that the selector lists\n"
    "  --top N           the same, for the selector's first N\n"
    "  --first-call LIB  time a process's first GEMM on CUDA; LIB is anyblas or cublas\n"
    "\n"
    "dispatch times the selector's queries for a target (default: sm_80). It needs no GPU.\n"
    "\n"
    "  --help, --version\n"
    "\n"
    "The exit status is 1 if a result is wrong or something fails, and 2 for bad usage.\n";

int main(int argc, char **argv)
{
    static const command commands[] = {{"gemm", gemm_command}, {"dispatch", dispatch_command}, {0}};
    return run_program(&(program){"anyblas-bench", help, commands}, argc, argv);
}
