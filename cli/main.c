#include "commands.h"
#include "gemm_type.h"

static const char help[] =
    "usage: anyblas devices\n"
    "       anyblas explain [OPTION...] M N K\n"
    "       anyblas emit [OPTION...] M N K\n"
    "\n"
    "  devices  list the usable devices, best first\n"
    "  explain  show how a GEMM is classified, and the algorithms that can run it\n"
    "  emit     print the main kernel that it would run, as PTX or GLSL\n"
    "\n"
    "C is M x N, and K is the length of the sums.\n"
    "\n"
    "  --target T   plan for a named target such as sm_80 or amd-rdna3, with no GPU\n"
    "               (default: the device that ANYBLAS_DEVICE names, else the best)\n"
    "  --type T     " GEMM_TYPE_NAMES " (default: f32)\n"
    "  --trans XY   N, T or C for each of A and B (default: NN)\n"
    "  --batch B    the number of products (default: 1)\n"
    "  --math MODE  default, pedantic, fast or tf32\n"
    "  --help, --version\n"
    "\n"
    "The exit status is 1 if something fails, and 2 for bad usage.\n";

int main(int argc, char **argv)
{
    static const command commands[] = {
        {"devices", devices_command}, {"explain", explain_command}, {"emit", emit_command}, {0}};
    return run_program(&(program){"anyblas", help, commands}, argc, argv);
}
