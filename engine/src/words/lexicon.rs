//! What the words of user interfaces mean. Entries are separated by commas.

/// Wordings that always name one job, so that proof takes one for another.
pub(super) const SYNONYMS: &[&str] = &[
    "next, continue, proceed, go on, next step",
    "back, previous, prev, go back",
    "login, log in, sign in, signin, log on, logon, sign on",
    "logout, log out, sign out, signout, log off, sign off",
    "register, sign up, signup, create account, create an account",
    "delete, remove",
    "save, save changes",
    "ok, okay, got it",
    "accept, agree, i agree, i accept",
    "reject, decline",
    "finish, done",
    "cancel, never mind",
    "close, dismiss",
    "edit, modify",
    "add, new, create",
    "search, find",
    "settings, preferences, configuration, config",
    "cart, basket, bag, trolley, shopping cart, shopping basket, shopping bag",
    "checkout, check out",
    "buy, purchase",
    "place order, place your order",
    "home, homepage, home page",
    "show, view, display",
    "choose, select, pick",
    "refresh, reload",
    "retry, try again",
    "run, execute",
    "start, begin",
    "duplicate, clone",
    "quit, exit",
    "email, e mail, email address, e mail address",
    "phone, telephone, tel, phone number, telephone number",
    "username, user name",
    "postcode, post code, postal code, zip code, zipcode",
    "surname, last name, family name",
    "forename, first name, given name",
    "quantity, qty",
    "coupon, coupon code, promo code, discount code",
    "image, picture",
    "documentation, docs",
    "information, info",
    "navigation, nav",
    "forgot, forgotten, forgot your, forgotten your",
];

/// Wordings that are often one job. They help to pair elements, and prove nothing. Each brings its synonyms along.
pub(super) const RELATED: &[&str] = &[
    "next, forward, weiter, suivant, continuer, siguiente, continuar, 次へ, 続ける, 下一步, 继续",
    "back, zurück, précédent, retour, anterior, atrás, 戻る, 上一步, 返回",
    "register, registration",
    "delete, erase, löschen, entfernen, supprimer, eliminar, borrar, 削除, 删除",
    "save, apply, update, speichern, enregistrer, guardar, 保存",
    "submit, send",
    "confirm, ok, yes",
    "accept, approve, allow",
    "reject, deny, refuse",
    "finish, complete",
    "cancel, abort, abbrechen, annuler, cancelar, キャンセル, 取消",
    "close, hide",
    "edit, change",
    "search, look up, lookup",
    "settings, options",
    "buy, place order",
    "help, support",
    "show, reveal, open",
    "clear, reset",
    "start, get started",
    "price, cost",
    "shipping, delivery",
    "coupon, voucher",
    "image, photo",
    "not found, 404",
];

/// What a picture stands for, and the names and glyphs under which icon sets draw it.
pub(super) const PICTURES: &[&str] = &[
    "delete, trash, bin, 🗑",
    "edit, pencil, pen, ✎, ✏",
    "close, times, x, xmark, cross, ×, ✕, ✖, ✗",
    "add, plus, +",
    "search, magnifier, magnify, magnifying, 🔍, 🔎",
    "settings, gear, cog, ⚙",
    "menu, bars, hamburger, burger, ☰",
    "more, ellipsis, dots, kebab, ⋮, ⋯",
    "back, left, ←, ‹, «, <, ◀",
    "next, right, →, ›, », >, ▶",
    "save, floppy, 💾",
    "refresh, sync, ↻, ⟳",
    "confirm, check, tick, ✓, ✔",
    "home, house, 🏠",
    "email, envelope, mail, ✉",
    "cart, 🛒",
    "help, question, ?",
    "notification, bell, 🔔",
    "print, printer",
    "copy, clipboard",
    "cut, scissors",
    "run, play",
    "user, person",
];

