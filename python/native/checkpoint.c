#include "python/native/checkpoint.h"

#include "base/numeric.h"
#include "base/weight_type.h"
#include "python/native/view.h"

enum { WORD_BITS = 32, AWQ_BITS = 4 };

static bool read_array(PyObject *given, host_array *a, anyblasHostArray_t *memory)
{
    PyObject *values = NULL;
    if (given == Py_None)
        return true;
    REQUIRE(PyArg_ParseTuple(given, "ssO", &a->name, &a->type, &values) &&
            PyObject_GetBuffer(values, &a->buffer, PyBUF_C_CONTIGUOUS) == 0);
    *memory = (anyblasHostArray_t){a->buffer.buf, (size_t)a->buffer.len};
    return (a->buffer.ndim <= MAX_RANK || INVALID("%s has too many axes", a->name)) &&
           (a->buffer.len > 0 || INVALID("%s is empty", a->name));
}

static shape_text shape_of(const host_array *a)
{
    int64_t shape[MAX_RANK];
    for (int axis = 0; axis < a->buffer.ndim; axis++)
        shape[axis] = a->buffer.shape[axis];
    return text_of_shape(a->buffer.ndim, shape);
}

static bool check_rank(const host_array *a)
{
    return a->buffer.ndim == 2 || a->buffer.ndim == 3 ||
           INVALID("%s has the shape %s, but must have two axes, or three for experts", a->name,
                   shape_of(a).text);
}

static int64_t rows_of(const host_array *a)
{
    return a->buffer.shape[a->buffer.ndim - 2];
}

static int64_t columns_of(const host_array *a)
{
    return a->buffer.shape[a->buffer.ndim - 1];
}

static bool check_type(const host_array *a, const char *type)
{
    return !a->type || strcmp(a->type, type) == 0 ||
           INVALID("%s is %s, but must be %s", a->name, a->type, type);
}

/* `each` is an expert's, of one axis or two. */
static bool check_shape(const checkpoint *c, const host_array *a, int rank, const int64_t *each)
{
    int64_t shape[3] = {c->described.count};
    memcpy(shape + c->rank - 2, each, (size_t)rank * sizeof *each);
    const shape_text wanted = text_of_shape(c->rank - 2 + rank, shape), got = shape_of(a);
    return !a->type || strcmp(got.text, wanted.text) == 0 ||
           INVALID("%s has the shape %s, but must have %s, as %s has %s", a->name, got.text,
                   wanted.text, c->arrays[DATA].name, shape_of(&c->arrays[DATA]).text);
}

static bool read_blocks(const char *format, checkpoint *c)
{
    anyblasCheckpoint_t *d = &c->described;
    const host_array *blocks = &c->arrays[DATA];
    REQUIRE(
        (parse_weight_type(format, ANYBLAS_R_16F, &d->type) &&
         weight_formats[d->type.format].block_k) ||
        UNSUPPORTED("'%s' is not among the GGUF formats q4_0, q8_0, q4_k, q6_k and mxfp4", format));
    const weight_format *f = &weight_formats[d->type.format];
    REQUIRE(check_type(blocks, "uint8"));
    d->m = rows_of(blocks);
    d->k = columns_of(blocks) / f->block_bytes * f->block_k;
    return columns_of(blocks) % f->block_bytes == 0 ||
           INVALID("%s has the shape %s, but a row of %s is made of blocks of %d bytes",
                   blocks->name, shape_of(blocks).text, f->name, f->block_bytes);
}

/* Given k. */
static bool read_integer_type(checkpoint *c, int64_t bits, int64_t groups)
{
    const host_array *scales = &c->arrays[SCALES];
    const bool is_f16 = strcmp(scales->type, "float16") == 0;
    const int64_t k = c->described.k;
    REQUIRE(bits == 4 || bits == 8 ||
            UNSUPPORTED("the codes have %lld bits, but may have 4 or 8", (long long)bits));
    REQUIRE(is_f16 || strcmp(scales->type, "bfloat16") == 0 ||
            INVALID("%s is %s, but must be float16 or bfloat16", scales->name, scales->type));
    c->described.type = (anyblasWeightType_t){
        bits == 4 ? ANYBLAS_WEIGHTS_INT4 : ANYBLAS_WEIGHTS_INT8W,
        groups == 1 ? 0 : (int32_t)MIN(k / groups, INT32_MAX),
        is_f16 ? ANYBLAS_R_16F : ANYBLAS_R_16BF, c->arrays[ZERO_POINTS].type != NULL};
    return (k % groups == 0 && !check_weight_type(&c->described.type)) ||
           INVALID("%s has %lld groups for %lld inputs, but each must have 32, 64, a multiple of "
                   "128, or all of them",
                   scales->name, (long long)groups, (long long)k);
}

/* Yields all the bits that any code has. */
static unsigned join_nibbles(const uint8_t *codes, int64_t rows, int64_t k, uint8_t *to)
{
    unsigned seen = 0;
    for (int64_t row = 0; row < rows; row++, codes += k) {
        for (int64_t i = 0; i < k; i += 2) {
            const unsigned low = codes[i], high = i + 1 < k ? codes[i + 1] : 0;
            seen |= low | high;
            *to++ = (uint8_t)(low | high << 4);
        }
    }
    return seen;
}

