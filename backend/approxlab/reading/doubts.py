"""The places where a formula has two natural readings.

The parser asks `Doubts.other` at each. Parsing again with one kind of doubt reversed gives the other reading.
"""

from dataclasses import dataclass, field
from enum import Enum


class Doubt(Enum):
    """Each value is what sets the usual reading apart, and then the other one."""

    EXPONENT = "with the short exponent", "with the long exponent"  # e^2x
    DENOMINATOR = "with the short denominator", "with the long denominator"  # 1/2x
    ARGUMENT = "with the short argument", "with the long argument"  # sin x/2, √2x
    RADICAND = "with the whole product under the root", "with only the number under the root"  # sqrt 2x
    FUNCTION_POWER = "with the digits as a power", "with the digits as a factor"  # sin2(x)
    FUNCTION_FACTOR = "with the digits as a factor", "with the digits as a power or a base"  # sin2 x, log3 x
    INVERSE = "with −1 marking the inverse", "with −1 as a factor"  # tan-1(x)
    BASE = "with 2 as the base", "with 2 as a factor"  # log2x
    LOST_POWER = "as a product", "as a power"  # (x+1)2, e(x)
    DEPENDENCE = "as a product", "with the brackets naming an argument"  # y(x)
    ROUND_INDEX = "with the brackets as an index", "as a product"  # x(1)
    BARE_INDEX = "with the digits as an index", "with the digits as a power"  # x2, without x1
    FROM_ONE = "counting from 1", "counting from 0"  # x[1]*x[2]
    FROM_ZERO = "counting from 0", "counting from 1"  # x[:,1]*x[:,2]
    PRECEDENCE = "as a spreadsheet computes it", "as in mathematics"  # =-A1^2, =3^A1^2
    LEFT_POWER = "as MATLAB computes it", "as in mathematics"  # @(x) 2^x^2
    CHAIN = "with one comparison after the other", "as in mathematics"  # =0<A1<1, x => 0 < x < 1
    WHOLE_DIVISION = "with whole numbers divided as C divides them", "with exact division"  # 1/2*expf(x)
    WHOLE_ABS = "with the abs of C++", "with the abs of C, which drops the fraction"  # abs(x)*M_PI
    MASKS = "with conditions added as numbers", "with conditions added as NumPy adds them"  # lambda x: (x>0)+(x>1)
    SINC = "with NumPy's sinc", "with SymPy's sinc"  # lambda x: sinc(x)
    REMAINDER = "with NumPy's remainder", "with the remainder of Python's math"  # lambda x: remainder(x, 1)
    TRENDLINE = "with e as part of a number", "with e raised to a power"  # 4e-3x
    LOWERED_RATE = "with a difference", "with e raised to a power"  # y = e-0.5x
    RAISED_RATE = "with e raised to a power", "with e as a factor"  # 2E+03e-0.5x
    CELL_ORDER = "with the cells in the formula's order", "with the cells in the sheet's order"  # =C2/A2
    SEPARATOR = "with commas between arguments", "with decimal commas"  # =LOG(2,5*A1)
    DECIMAL = "with decimal commas", "with commas between arguments"  # max(x;0,25)
    THOUSANDS = "with decimal commas", "with commas marking thousands"  # =1,250*A1


@dataclass
class Doubts:
    reversed: frozenset[Doubt] = frozenset()
    met: list[Doubt] = field(default_factory=list)

    def other(self, doubt: Doubt) -> bool:
        """Note the doubt, and say whether this parse takes its other reading."""
        if doubt not in self.met:
            self.met.append(doubt)
        return doubt in self.reversed
