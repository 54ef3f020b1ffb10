#include "examples/gpt2/weights.h"

#include "examples/check.h"
#include "examples/gpt2/files.h"

#include <string.h>
#include <sys/stat.h>

static char header[1 << 16];
static void *data;
static size_t data_bytes;

void load_weights(anyblasHandle_t handle, const char *folder)
{
    FILE *file = open_in(folder, "model.safetensors");
    struct stat facts;
    uint64_t length = 0;
    require(fstat(fileno(file), &facts) == 0 && fread(&length, sizeof length, 1, file) == 1 &&
                length < sizeof header && fread(header, length, 1, file) == 1,
            "model.safetensors has no header that is distilgpt2's");
    data_bytes = (size_t)facts.st_size - sizeof length - length;
    void *host = malloc(data_bytes);
    require(host && fread(host, data_bytes, 1, file) == 1, "cannot read model.safetensors");
    check(anyblasMallocFrom(handle, &data, host, data_bytes));
    free(host);
    fclose(file);
}

const float *weight(int layer, const char *name, const char *part, int count)
{
    static const char offsets[] = "\"data_offsets\":[";
    char block[16] = "", key[96], *next = NULL;
    if (layer != NO_LAYER)
        snprintf(block, sizeof block, "h.%d.", layer);
    snprintf(key, sizeof key, "\"transformer.%s%s.%s\":{\"dtype\":\"F32\"", block, name, part);
    const char *entry = strstr(header, key), *range = entry ? strstr(entry, offsets) : NULL;
    require(range, "model.safetensors lacks one of distilgpt2's tensors");
    const size_t begin = strtoul(range + strlen(offsets), &next, 10),
                 end = strtoul(next + (*next == ','), NULL, 10);
    require(begin <= end && end <= data_bytes && end - begin == (size_t)count * sizeof(float),
            "model.safetensors is cut short, or is not distilgpt2's");
    return (const float *)data + begin / sizeof(float);
}
