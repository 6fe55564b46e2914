"""The caller's threads and settings change no result, and are left as they were."""

from concurrent.futures import ThreadPoolExecutor

import flint
import numpy as np
import threadpoolctl
from scipy import special

import approxlab


def test_fits_from_three_threads_leave_the_settings_alone():
    def fit(width):
        return approxlab.approximate("sin(7x)/x", domain=(-1, 1), activation="tanh", width=width)

    with threadpoolctl.threadpool_limits(2, "blas"):
        before = threadpoolctl.threadpool_info(), flint.ctx.prec, flint.ctx.cap
        with ThreadPoolExecutor(3) as pool:
            fits = list(pool.map(fit, [2, 3, 5]))
        assert (threadpoolctl.threadpool_info(), flint.ctx.prec, flint.ctx.cap) == before
    assert all(each.errors.sup <= each.proven_sup for each in fits)


def test_every_entry_point_works_where_any_float_error_is_raised():
    formula, x = "exp(-100x^2)", np.linspace(-3e3, 3e3, 7)
    with np.errstate(all="raise"), special.errstate(all="raise"):
        fit = approxlab.approximate(formula, domain=(-3, 3), activation="tanh", width=4)
        sampled = approxlab.approximate(
            lambda x: special.erfc(30 * x).real + special.dawsn(x), activation="gelu", width=2
        )
        curve = approxlab.error_curve(lambda x: np.exp(-100 * x**2), domain=(-3, 3), widths=[1, 2])
        report = approxlab.measure_network(approxlab.load_network(sampled.export("onnx")), formula, domain=(-3, 3))
        assert np.isfinite([fit.network(x), sampled.network(x), sampled.network(1e-320 * np.sign(x))]).all()
        assert all(each.plot().data and each._repr_mimebundle_() for each in (fit, sampled, curve, report))
        assert all(fit.export(format) for format in ("c", "numpy", "latex"))
        assert set(np.geterr().values()) == set(special.geterr().values()) == {"raise"}
    assert fit.errors.sup <= fit.proven_sup < 0.1
