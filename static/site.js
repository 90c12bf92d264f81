// Conveniences only: every page works without this file.
"use strict";

function enhance(root) {
  for (const button of root.querySelectorAll("[data-copy]")) button.hidden = !navigator.clipboard;
  for (const button of root.querySelectorAll("[data-without-script]")) button.hidden = true;
  const proposal = root.querySelector("[data-proposed-title]");
  if (proposal) document.querySelector("[name=title]").placeholder = proposal.dataset.proposedTitle;
}
enhance(document);
document.addEventListener("htmx:afterSwap", (event) => enhance(event.target));

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  await navigator.clipboard.writeText(target.dataset.copy);
  target.textContent = "Copied";
});

for (const zone of document.querySelectorAll(".drop")) {
  const input = zone.querySelector("input");
  zone.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    const chosen = new DataTransfer();
    for (const file of [...input.files, ...event.dataTransfer.files]) chosen.items.add(file);
    input.files = chosen.files;
  });
}

const queue = [...document.querySelectorAll("[data-queue-item]")];
queue[0]?.focus({ preventScroll: true });
document.addEventListener("keydown", (event) => {
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  if (event.target.matches("[data-submits]") && hasModifier && event.key === "Enter") event.target.form.requestSubmit();
  if (hasModifier || event.repeat || !queue.length) return;
  const item = event.target.closest("[data-queue-item]");
  const step = { j: 1, k: -1 }[event.key];
  if (step) queue[Math.max(0, queue.indexOf(item) + step)]?.focus();
  else if (["y", "n", "o"].includes(event.key)) item?.querySelector(`[data-key=${event.key}]`).click();
});
