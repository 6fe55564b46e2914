"""The API's replies, with what a person at a prompt or in a notebook wants of them. They add no fields."""

import csv
import io
import json
from abc import abstractmethod
from dataclasses import asdict
from html import escape
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from pydantic import BaseModel

from approxlab.contract import replies
from approxlab.contract.requests import ExportRequest, FormatName
from approxlab.export import export
from approxlab.library import figures, verdict
from approxlab.library.drawable import Drawable, drawable
from approxlab.number_text import counted
from approxlab.operations.checking import Check, check
from approxlab.refusal import Refusal
from approxlab.runtime.threads import isolated, usual_float_errors
from approxlab.runtime.validation import validated
from approxlab.targets.target import default_names

if TYPE_CHECKING:
    from plotly.graph_objects import Figure  # It is slow to load, and a server never needs it.


class Shown(BaseModel):
    """A result that prints as a few sentences, and shows its plot in Jupyter."""

    @abstractmethod
    def _heading(self) -> str: ...

    @abstractmethod
    def _sentences(self) -> list[str]: ...

    @abstractmethod
    def _figure(self) -> "Figure": ...

    @usual_float_errors()
    def _captioned_figure(self) -> "Figure":
        return figures.captioned(self._figure(), self._heading(), self._sentences())

    def __repr__(self) -> str:
        return "\n  ".join([f"{type(self).__name__}: {self._heading()}", *self._sentences()])

    __str__ = __repr__

    def _repr_html_(self) -> str:
        return f"<p><b>{escape(self._heading())}</b><br>{'<br>'.join(map(escape, self._sentences()))}</p>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """A notebook shows the richest form that it knows. The figure's title holds the verdict too."""
        figure = json.loads(self._captioned_figure().to_json())
        return {"application/vnd.plotly.v1+json": figure, "text/html": self._repr_html_(), "text/plain": repr(self)}


class Measurement(Shown, replies.Measurement):
    """A network beside a target: its `errors`, `worst_at`, `proven_sup`, `floor` and `warnings`.

    `plot()` gives a Plotly figure, and the attributes of `plot` hold the values that it draws.
    """

    if TYPE_CHECKING:
        plot: Drawable  # type: ignore[assignment]

    @overload
    def export(self, format: FormatName, path: None = None) -> bytes: ...

    @overload
    def export(self, format: FormatName, path: str | PathLike[str]) -> Path: ...

    def export(self, format: FormatName, path: str | PathLike[str] | None = None) -> bytes | Path:
        """Write the network to `path`, and return that. Without a path, return the file's bytes."""
        fields: dict[str, Any] = {"network": self.network, "format": format, "domain": self.target.domain}
        if self.target.formula:  # The header of a C file then states the error.
            fields["target"] = {"formula": self.target.formula, "domain": self.target.domain}
            fields["norm"] = "relative" if hasattr(self.errors, "relative") else "sup"
        if self.target.kind == "data" and self.target.variables != list(default_names(len(self.target.domain))):
            fields["inputs"] = self.target.variables
        with isolated():
            return _written(export(validated(ExportRequest, fields)).content, path)

    def check(self) -> Check:
        """Have the checker, which shares no code with the prover, prove the worst error again."""
        return check(self.export("certificate"))

    def _heading(self) -> str:
        return verdict.heading(self)

    def _sentences(self) -> list[str]:
        return self.wording.sentences

    def _figure(self) -> "Figure":
        return figures.fit_figure(self)


class Approximation(Measurement, replies.Approximation):
    """A network that approxlab built: a `Measurement`, with the theorem's `guarantee` and `explanation`."""


def _plot(result: Measurement) -> Drawable:
    return drawable(vars(result)["plot"], result._captioned_figure)


# `plot` is both a field and a method, which pydantic does not allow in the body of a class.
for _kind in (Measurement, Approximation):
    setattr(_kind, "plot", property(_plot, lambda result, plot: vars(result).update(plot=plot)))  # noqa: B010


class ErrorCurve(Shown, replies.ErrorCurve):
    """The errors at several widths, in `points`, and the `rate` at which they fall."""

    @property
    def verdict(self) -> str:
        """What is known of the errors, in words, with any warnings."""
        return " ".join(self._sentences())

    def plot(self) -> "Figure":
        """Error against width, with the floor and the guarantee, as a Plotly figure."""
        return self._captioned_figure()

    def rows(self) -> list[dict[str, float | None]]:
        """One flat record for each width, as `pandas.DataFrame(curve.rows())` takes them."""
        rows = [_row(point) for point in self.points]
        filled = [name for name in rows[0] if any(row[name] is not None for row in rows)]
        return [{name: row[name] for name in filled} for row in rows]

    def export(self, format: Literal["csv", "json"] = "csv", path: str | PathLike[str] | None = None) -> bytes | Path:
        """Write the rows as CSV, or the whole reply as JSON. Without a path, return the file's bytes."""
        if format not in ("csv", "json"):
            raise Refusal("An error curve holds no network. Export it as csv or json.", "format")
        rows, table = self.rows(), io.StringIO()
        csv.writer(table).writerows([rows[0], *(row.values() for row in rows)])
        return _written((table.getvalue() if format == "csv" else self.model_dump_json()).encode(), path)

    def _heading(self) -> str:
        return f"Error against width, at {counted(len(self.points), 'width')}"

    def _sentences(self) -> list[str]:
        return verdict.curve_sentences(self)

    def _figure(self) -> "Figure":
        return figures.curve_figure(self)


def _row(point: replies.CurvePoint) -> dict[str, float | None]:
    groups = {"": point.errors, "spread_": point.spread, "held_out_": point.held_out, "true_": point.true_errors}
    norms = asdict(point.errors)
    return {
        "width": point.width,
        **{prefix + norm: getattr(errors, norm, None) for prefix, errors in groups.items() for norm in norms},
        "floor": point.floor.value if point.floor else None,
        "guarantee": point.guarantee.value if point.guarantee else None,
        "weights": point.weights,
        "plateau": point.plateau,
    }


def _written(content: bytes, path: str | PathLike[str] | None) -> bytes | Path:
    if path is None:
        return content
    file = Path(path).expanduser()
    file.write_bytes(content)
    return file
