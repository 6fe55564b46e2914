"""Stand-ins for numbers and arrays, which record what NumPy is asked to do with them.

They use NumPy's two override protocols. A `Symbol` is one number. `Symbols` is an array of them, so NumPy itself does
the indexing and broadcasting. A `Selection` is what a mask picks from such an array. Whatever would need a symbol's
value raises `Untraceable`.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn
from weakref import ref

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from scipy import special

from approxlab.formula.tree import Node, apply
from approxlab.library.tracing.terms import (
    BOOL,
    FLOAT,
    TRACE,
    DType,
    Term,
    Untraceable,
    applied,
    cast,
    constant_term,
    modelled,
    require_known,
)
from approxlab.library.tracing.vocabulary import ELEMENTWISE

# This holds what to run in place of each NumPy function that is no ufunc. array_functions.py fills it.
FUNCTIONS: dict[Callable[..., Any], Callable[..., Any]] = {}
# These options of a ufunc change no value. The function has already run on numbers, so its casting was allowed.
IDLE_OPTIONS = ("casting", "order", "subok")
MASKED = "it uses what a mask selects, other than to assign it under the same mask"


class Recording:
    dtype: Any

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        trace = TRACE.get()
        if trace.stale and trace.stale() is not None:
            raise Untraceable("it writes into an array of plain numbers (np.zeros_like(x) can be traced)")
        (out, *_), mask = options.pop("out", (None,)), options.pop("where", True)
        for name in IDLE_OPTIONS:
            options.pop(name, None)
        result = _recorded(ufunc, method, [operand(each) for each in inputs], **options)
        if mask is not True:
            if out is None or method != "__call__":
                raise Untraceable(f"it leaves entries out of {ufunc.__name__} with where=")
            result = choose(mask, result, out, out.dtype)
        return result if out is None else _written(result, out)

    def __array_function__(self, function: Callable[..., Any], _types: Any, arguments: Any, options: Any) -> Any:
        if function not in FUNCTIONS:
            raise Untraceable(f"it calls {function.__name__}, which formulas do not have")
        return FUNCTIONS[function](*arguments, **options)

    def __bool__(self) -> NoReturn:
        raise Untraceable("it branches on its argument, as if, and, or, min and max do (np.where can be traced)")

    def __float__(self) -> NoReturn:
        raise Untraceable("it needs its argument as a plain number, as the math module does (np.sin can be traced)")

    __int__ = __index__ = __complex__ = __float__

    def __pow__(self, exponent: Any) -> Any:
        if self.dtype == BOOL:  # NumPy's result is int8 for some exponents.
            raise Untraceable("it raises a truth value to a power")
        return self.__array_ufunc__(np.power, "__call__", self, exponent)

    def astype(self, dtype: Any, *, copy: bool = True, **_: Any) -> Any:
        return self if not copy and dtype == self.dtype else elementwise(lambda term: term, [self], [dtype])

    def clip(self, min: Any = None, max: Any = None) -> Any:
        return FUNCTIONS[np.clip](self, min, max)

    def round(self, decimals: int = 0) -> Any:
        return FUNCTIONS[np.round](self, decimals)


class Symbol(Recording, NDArrayOperatorsMixin):
    ndim, shape = 0, ()

    def __init__(self, term: Term) -> None:
        self.term, self.dtype = term, term.dtype

    def __getattr__(self, name: str) -> Callable[..., "Symbol"]:
        """On a plain array of objects, np.sin calls each element's method `sin`."""
        if name not in ELEMENTWISE:
            raise AttributeError(f"a traced number has no {name}")
        return partial(getattr(np, name, None) or getattr(special, name), self)

    def __add__(self, other: Any) -> Any:
        """True + True is 2 in Python and in np.sum of a list, and True in NumPy. Here they cannot be told apart."""
        if self.dtype == BOOL and np.result_type(dtype_of(operand(other))) == BOOL:
            raise Untraceable("it adds single truth values, which may mean a count or an or")
        return self.__array_ufunc__(np.add, "__call__", self, other)

    __radd__ = __iadd__ = __add__

    def __invert__(self) -> Any:
        if TRACE.get().has_python_floats:
            raise Untraceable("it applies ~ to a truth value of Python's, which gives −1 or −2")
        return self.__array_ufunc__(np.invert, "__call__", self)