static bool repack_int4(checkpoint *c)
{
    anyblasCheckpoint_t *d = &c->described;
    const size_t bytes = (size_t)(d->count * d->m * CEIL_DIV(d->k, 2));
    c->repacked = malloc(bytes);
    if (!c->repacked) {
        PyErr_NoMemory();
        return false;
    }
    PyThreadState *thread = PyEval_SaveThread();
    const unsigned seen = join_nibbles(d->data.address, d->count * d->m, d->k, c->repacked);
    PyEval_RestoreThread(thread);
    d->data = (anyblasHostArray_t){c->repacked, bytes};
    return seen <= 0xF || INVALID("codes of 4 bits must be from 0 to 15");
}

static bool read_codes(int bits, checkpoint *c)
{
    anyblasCheckpoint_t *d = &c->described;
    const host_array *codes = &c->arrays[DATA], *zeros = &c->arrays[ZERO_POINTS];
    const int64_t each[] = {rows_of(codes), columns_of(&c->arrays[SCALES])};
    const char *type = bits == 4 ? "uint8" : "int8";
    d->m = rows_of(codes);
    d->k = columns_of(codes);
    return check_shape(c, &c->arrays[SCALES], 2, each) && check_shape(c, zeros, 2, each) &&
           read_integer_type(c, bits, each[1]) && check_type(codes, type) &&
           check_type(zeros, type) && (bits == 8 || repack_int4(c));
}

/* GPTQ's and AWQ's. The length of a row of zero points tells the former's bits. */
static bool read_words(anyblasPacking_t packing, checkpoint *c)
{
    anyblasCheckpoint_t *d = &c->described;
    const host_array *words = &c->arrays[DATA], *zeros = &c->arrays[ZERO_POINTS];
    const host_array *indices = &c->arrays[GROUP_INDICES];
    const bool is_awq = packing == ANYBLAS_PACKING_AWQ;
    REQUIRE(zeros->type || INVALID("qzeros must be an array"));
    REQUIRE(check_rank(zeros) && check_type(words, "int32") && check_type(zeros, "int32") &&
            check_type(indices, "int32"));
    d->packing = packing;
    d->m = columns_of(words) * (is_awq ? WORD_BITS / AWQ_BITS : 1);
    const int64_t groups = rows_of(&c->arrays[SCALES]);
    const int64_t bits = is_awq ? AWQ_BITS : CEIL_DIV(columns_of(zeros) * WORD_BITS, d->m);
    d->k = is_awq ? rows_of(words) : rows_of(words) * WORD_BITS / bits;
    return check_shape(c, &c->arrays[SCALES], 2, (int64_t[]){groups, d->m}) &&
           read_integer_type(c, bits, groups) &&
           check_shape(c, zeros, 2, (int64_t[]){groups, d->m * bits / WORD_BITS}) &&
           check_shape(c, indices, 1, &d->k);
}

bool read_checkpoint(const char *kind, int bits, PyObject *arrays, checkpoint *c)
{
    static const char *const packings[] = {[ANYBLAS_PACKING_ROWS] = "codes",
                                           [ANYBLAS_PACKING_GPTQ] = "gptq",
                                           [ANYBLAS_PACKING_GPTQ_V2] = "gptq_v2",
                                           [ANYBLAS_PACKING_AWQ] = "awq"};
    anyblasCheckpoint_t *d = &c->described;
    anyblasHostArray_t *memory[] = {&d->data, &d->scales, &d->zeroPoints, &d->groupIndices};
    for (int i = 0; i < PyTuple_Size(arrays) && i < CHECKPOINT_ARRAYS; i++)
        REQUIRE(read_array(PyTuple_GetItem(arrays, i), &c->arrays[i], memory[i]));
    const host_array *data = &c->arrays[DATA];
    REQUIRE((data->type || INVALID("the weights must be an array")) && check_rank(data));
    c->rank = data->buffer.ndim;
    REQUIRE(c->rank == 2 || data->buffer.shape[0] <= INT32_MAX ||
            INVALID("%s has too many matrices", data->name));
    d->count = c->rank == 3 ? (int32_t)data->buffer.shape[0] : 1;
    for (int i = 0; i < COUNT_OF(packings) && PyTuple_Size(arrays) > 1; i++) {
        if (strcmp(kind, packings[i]) != 0)
            continue;
        REQUIRE((c->arrays[SCALES].type || INVALID("scales must be an array")) &&
                check_rank(&c->arrays[SCALES]));
        return i == ANYBLAS_PACKING_ROWS ? read_codes(bits, c) : read_words((anyblasPacking_t)i, c);
    }
    return read_blocks(kind, c);
}

void release_checkpoint(checkpoint *c)
{
    for (int i = 0; i < CHECKPOINT_ARRAYS; i++)
        if (c->arrays[i].buffer.obj)
            PyBuffer_Release(&c->arrays[i].buffer);
    free(c->repacked);
    free(c->order);
}
