"""The normal density and distribution, as SciPy, R, MATLAB, Julia and Mathematica spell them."""

from collections.abc import Callable

from approxlab.formula.tree import Apply, Node, Number, apply, minus
from approxlab.reading.derived import PI, BadArgument, by_name

ZERO, ONE = Number(0.0), Number(1.0)
# A distribution is a node only until `pdf` or `cdf` takes it apart.
DISTRIBUTION = "normal"


def _standardised(x: Node, mean: Node, sd: Node) -> Node:
    if sd == ZERO or (isinstance(sd, Apply) and sd.operation == "neg" and isinstance(sd.arguments[0], Number)):
        raise BadArgument("needs a positive standard deviation")
    centred = x if mean == ZERO else minus(x, mean)
    return centred if sd == ONE else apply("/", centred, sd)


def switch(value: Node) -> bool:
    if not isinstance(value, Number):
        raise BadArgument("needs TRUE or FALSE as its switch")
    return bool(value.value)


def density(x: Node, mean: Node = ZERO, sd: Node = ONE, log: Node = ZERO) -> Node:
    exponent = apply("/", apply("neg", apply("^", _standardised(x, mean, sd), 2)), 2)
    root = apply("sqrt", apply("*", 2, PI))
    scale = root if sd == ONE else apply("*", sd, root)
    return minus(exponent, apply("ln", scale)) if switch(log) else apply("/", apply("exp", exponent), scale)


def cumulative(x: Node, mean: Node = ZERO, sd: Node = ONE, lower_tail: Node = ONE, log: Node = ZERO) -> Node:
    """With erfc, not 1 + erf, which would cancel in the tail."""
    z = _standardised(x, mean, sd)
    tail = apply("erfc", apply("/", apply("neg", z) if switch(lower_tail) else z, apply("sqrt", 2)))
    return apply("ln", apply("/", tail, 2)) if switch(log) else apply("/", tail, 2)


def _of_distribution(function: Callable[..., Node], **fixed: Node) -> Callable[..., Node]:
    """For `norm.pdf(x, 1, 2)`, `norm(1, 2).pdf(x)` and `pdf(Normal(1, 2), x)`."""

    def build(distribution: Node, x: Node | None = None, mean: Node | None = None, sd: Node | None = None) -> Node:
        if not (isinstance(distribution, Apply) and distribution.operation == DISTRIBUTION):
            raise BadArgument("is known only for the normal distribution")
        if x is None:
            raise BadArgument("needs a point, such as x")
        return function(x, mean or distribution.arguments[0], sd or distribution.arguments[1], **fixed)

    return build


_SPELLED: dict[str, Callable[..., Node]] = {
    "norm normal normaldist normaldistribution": lambda mean=ZERO, sd=ONE: apply(DISTRIBUTION, mean, sd),
    "pdf": _of_distribution(density),
    "logpdf log_prob": _of_distribution(density, log=ONE),
    "cdf": _of_distribution(cumulative),
    "logcdf": _of_distribution(cumulative, log=ONE),
    "sf ccdf": _of_distribution(cumulative, lower_tail=ZERO),
    "dnorm": density,
    "pnorm": cumulative,
    "normpdf normalpdf norm_pdf normal_pdf npdf": lambda x, mean=ZERO, sd=ONE: density(x, mean, sd),
    "normcdf norm_cdf normal_cdf ncdf": lambda x, mean=ZERO, sd=ONE: cumulative(x, mean, sd),
    "ndtr": lambda x: cumulative(x),
    "log_ndtr": lambda x: cumulative(x, log=ONE),
}
FUNCTIONS = by_name(_SPELLED)
DISTRIBUTION_NAMES = {name for name, build in FUNCTIONS.items() if build is FUNCTIONS["norm"]}
