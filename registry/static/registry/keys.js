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

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=checkbox], [type=radio]), textarea, select");
  // A held key must not judge one item after another.
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = controlFor(event.key);
  if (!control) return;
  event.preventDefault();
  control.focus({ preventScroll: control.matches("button, [type=radio]") });
  control.click();
});
