/** Showing the state in input boxes without overwriting what the user is typing. */

/** Show a value in a box, unless the user is typing there. @param {HTMLInputElement} input @param {unknown} value */
export function showValue(input, value) {
  if (document.activeElement !== input || input.dataset.typing !== "true") input.value = String(value ?? "");
}

/** Let `showValue` overwrite every box again, as it must when another experiment is opened. */
export function forgetTyping() {
  for (const input of document.querySelectorAll("input")) input.dataset.typing = "false";
}

export function watchTyping() {
  for (const [event, typing] of [
    ["input", "true"],
    ["focusout", "false"],
  ]) {
    document.addEventListener(event, ({ target }) => {
      if (target instanceof HTMLInputElement && target.type !== "range") target.dataset.typing = typing;
    });
  }
}
