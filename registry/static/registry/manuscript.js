// The manuscript view. Without this script, marks are still links to their evidence.

function setUpView(view) {
  const panel = view.querySelector(".panel");
  const doubts = [...view.querySelectorAll(".doubts a")].map((link) => link.hash);
  const firstCard = view.querySelector(".evidence.chosen"); // an excerpt has one, and no summary
  let position = -1;

  function show(hash, mark) {
    for (const chosen of view.querySelectorAll(".chosen")) chosen.classList.remove("chosen");
    const card = view.querySelector(`.evidence[id="${CSS.escape(hash.slice(1))}"]`) ?? firstCard;
    view.classList.toggle("has-choice", Boolean(card));
    if (doubts.includes(hash)) position = doubts.indexOf(hash);
    const counter = view.querySelector(".position");
    if (counter) counter.textContent = doubts.includes(hash) ? `${position + 1} / ${doubts.length}` : "";
    panel.scrollTop = 0;
    if (!card) return;
    card.classList.add("chosen");
    const marks = [...view.querySelectorAll(`.paper [href="#${card.id}"]`)];
    const shown = mark ?? marks.find((each) => each.checkVisibility());
    shown?.classList.add("chosen");
    shown?.closest(".sentence")?.classList.add("chosen");
    if (!mark && !firstCard) (shown ?? view).scrollIntoView({ block: shown ? "center" : "start", inline: "nearest" });
  }

  function choose(hash, mark) {
    history.replaceState(null, "", hash || location.pathname + location.search);
    show(hash, mark);
  }

  view.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="#"]');
    const step = Number(event.target.closest("[data-step]")?.dataset.step);
    if (link) {
      event.preventDefault();
      choose(link.hash, link.matches(".mark") ? link : null);
    } else if (step) {
      const from = position < 0 && step < 0 ? 0 : position;
      choose(doubts.at((from + step) % doubts.length));
    }
  });
  view.addEventListener("change", (event) => {
    if (!event.target.matches(".toolbar input")) return;
    view.dataset.show = event.target.value;
    if (view.getBoundingClientRect().top < 0) view.scrollIntoView();
  });
  document.addEventListener("keydown", (event) => {
    const isInAForm = event.target.closest("form");
    if (event.key === "Escape" && !isInAForm && view.matches(".has-choice")) choose("");
  });

  view.classList.add("scripted");
  // After the browser's own jump to the card, which would otherwise undo the scrolling to its mark.
  window.addEventListener("pageshow", () => requestAnimationFrame(() => show(location.hash)));
  window.addEventListener("hashchange", () => show(location.hash));
  show(location.hash);
}

document.querySelectorAll(".view").forEach(setUpView);
