/** Plotly's labels as TeX. Whatever a user typed comes out as text, and never as a command. */

const GREEK = {
  ...{ α: "alpha", β: "beta", γ: "gamma", δ: "delta", ε: "varepsilon", ζ: "zeta", η: "eta", θ: "theta", ι: "iota" },
  ...{ κ: "kappa", λ: "lambda", μ: "mu", ν: "nu", ξ: "xi", π: "pi", ρ: "rho", σ: "sigma", τ: "tau", υ: "upsilon" },
  ...{ φ: "varphi", χ: "chi", ψ: "psi", ω: "omega", Γ: "Gamma", Δ: "Delta", Θ: "Theta", Λ: "Lambda", Ξ: "Xi" },
  ...{ Π: "Pi", Σ: "Sigma", Φ: "Phi", Ψ: "Psi", Ω: "Omega" },
};
const SIGNS = {
  ...{ "±": "pm", "×": "times", "·": "cdot", "≤": "le", "≥": "ge", "≠": "ne", "≈": "approx", "∞": "infty" },
  ...{ "√": "surd", "∑": "sum", "∫": "int", "‖": "|", "→": "to", "∈": "in", "◯": "bigcirc", "∂": "partial" },
};
/** @type {Record<string, string>} */
const WRITTEN = {
  ...Object.fromEntries(Object.entries({ ...GREEK, ...SIGNS }).map(([sign, name]) => [sign, `$\\${name}$`])),
  ...Object.fromEntries([..."#$%&_{}"].map((sign) => [sign, `\\${sign}`])),
  ...Object.fromEntries([..."<>|"].map((sign) => [sign, `$${sign}$`])),
  ...{ "\\": "\\textbackslash{}", "^": "\\textasciicircum{}", "~": "\\textasciitilde{}", '"': "{''}", "`": "{`}" },
  ...{ "−": "$-$", "′": "$'$", 𝔼: "E" },
};
const RAISED = /[⁰¹²³⁴-⁹⁺⁻ⁿ]+/u;
const LOWERED = /[₀-₉₊₋ᵢⱼₖₙ]+/u;
const PIECE = new RegExp(`${RAISED.source}|${LOWERED.source}|.`, "gsu");

/** @param {string} piece One character, or a run of raised or lowered ones. */
function written(piece) {
  const plain = piece.normalize("NFKC").replace("−", "-");
  if (RAISED.test(piece)) return `$^{${plain}}$`;
  if (LOWERED.test(piece)) return `$_{${plain}}$`;
  return WRITTEN[piece] ?? (/[\s\p{C}]/u.test(piece) ? " " : piece);
}

/** In braces, so that a comma or a bracket cannot end an option. @param {unknown} label In Plotly's subset of HTML. */
export function texOf(label) {
  // A user's own < and & come as entities, so every tag is the page's.
  const text = String(label ?? "")
    .replace(/<br>/g, " ")
    .replace(/<\/?(b|i|span|sub|sup)\b[^>]*>/g, "")
    .replace(/&#(\d+);/g, (_, code) => String.fromCodePoint(Number(code)));
  return `{${text.normalize("NFC").replace(PIECE, written)}}`;
}
