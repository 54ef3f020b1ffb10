#!/usr/bin/env bash
# The library may call only functions that macOS has too. Being in POSIX is not enough: macOS has no
# pthread barriers, spin locks or clock_nanosleep, and none of C11's threads.
set -euo pipefail

portable=(
    '_.*' # the compiler's and the C library's own helpers
    'malloc|calloc|realloc|aligned_alloc|free|qsort|t(search|find|delete)|bsearch|getenv|l*abs'
    'mem(chr|cmp|cpy|move|set)|bcmp|stpcpy|to(lower|upper)'
    'str(n?(case)?cmp|n?cpy|n?cat|n?len|n?dup|r?chr|c?spn|str|pbrk|error|tok_r|to(d|f|u?ll?))'
    '(v?(f|sn)printf|sscanf|f(open|close|read|write|gets|puts|putc|flush|error))|stderr'
    '(sqrt|cbrt|exp2?|log(2|10)?|pow|ceil|floor|trunc|l*round|l*rint|fmod|fmin|fmax|fma|hypot)f?'
    '(ldexp|frexp|ilogb|erfc?|sin|cos|tanh|cabs)f?'
    '(open|close|read|write|rename|unlink(at)?|mkdir|readlink|realpath|getrlimit)(64)?'
    '(f?stat|fstatat|opendir|readdir|closedir|dirfd|clock_gettime)(64)?'
    '(fcntl|ftruncate|pread|time)(64)?|getpid|[gs]etpriority|sysconf|nanosleep|syscall|mmap(64)?|munmap'
    'fe([gs]etenv|(test|clear)except)'
    'sig(emptyset|fillset|addset|ismember|pending|wait)|pthread_sigmask'
    'link|flock|fchmod|fchown|fsync|(lstat|faccessat)(64)?'
    'dl(open|sym|addr|close|error)'
    'pthread_rwlock_(rdlock|wrlock|unlock)'
    'sched_getaffinity'    # only under __linux__
    'iconv(_open|_close)?' # with -liconv
    'pthread_(once|setcancelstate|create|join|detach|key_create|[gs]etspecific|mutexattr_(init|destroy|settype)|mutex_(init|destroy|lock|trylock|unlock))'
)

imports=$(nm --dynamic --undefined-only --format=posix "$1" | sed 's/[@ ].*//')
if ! grep -qx calloc <<<"$imports"; then
    echo "Found no imports in $1"
    exit 1
fi
others=$(grep -Evx -f <(printf '%s\n' "${portable[@]}") <<<"$imports" || true)
if [[ -n $others ]]; then
    printf '%s\n' "Not known to be on macOS. Avoid these, or add those that it has to $0:" "$others"
    exit 1
fi
