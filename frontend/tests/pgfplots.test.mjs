import assert from "node:assert/strict";
import { test } from "node:test";
import { pgfplotsOf } from "../js/plotting/pgfplots/figure.js";
import { texOf } from "../js/plotting/pgfplots/text.js";
import { asText } from "../js/plotting/style.js";

const texFor = (traces, layout) => pgfplotsOf({ traces, layout, width: 600, height: 400 }, new Map());

test("a user's text stays text", () => {
  assert.equal(texOf(asText("\\input{a} 5% & #_")), "{\\textbackslash{}input\\{a\\} 5\\% \\& \\#\\_}");
  assert.equal(texOf(asText("<b>$$\n^^")), "{$<$b$>$\\$\\$ \\textasciicircum{}\\textasciicircum{}}");
  assert.equal(texOf(asText("&#92;")), "{\\&\\#92;}");
});

test("the page's signs become mathematics", () => {
  assert.equal(texOf("<b>ε</b> 2×10⁻¹² x₁"), "{$\\varepsilon$ 2$\\times$10$^{-12}$ x$_{1}$}");
  assert.equal(texOf("±ε −σ"), "{$\\pm$$\\varepsilon$ $-$$\\sigma$}");
});

test("gaps stay gaps, and a hidden trace is left out", () => {
  const shown = { type: "scatter", name: "Shown", x: [0, null, 1], y: [2, null, 3] };
  const tex = texFor([shown, { ...shown, name: "Hidden", visible: "legendonly" }], {});
  assert.match(tex, /x y\n0 2\nnan nan\n1 3\n/);
  assert.doesNotMatch(tex, /Hidden/);
});

test("a range too fine for TeX is moved to 0, and its title says so", () => {
  const yaxis = { range: [999_999, 1_000_001], title: { text: "g" } };
  const tex = texFor([{ type: "scatter", x: [0, 1], y: [999_999.75, 1_000_000.5] }], { yaxis });
  assert.match(tex, /\n0 -0.25\n1 0.5\n/);
  assert.match(tex, /ylabel=\{g \$-\$ 1000000\}/);
});
