// Loaded before Appium. In a session with the capability `appium:likeUiAutomator2`, the fake driver keeps
// its elements as UiAutomator2's server does:
// - it remembers the 500 that were last found or used;
// - after a redraw, here any click, it restores only those that a single find gave last;
// - each find of nothing sits out the implicit wait. Those are counted, as every element's attribute `waits`.

import { createRequire } from "node:module";
import { env } from "node:process";

const require = createRequire(`${env.APPIUM_HOME}/`);
const { errors } = require("appium/driver");
const finding = require("@appium/fake-driver/build/lib/commands/find");
const elements = require("@appium/fake-driver/build/lib/commands/element");

const CACHE_SIZE = 500;

function replace(commands, name, command) {
  const plain = commands[name];
  commands[name] = function (...rest) {
    if (!this.opts.likeUiAutomator2) return plain.apply(this, rest);
    this.cache ??= new Map();
    return command.call(this, () => plain.apply(this, rest), ...rest);
  };
}

function remember(cache, id, entry) {
  cache.delete(id);
  cache.set(id, entry);
  if (cache.size > CACHE_SIZE) cache.delete(cache.keys().next().value);
}

replace(finding, "findElOrEls", async function (plain, _strategy, _selector, many) {
  let found = [];
  try {
    const reply = await plain();
    found = [reply].flat();
    return reply;
  } finally {
    this.waits = (this.waits ?? 0) + Number(found.length === 0);
    for (const { ELEMENT } of found) remember(this.cache, ELEMENT, { single: !many, stale: false });
  }
});

replace(elements, "getElement", function (plain, id) {
  const entry = this.cache.get(id);
  if (!entry) throw new errors.NoSuchElementError(`element ${id} has left the cache`);
  if (entry.stale && !entry.single) throw new errors.StaleElementReferenceError(`element ${id} cannot be restored`);
  remember(this.cache, id, { ...entry, stale: false });
  return plain();
});

replace(elements, "click", async function (plain) {
  await plain();
  for (const entry of this.cache.values()) entry.stale = true;
});

replace(elements, "getElementRect", async function (_plain, id) {
  const [x, y, right, bottom] = this.getElement(id).nodeAttrs.bounds.match(/\d+/g).map(Number);
  return { x, y, width: right - x, height: bottom - y };
});

replace(elements, "getAttribute", async function (plain, name, id) {
  const { nodeAttrs, tagName } = this.getElement(id);
  return { ...nodeAttrs, class: tagName, waits: String(this.waits) }[name] ?? plain();
});
