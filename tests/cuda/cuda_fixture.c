#include "cuda_fixture.h"

#include <stdlib.h>

pretend_state *driver;

void start_driver(void)
{
    driver = pretend_driver();
    setenv("ANYBLAS_DEVICE", "cuda", 1);
    unsetenv("ANYBLAS_TARGET");
    do_without_disk_cache();
}

void stop_driver(void)
{
    close_handle();
    if (driver->stale_uses > 0)
        abort(); /* Criterion ignores a failed assertion here */
}
