"""Prints the polynomials of ptx/user/erf.c, lowest power first. It needs mpmath."""

from mpmath import chebyfit, erfc, exp, log, mp, mpf, nstr

SHIFT = 3
# Where erfc rounds to 0, and how many terms bring the error under half a unit in the last place.
TYPES = {"f32": (11, 10), "f64": (28, 23)}


def scaled_erfc(t: mpf) -> mpf:
    x = SHIFT * (1 + t) / (1 - t)
    return (x + SHIFT) * exp(x * x) * erfc(x)


def main() -> None:
    mp.dps = 50
    for name, (end, count) in TYPES.items():
        last = mpf(end - SHIFT) / (end + SHIFT)
        terms, error = chebyfit(scaled_erfc, [-1, last], count, error=True, asc=True)
        print(
            f"{name}, with a relative error under 2^{nstr(log(error / scaled_erfc(last), 2), 3)}:"
        )
        print(", ".join(nstr(term, 9 if name == "f32" else 17) for term in terms))


if __name__ == "__main__":
    main()
