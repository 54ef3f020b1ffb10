#include "blas/host/loaded_object.h"

#include <link.h>
#include <stdio.h>
#include <sys/param.h>

typedef struct {
    uintptr_t first, last; /* the object must reach into these addresses */
    int limit, seen;
    loaded_object *found;
} search;

static int visit(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    search *s = context;
    uintptr_t begin = UINTPTR_MAX, end = 0;
    for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
         part++) {
        if (part->p_type != PT_LOAD)
            continue;
        begin = MIN(begin, info->dlpi_addr + part->p_vaddr);
        end = MAX(end, info->dlpi_addr + part->p_vaddr + part->p_memsz);
    }
    const int number = s->seen++;
    if (number < s->limit && begin <= s->last && s->first < end) {
        s->found->number = number;
        s->found->begin = begin;
        s->found->end = end;
        snprintf(s->found->file, sizeof s->found->file, "%s", info->dlpi_name);
    }
    return s->seen >= s->limit;
}

static loaded_object find(uintptr_t first, uintptr_t last, int limit)
{
    loaded_object found = {.number = NO_OBJECT};
    dl_iterate_phdr(visit, &(search){first, last, limit, .found = &found});
    return found;
}

loaded_object object_at(uintptr_t address)
{
    return find(address, address, INT_MAX);
}

loaded_object last_object_before(int number)
{
    return find(0, UINTPTR_MAX, number);
}
