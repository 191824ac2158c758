// Conveniences only: every page works without them.

for (const time of document.querySelectorAll("time[datetime]")) {
  time.title = time.textContent;
  const style = { dateStyle: "medium", timeStyle: "short" };
  time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, style);
}

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  event.target.closest("details[open]")?.removeAttribute("open");
  event.target.blur();
});

// On a narrow screen a list's cells are stacked, and each then shows its column's heading.
const headings = [...document.querySelectorAll("#result_list thead th")].map((cell) => cell.textContent.trim());
for (const cell of document.querySelectorAll("#result_list tbody td")) cell.dataset.heading = headings[cell.cellIndex];

for (const summary of document.querySelectorAll(".reasoned summary")) {
  summary.addEventListener("click", (event) => {
    event.preventDefault();
    const details = summary.parentElement;
    details.open = !details.open;
    if (details.open) details.querySelector("input:not([type=hidden])").focus();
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

// A refusal brings the page back with its forms empty, so what was typed is kept in this tab, and put back.
const typedFields = (form) =>
  [...form.elements].filter((field) => field.name && !field.matches("button, [type=hidden], [type=password], [type=file]"));
const formName = (form) => {
  const fixed = [...form.querySelectorAll("[type=hidden]:not([name=csrfmiddlewaretoken], [name=next])")];
  const names = typedFields(form).map((field) => field.name);
  return JSON.stringify([form.getAttribute("action"), fixed.map((field) => field.value), names]);
};
document.addEventListener("submit", ({ target: form }) => {
  const values = typedFields(form).map((field) => [field.value, field.checked]);
  sessionStorage.typed = JSON.stringify({ name: formName(form), values, cardId: form.closest(".evidence")?.id });
});

function restoreTyped({ name, values, cardId }, refusal) {
  const card = document.getElementById(cardId);
  if (card) {
    card.querySelector("h2").after(refusal); // the page is about to scroll to the card's mark
    location.hash = cardId;
  }
  const form = [...(card ?? document).querySelectorAll("form")].find((each) => formName(each) === name);
  if (!form) return;
  typedFields(form).forEach((field, index) => ([field.value, field.checked] = values[index]));
  form.closest("details")?.setAttribute("open", "");
}
const refusal = document.querySelector(".message.refusal");
if (refusal && sessionStorage.typed) restoreTyped(JSON.parse(sessionStorage.typed), refusal);
if (!document.querySelector("[data-watch]")) sessionStorage.removeItem("typed"); // a job may yet be refused

for (const button of document.querySelectorAll("[data-tick-all]")) {
  button.addEventListener("click", () => {
    for (const box of button.form.querySelectorAll("[type=checkbox]")) box.checked = true;
  });
}

for (const drop of document.querySelectorAll(".drop")) {
  drop.addEventListener("dragover", (event) => event.preventDefault());
  drop.addEventListener("drop", (event) => {
    event.preventDefault();
    drop.querySelector("input").files = event.dataTransfer.files;
  });
}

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
