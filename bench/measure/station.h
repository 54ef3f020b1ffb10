/* A device as one side uses it: a handle, with a stream of its own and events to time it. */
#ifndef BENCH_MEASURE_STATION_H
#define BENCH_MEASURE_STATION_H

#include <anyblas/anyblas.h>
#include <stdbool.h>

/* There is an event before and after each turn. */
enum { MAX_ENTRANTS = 4, MAX_REPEATS = 15, EVENT_COUNT = MAX_ENTRANTS * MAX_REPEATS + 1 };

typedef struct {
    anyblasDeviceInfo_t device;
    bool on_cuda;
    anyblasHandle_t handle; /* NULL if closed */
    anyblasStream_t stream;
    anyblasEvent_t events[EVENT_COUNT];
} station;

/* A NULL device is the default one. Close the station even if it failed to open. */
bool station_open(station *s, const char *device);
void station_close(station *s);

/* Finds the first CUDA device that has the same name as `device`. Returns how many have. */
int find_cuda_twin(const anyblasDeviceInfo_t *device, anyblasDeviceInfo_t *twin);

#endif
