"""Prints the polynomial of compute_quick_gelu in ptx/user/activations.c, lowest power first.

It is a weighted least-squares fit to log2 of the normal distribution's tail. It needs mpmath.
"""

from mpmath import cos, log, matrix, mp, mpf, ncdf, nstr, pi, polyval, qr_solve

END = 6  # beyond it the tail is under 2^-29, and the polynomial only has to keep falling
TERMS = 9
POINTS = 200
# The weight is the tail itself, which bounds the absolute error, but never less than this.
LEAST_WEIGHT = 2e-5


def main() -> None:
    mp.dps = 30
    points = [END * (1 - cos(pi * (i + mpf(0.5)) / POINTS)) / 2 for i in range(POINTS)]
    weights = [ncdf(-t) + LEAST_WEIGHT for t in points]
    pairs = list(zip(points, weights, strict=True))
    powers = matrix([[w * t**i for i in range(1, TERMS)] for t, w in pairs])
    wanted = matrix([w * (log(ncdf(-t), 2) + 1) for t, w in pairs])
    terms = [mpf(-1), *qr_solve(powers, wanted)[0]]
    print(", ".join(nstr(term, 9) for term in terms))
    error = max(
        abs(2 ** polyval(terms[::-1], t) - ncdf(-t)) * min(t, 1) for t in mp.linspace(0, END, 999)
    )
    print(f"GELU's error, over the larger of 1 and its argument: 2^{nstr(log(error, 2), 3)}")


if __name__ == "__main__":
    main()
