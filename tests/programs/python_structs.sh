#!/usr/bin/env bash
# The structs that bench/fusion.py passes through ctypes are laid out as the headers' are.
# shellcheck source=tests/programs/common.sh
source "$(dirname "$0")/common.sh"

have python3 || skip "there is no python3"
PYTHONPATH=$SOURCE/bench python3 -B - >layouts.c <<'PYTHON'
import ctypes
from targets import api

print("#include <anyblas/anyblas.h>")
for struct in api.Operand, api.ScaleLayout, api.GemmDescriptor, api.GemmProblem, api.Algorithm:
    name = f"anyblas{struct.__name__}_t"
    facts = [f"sizeof({name}) == {ctypes.sizeof(struct)}"]
    for member, _ in struct._fields_:
        field = getattr(struct, member)
        if member != "reserved":  # new members may take its first words
            facts.append(f"offsetof({name}, {member}) == {field.offset}")
            facts.append(f"sizeof((({name} *)0)->{member}) == {field.size}")
    print(*(f'_Static_assert({fact}, "{fact}");' for fact in facts), sep="\n")
for name, value in vars(api).items():
    if name.isupper():
        print(f'_Static_assert(ANYBLAS_{name} == {value}, "{name}");')
PYTHON
succeeds "$CC" -fsyntax-only -I "$SOURCE/include" layouts.c
