// Conveniences only: every page works without them.

for (const time of document.querySelectorAll("time[datetime]")) {
  time.title = time.textContent;
  const style = { dateStyle: "medium", timeStyle: "short" };
  time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, style);
}

// A key presses the control that shows it. A held key must not judge one item after another.
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    event.target.closest("details[open]")?.removeAttribute("open");
    event.target.blur();
  }
  const isTyping = event.target.matches("input:not([type=checkbox]), textarea, select");
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!control) return;
  event.preventDefault();
  control.focus();
  control.click();
});

for (const summary of document.querySelectorAll(".reasoned summary")) {
  summary.addEventListener("click", (event) => {
    event.preventDefault();
    const details = summary.parentElement;
    details.open = !details.open;
    if (details.open) details.querySelector("[name=reason]").focus();
  });
}

// A second press while the first is on its way sends nothing.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  const question = event.submitter?.dataset.confirm;
  if (form.ariaBusy || (question && !confirm(question))) event.preventDefault();
  else form.ariaBusy = "true";
});
window.addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});

const drop = document.querySelector(".drop");
drop?.addEventListener("dragover", (event) => event.preventDefault());
drop?.addEventListener("drop", (event) => {
  event.preventDefault();
  drop.querySelector("input").files = event.dataTransfer.files;
});

async function watch(panel) {
  const reply = await fetch(panel.dataset.watch).catch(() => null); // the server may be restarting
  if (reply?.redirected || reply?.status === 404) return location.reload();
  if (reply?.ok) {
    const { open, done, total, note } = await reply.json();
    if (!open) return location.reload();
    if (total) Object.assign(panel.querySelector("progress"), { max: total, value: done });
    if (note) panel.querySelector("p").textContent = total ? `${done} / ${total} · ${note}` : note;
  }
  setTimeout(watch, 500, panel);
}
document.querySelectorAll("[data-watch]").forEach(watch);
