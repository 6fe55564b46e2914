/** A list in which a choice that cannot work is disabled, under its reason. */

import { make, rebuild } from "../page/dom.js";

/**
 * Fill a list. The choices that have a `reason` come last, disabled and grouped by it.
 * @param {HTMLSelectElement} select
 * @param {{name: string, title: string, reason?: string}[]} choices
 * @param {string} value
 */
export function offer(select, choices, value) {
  rebuild(select, choices, () => {
    const under = (/** @type {string | undefined} */ reason) =>
      choices
        .filter((choice) => choice.reason === reason)
        .map(({ name, title }) =>
          make("option", { value: name, disabled: Boolean(reason), title: reason ?? "" }, title),
        );
    const reasons = new Set(choices.flatMap(({ reason }) => reason ?? []));
    return [
      ...under(undefined),
      ...[...reasons].map((reason) => make("optgroup", { label: reason.split(". ")[0] }, ...under(reason))),
    ];
  });
  select.value = value;
}
