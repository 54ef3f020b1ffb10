/* JSON, written to standard output as it is made. `key` is NULL for the document and inside an
 * array. Each object in an array starts a line. */
#ifndef CLI_SUPPORT_JSON_H
#define CLI_SUPPORT_JSON_H

#include "cli/support/shape.h"

void json_begin_object(const char *key);
void json_end_object(void);
void json_begin_array(const char *key);
void json_end_array(void);

/* `text` is UTF-8; NULL gives null. */
void json_string(const char *key, const char *text);

/* NaN and the infinities give null. */
void json_number(const char *key, double value);
void json_integer(const char *key, int64_t value);
void json_boolean(const char *key, bool value);

/* The members that a shapes file has as columns. */
void json_shape_members(const shape *s);

/* The rest of its columns but `math` and `gram`. A number that is the default is left out. */
void json_call_members(const shape *s);

#endif
