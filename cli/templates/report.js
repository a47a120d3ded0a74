"use strict";

const controls = /** @type {HTMLFormElement} */ (document.getElementById("controls"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const entries = /** @type {HTMLDetailsElement[]} */ ([...document.querySelectorAll(".entry")]);
/** @type {string[] | undefined} Each entry's text in lower case, from the first search on. */
let texts;

/**
 * Without the words of the old screen, which most entries would share.
 * @param {Element} entry
 * @returns {string}
 */
function textOf(entry) {
  const parts = entry.querySelectorAll("summary, .body > div > :not(.sketch)");
  return [...parts].map((part) => part.textContent).join(" ").toLowerCase();
}

/** Hides the entries that the filter or a word of the search rules out. */
function filter() {
  const group = new FormData(controls).get("group");
  const words = search.value.toLowerCase().split(/\s+/);
  const known = (texts ??= entries.map(textOf));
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
function borrowPictures(entry) {
  for (const gap of entry.open ? entry.querySelectorAll("[data-same-as]") : []) {
    const copy = document.getElementById(gap.getAttribute("data-same-as") ?? "")?.cloneNode(true);
    if (!(copy instanceof Element)) continue;
    copy.removeAttribute("id");
    gap.replaceWith(copy);
  }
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
  entry.addEventListener("toggle", () => borrowPictures(entry));
  if (entry.open) borrowPictures(entry);
}
document.addEventListener("keydown", (event) => {
  if (event.target === search || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/") search.focus();
  else if (event.key === "j") moveFocus(1);
  else if (event.key === "k") moveFocus(-1);
  else return;
  event.preventDefault();
});
