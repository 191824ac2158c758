// A key presses the control that shows it. Of several, it is the one that can be seen.
function controlFor(key) {
  const shown = [...document.querySelectorAll(`[data-key="${CSS.escape(key)}"]`)].filter((control) =>
    control.checkVisibility(),
  );
  const onScreen = (control) => {
    const { top, bottom } = control.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  };
  return shown.find(onScreen) ?? shown[0];
}

// Whoever types words while no field has the focus must not judge anything with their letters.
const PAUSE_AFTER_TYPING = 1000;
let lastStrayLetter = -Infinity;

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=checkbox], [type=radio]), textarea, select");
  // A held key must not judge one item after another.
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = controlFor(event.key);
  if (!control || event.timeStamp - lastStrayLetter < PAUSE_AFTER_TYPING) {
    if (/^\p{L}$/u.test(event.key)) lastStrayLetter = event.timeStamp;
    return;
  }
  event.preventDefault();
  control.focus({ preventScroll: control.matches("button, [type=radio]") });
  control.click();
});
