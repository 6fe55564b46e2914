/** Numbers as people type them. */

/** The value of text such as `0,5` or `−2π`, or NaN if it is not clearly one number. @param {string} text */
export function typedNumber(text) {
  const plain = text.replace(/\s/g, "").replace(/[−–]/g, "-").toLowerCase();
  // "1,500" is 1500 in some countries and 1.5 in others.
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(plain)) return Number.NaN;
  const match = /^([-+]?)(\d*[.,]?\d*(?:e[-+]?\d+)?)[*·]?(π|pi|e)?(?:\/(\d+))?$/.exec(plain);
  if (!match || !(match[2] || match[3])) return Number.NaN;
  const unit = match[3] ? (match[3] === "e" ? Math.E : Math.PI) : 1;
  const value = (Number(`${match[1]}${match[2].replace(",", ".") || 1}`) * unit) / Number(match[4] ?? 1);
  return Number.isFinite(value) ? value : Number.NaN;
}
