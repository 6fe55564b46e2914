"""ReLU fits in relative error over their floors, beside the 1.03·((m + 1)/m)² that one piece fewer would explain."""

import time

from approxlab import approximate

TARGETS = {"exp(x)": (-8, 0), "1/x": (0.001, 1), "1/sqrt(x)": (0.0001, 1)}
WIDTHS = (4, 17, 64, 256)


def main() -> None:
    print("| Target | Width | Relative error | Proof ÷ error | Error ÷ floor | Aim | CPU ms |")
    print("|---|---|---|---|---|---|---|")
    for formula, domain in TARGETS.items():
        for width in WIDTHS:
            start = time.process_time()
            fit = approximate(formula, domain=domain, norm="relative", width=width)
            took, error = time.process_time() - start, vars(fit.errors)["relative"]
            assert fit.floor
            assert fit.proven_relative
            print(
                f"| `{formula}` on [{domain[0]}, {domain[1]}] | {width} | {error:.3g} "
                f"| {fit.proven_relative / error:.3f} | {error / fit.floor.value:.3f} "
                f"| {1.03 * (1 + 1 / width) ** 2:.3f} | {1e3 * took:.0f} |"
            )


if __name__ == "__main__":
    main()
