"""The plot of a network that has been measured, for any kind of target."""

from approxlab.measure.assessment import Assessment
from approxlab.model.network import Network
from approxlab.present.field_plot import FieldPlot, field_plot
from approxlab.present.plot import Plot, curve_plot, data_plot
from approxlab.present.rows_plot import RowsPlot, rows_plot
from approxlab.present.view import PlotView
from approxlab.targets.kinds import ByKind

plot_of: ByKind[[Network, Assessment, PlotView], Plot | FieldPlot | RowsPlot] = ByKind(
    curve=curve_plot, field=field_plot, data=data_plot, rows=rows_plot
)
