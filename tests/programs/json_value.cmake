# Prints the value at the path KEYS in the JSON document FILE.
file(READ "${FILE}" document)
string(JSON value GET "${document}" ${KEYS})
message("${value}")
