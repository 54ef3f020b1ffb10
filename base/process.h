/* What drivers and compilers do not survive: a fork, the process's exit, and a lack of memory. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include "base/error.h"
#include "base/float_environment.h"

#include <pthread.h>
#include <stdatomic.h>

/* Fails in a process that was forked after a driver had started. */
anyblasStatus_t refuse_forked_child(const char *routine);

/* Opens a public function that may reach a device, before it takes any lock. */
#define ENTER_LIBRARY()                 \
    TRY(refuse_forked_child(__func__)); \
    USE_DEFAULT_FLOAT_ENVIRONMENT()

/* The host memory that must be free to start a driver, and to compile the smallest kernel. */
enum { DRIVER_ROOM = 384 << 20, COMPILER_ROOM = 96 << 20 };

/* Around work that loads or uses a compiler. Compilers abort when memory runs out, and crash once
 * exit has destroyed their static objects. So entering fails unless `room` bytes could be mapped,
 * and when such objects may be gone; and an exit waits for those who have entered. They may nest.
 */
anyblasStatus_t compiler_enter(size_t room);
void compiler_leave(void);

/* Around calls of a driver that an exit handler of its own takes apart. `close_driver_at_exit` must
 * follow whatever may register that handler: exit then waits for those who have entered, and later
 * ones fail. They may nest. */
anyblasStatus_t driver_enter(void);
void driver_leave(void);
void close_driver_at_exit(void);

typedef struct {
    pthread_mutex_t lock;
    atomic_bool is_settled;
    anyblasStatus_t status;
    char message[512];
} start_record;

#define START_RECORD_INITIALIZER          \
    {                                     \
        .lock = PTHREAD_MUTEX_INITIALIZER \
    }

/* Starts a driver or a compiler, as above, and gives each later caller the same outcome. Only a
 * start that lacked memory is tried again. */
anyblasStatus_t start_once(start_record *record, size_t room, anyblasStatus_t (*start)(void));

#endif