/// Jobs, and the jobs that undo or oppose them. At most 64.
pub(super) const OPPOSITES: &[(&str, &str)] = &[
    ("next", "back"),
    ("login", "logout"),
    ("login", "register"),
    ("save, submit, confirm, next, accept, finish, buy", "cancel, reject, discard"),
    ("save, submit", "clear"),
    ("open", "close"),
    ("expand", "collapse"),
    ("enable, activate", "disable, deactivate"),
    ("on", "off"),
    ("start, run, play, resume", "stop, pause"),
    ("up, above", "down, below"),
    ("left", "right"),
    ("first", "last"),
    ("before", "after"),
    ("more", "less, fewer"),
    ("increase, increment", "decrease, decrement"),
    ("in", "out"),
    ("import", "export"),
    ("upload", "download"),
    ("undo", "redo"),
    ("minimize, minimise, min, minimum", "maximize, maximise, max, maximum"),
    ("ascending, asc", "descending, desc"),
    ("newer, newest", "older, oldest"),
    ("buy", "sell"),
    ("deposit", "withdraw"),
    ("join", "leave"),
    ("include", "exclude"),
    ("public", "private"),
    ("all", "none, selected"),
    ("confirm", "no"),
];

/// Jobs that lose something.
pub(super) const DESTRUCTIVE: &str = "delete, discard, destroy, purge, wipe, revoke, terminate, deactivate";

/// Jobs that are harmless alone, and lose something when they are done to one of the things below.
pub(super) const ENDINGS: &str = "cancel, close, end";
pub(super) const COMMITMENTS: &str = "account, subscription, membership, contract, order, booking, reservation";

/// Words that turn a phrase round.
pub(super) const NEGATIONS: &str = "not, dont, never, without";

/// Words that widen a job to everything.
pub(super) const EVERYTHING: &str = "all, everything, everyone";

/// Words after which a heading names the user, not the screen.
pub(super) const GREETINGS: &str = "welcome, hello, hi, hey, morning, afternoon, evening";

/// Words that say little on their own.
pub(super) const FILLERS: &str = "a, an, the, to, of, for, in, on, at, by, with, and, or, this, that, it, is, are, \
    my, your, our, me, you, now, here, please, click, button, btn, icon, from, as";

/// Words of ids, classes and variables that say what kind of element it is, or nothing at all.
pub(super) const UNTELLING: &str = "anchor, app, box, btn, button, checkbox, container, content, css, cta, div, \
    dropdown, el, elem, element, field, form, has, heading, icon, id, input, is, js, label, lbl, link, lnk, locator, main, \
    page, qa, radio, root, sel, select, selector, tab, test, testid, text, textarea, textbox, txt, wrap, wrapper, xpath";

/// Words in the names of icons that say how they are drawn, not what they show.
pub(super) const ICON_STYLES: &str = "icon, icons, glyphicon, fa, fas, far, fab, fal, fw, bi, mdi, ion, ti, svg, \
    png, gif, jpg, img, o, alt, solid, regular, outline, outlined, fill, filled, sm, lg, xs, material";

/// Words by which a heading says that the page failed or wants a login.
pub(super) const DEAD_ENDS: &str =
    "error, 400, 401, 403, 404, 500, 502, 503, 504, forbidden, unavailable, denied, wrong, oops, expired, login";

/// Keys that start a shortcut, which is no part of a label.
pub(super) const MODIFIER_KEYS: &str = "ctrl, cmd, alt, shift, meta, ⌘, ⇧, ⌥";

/// Articles, which a label may gain or lose. "And" is among them since "&" is punctuation.
pub(super) const ARTICLES: &str = "a, an, the, this, and, der, die, das, dem, eine, einen, le, la, les, un, une, el, los, las, \
    una, een, het, il, uma";

/// Notes that a label may gain or lose in brackets.
pub(super) const BADGES: &str = "new, beta, experimental, optional, required, recommended, neu, nouveau, nuevo";

/// Words that only say to go ahead with what the screen is for.
pub(super) const GO_AHEAD: &str = "next, submit, confirm";

/// Words that make a time or date of a number beside them.
pub(super) const TIMES: &str = "ago, second, sec, minute, min, hour, day, week, month, year, am, pm, jan, january, feb, \
    february, mar, march, apr, april, may, jun, june, jul, july, aug, august, sep, sept, september, oct, october, nov, \
    november, dec, december";

/// Words that are a time or date by themselves.
pub(super) const RELATIVE_TIMES: &str = "ago, now, just, today, yesterday, tomorrow";
