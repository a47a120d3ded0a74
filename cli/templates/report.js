"use strict";

const controls = /** @type {HTMLFormElement} */ (document.getElementById("controls"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const entries = [...document.querySelectorAll("details")];
/** @type {string[] | undefined} Each entry's text in lower case, from the first search on. */
let texts;

/** Hides the entries that the filter or a word of the search rules out. */
function filter() {
  const group = new FormData(controls).get("group");
  const words = search.value.toLowerCase().split(/\s+/);
  const known = (texts ??= entries.map((entry) => (entry.textContent ?? "").toLowerCase()));
  let shown = 0;
  entries.forEach((entry, index) => {
    const fits = (!group || entry.dataset.group === group) && words.every((word) => known[index].includes(word));
    entry.hidden = !fits;
    shown += Number(fits);
  });
  /** @type {HTMLOutputElement} */ (document.getElementById("shown")).value = `${shown} shown`;
}

/**
 * A picture that several entries share is in the file once.
 * @param {HTMLDetailsElement} entry
 */
function borrowScreenshot(entry) {
  const image = /** @type {HTMLImageElement | null} */ (entry.querySelector("img[data-same-as]:not([src])"));
  const original = document.getElementById(image?.dataset.sameAs ?? "");
  if (entry.open && image && original instanceof HTMLImageElement) image.src = original.src;
}

/** @param {number} step 1 for the next entry that is shown, -1 for the one before. */
function moveFocus(step) {
  const shown = entries.filter((entry) => !entry.hidden);
  const current = shown.findIndex((entry) => entry.contains(document.activeElement));
  shown[Math.max(0, current + step)]?.querySelector("summary")?.focus();
}

function switchTheme() {
  const style = document.documentElement.style;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

controls.hidden = entries.length === 0;
controls.addEventListener("input", filter);
controls.addEventListener("submit", (event) => event.preventDefault());
document.getElementById("theme")?.addEventListener("click", switchTheme);
for (const entry of entries) {
  entry.addEventListener("toggle", () => borrowScreenshot(entry));
  if (entry.open) borrowScreenshot(entry);
}
document.addEventListener("keydown", (event) => {
  if (event.target === search || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/") search.focus();
  else if (event.key === "j") moveFocus(1);
  else if (event.key === "k") moveFocus(-1);
  else return;
  event.preventDefault();
});