class Symbols(Recording, np.ndarray[Any, Any]):  # type: ignore[misc]
    @property
    def dtype(self) -> DType:
        """That of the array which this stands for."""
        dtypes = {getattr(each, "dtype", None) if isinstance(each, Symbol) else "" for each in plain(self).flat}
        if len(dtypes) > 1 or any(isinstance(each, str) for each in dtypes):
            raise Untraceable("it changes an array other than by assigning to an index")
        return modelled(next(iter(dtypes), FLOAT))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, Recording):
            return Selection(self.copy(), self._as_mask(index))
        return super().__getitem__(index)

    def __setitem__(self, index: Any, value: Any) -> None:
        value = operand(value)
        if isinstance(index, Recording):
            chosen = elementwise(lambda _, term: term, [self[index], value], [self.dtype] * 2)
            index, value = ..., choose(index, chosen.whole, self, self.dtype)
        super().__setitem__(index, elementwise(lambda term: term, [value], [self.dtype]))

    def _as_mask(self, index: Any) -> "Symbols":
        if not isinstance(index, Symbols) or index.dtype != BOOL or index.shape != self.shape:
            raise Untraceable("it indexes by its argument, and not with a mask of the same shape")
        return index.copy()

    def fill(self, value: Any) -> None:
        self[...] = value

    def dot(self, other: Any) -> Any:  # type: ignore[override]
        return np.dot(self, other)

    def mean(self, axis: Any = None, *, keepdims: bool = False) -> Any:  # type: ignore[override]
        total = _folded(np.add, "reduce", self, FLOAT, axis=axis, keepdims=keepdims)
        return total / (self.size // plain(total).size)

    def var(self, axis: Any = None, *, ddof: int = 0, keepdims: bool = False) -> Any:  # type: ignore[override]
        squares = np.square(self - self.mean(axis, keepdims=True))
        total = _folded(np.add, "reduce", squares, FLOAT, axis=axis, keepdims=keepdims)
        return total / (self.size // plain(total).size - ddof)

    def std(self, *arguments: Any, **options: Any) -> Any:
        return np.sqrt(self.var(*arguments, **options))


class Selection(Recording, NDArrayOperatorsMixin):
    """x[mask], whose length is unknown. Work is done on the whole of x, and the mask acts when it is assigned."""

    def __init__(self, whole: Symbols, mask: Symbols) -> None:
        self.whole, self.mask, self.dtype = whole, mask, whole.dtype

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise Untraceable(MASKED)

    __array__ = __len__ = __iter__ = __getitem__ = _refuse

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(name) if name.startswith("__") else Untraceable(MASKED)


def plain(value: Any) -> Any:
    """As an ordinary array of objects, which records nothing."""
    return np.asarray(value, dtype=object)


def operand(value: Any) -> Any:
    """Symbols, a Python number or a plain array. Mixed entries take one dtype, as they do in np.array."""
    if isinstance(value, Recording) or type(value) in (int, float):
        return value
    if isinstance(value, np.ndarray) and type(value) is not np.ndarray:
        raise Untraceable(f"it uses a {type(value).__name__}")
    array = np.asarray(value)
    if array.dtype != object:
        if array.dtype.kind == "f" and array.dtype != FLOAT and TRACE.get().has_python_floats:
            modelled(array.dtype)  # A Python float would take on this dtype.
        return array
    dtypes = {each.dtype if isinstance(each, Symbol) else np.asarray(each).dtype for each in array.flat}
    if len(dtypes) > 1 or not all(isinstance(each, Symbol) for each in array.flat):
        dtype = np.result_type(*dtypes)
        array = plain(np.frompyfunc(lambda each: Symbol(_term(each, dtype)), 1, 1)(array))
    return array.view(Symbols)


def dtype_of(value: Any) -> Any:
    """Of an operand. For a Python number it is `int` or `float`, which gives way to the dtype that it meets."""
    return type(value) if type(value) in (int, float) else value.dtype


def only_term(result: Any) -> Term:
    """A function's result, as a float."""
    return _term(plain(operand(result)).item(), FLOAT)


def elementwise(build: Callable[..., Term], operands: Sequence[Any], dtypes: Sequence[Any]) -> Any:
    """Convert each operand to its dtype, broadcast them, and build a term from each set of entries."""
    if masks := [each.mask for each in operands if isinstance(each, Selection)]:
        others = [each for each in operands if not isinstance(each, Selection)]
        if any(_nodes(mask) != _nodes(masks[0]) for mask in masks) or any(plain(each).ndim for each in others):
            raise Untraceable(MASKED)
        wholes = [each.whole if isinstance(each, Selection) else each for each in operands]
        return Selection(elementwise(build, wholes, dtypes), masks[0])
    dtypes = [modelled(dtype) for dtype in dtypes]
    each = np.frompyfunc(lambda *entries: Symbol(build(*map(_term, entries, dtypes))), len(operands), 1)
    result = each(*map(plain, operands))
    return operand(result)


def choose(condition: Any, then: Any, otherwise: Any, dtype: DType) -> Any:
    def build(*terms: Term) -> Term:
        return Term(apply("where", *(term.node for term in terms)), dtype)

    return elementwise(build, [operand(each) for each in (condition, then, otherwise)], [BOOL, dtype, dtype])


def _term(entry: Any, dtype: DType) -> Term:
    if isinstance(entry, Symbol):
        return cast(entry.term, dtype)
    if not isinstance(entry, int | float | np.bool_ | np.integer | np.floating):
        raise Untraceable("it uses complex numbers" if np.iscomplexobj(entry) else f"it uses a {type(entry).__name__}")
    return constant_term(entry, dtype)


def _nodes(mask: Symbols) -> tuple[tuple[int, ...], list[Node]]:
    return mask.shape, [each.term.node for each in plain(mask).flat]


def _recorded(ufunc: np.ufunc, method: str, inputs: list[Any], dtype: Any = None, **options: Any) -> Any:
    if ufunc is not np.matmul:
        require_known(ufunc)
    if method in ("reduce", "accumulate"):
        return _folded(ufunc, method, inputs[0], dtype, **options)
    if options or method not in ("__call__", "outer"):
        raise Untraceable(f"it calls {ufunc.__name__} with {next(iter(options), method)}")
    signature = (*[None] * ufunc.nin, None if dtype is None else np.dtype(dtype))
    *loop, result = ufunc.resolve_dtypes((*map(dtype_of, inputs), None), signature=signature, casting="unsafe")
    if ufunc is np.matmul:
        return in_objects(np.matmul, inputs, result)
    if method == "outer":
        inputs = [operand(plain(inputs[0])[(..., *[None] * plain(inputs[1]).ndim)]), inputs[1]]
    return elementwise(lambda *terms: applied(ufunc, terms, modelled(result)), inputs, loop)


def in_objects(product: Callable[..., Any], operands: Sequence[Any], dtype: DType) -> Any:
    """A sum of products, which NumPy works out on objects with their own + and ×."""
    return operand(product(*(plain(elementwise(lambda term: term, [each], [dtype])) for each in operands)))


def _folded(ufunc: np.ufunc, method: str, array: Any, dtype: Any, **options: Any) -> Any:
    """NumPy chooses the dtype, so that a sum of truth values is a count."""
    dtype = modelled(getattr(ufunc, method)(np.ones(1, array.dtype), dtype=dtype).dtype)
    if "initial" in options:
        options["initial"] = Symbol(_term(options["initial"], dtype))
    pair = np.frompyfunc(lambda a, b: Symbol(applied(ufunc, (a.term, b.term), dtype)), 2, 1, identity=None)
    return operand(getattr(pair, method)(plain(array.astype(dtype)), **options))


def _written(result: Any, out: Any) -> Any:
    """What a ufunc returns when it is to write into `out`, as += does."""
    if isinstance(out, Symbol):  # A number cannot change, so += makes a new one.
        return result
    if isinstance(out, Symbols):
        out[...] = result
    elif isinstance(out, Selection):
        out.whole = elementwise(lambda _, term: term, [out, result], [out.dtype] * 2).whole
    elif out.base is None and out.dtype != object:
        # This is right only if nothing reads `out` again, as after y = np.zeros(len(x)); y += x.
        TRACE.get().stale = ref(out)
        return elementwise(lambda _, term: term, [np.zeros(out.shape), result], [out.dtype] * 2)
    else:
        out[...] = plain(result)
    return out
