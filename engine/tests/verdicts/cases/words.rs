//! Labels that change.

use healing_locator_engine::decision::Reason::{MeaningChanged, Removed, Unproven};

use super::{Case, declines, heals};

#[rustfmt::skip]
pub fn meanings() -> Vec<Case> {
    let form = |id: &str, label: &str| format!("<form><label>Email <input name=email></label><button id={id} @>{label}</button></form>");
    let same = |name, old: &str, new: &str| heals(name, form("a", old), form("b", new));
    let other = |name, reason, old: &str, new: &str| declines(name, reason, form("a", old), form("b", new));
    vec![
        same("26a: Continue to Next", "Continue", "Next"),
        heals("26a: with nothing else on the page", "<form><button id=a @>Continue</button></form>", "<form><button id=b @>Next</button></form>"),
        same("26a: Sign in to Log in", "Sign in", "Log in"),
        other("26a: a longer wording", Unproven, "Continue", "Continue to payment"),
        same("26a: one word for its synonym", "Add to cart", "Add to basket"),
        same("26a: case, accents and an ellipsis", "Créer", "CREER…"),
        same("26a: a counter", "Inbox (3)", "Inbox (12)"),
        same("26a: a badge", "Inbox <span>3</span>", "Inbox <span>12</span>"),
        other("26a: a script without spaces", Unproven, "注文を確定", "注文を確定する"),
        same("26a: text to a named icon", "Search", "<i class=icon-search style='display:inline-block;width:16px;height:16px'></i>"),
        same("26a: text to a glyph", "Close", "×"),
        same("26a: text to a picture of it", "Delete", "<i class='fa fa-trash' style='display:inline-block;width:16px;height:16px'></i>"),
        heals("26a: text to a tooltip", form("a", "Print"), form("b title=Print", "<svg width=16 height=16><path d='M1 1h9v9z'/></svg>")),
        heals("26a: other words, the same link", "<h1>Shop</h1><a href=/orders @>Purchases</a>", "<h1>Shop</h1><a href=/orders @>History</a>"),
        other("26b: Continue to Back", MeaningChanged, "Continue", "Back"),
        declines("26b: with nothing else on the page", MeaningChanged, "<form><button id=a @>Continue</button></form>", "<form><button id=b>Back</button></form>"),
        other("26b: Sign in to Sign up", MeaningChanged, "Sign in", "Sign up"),
        other("26b: a word undone", MeaningChanged, "Publish post", "Unpublish post"),
        other("26c: Continue to Delete account", MeaningChanged, "Continue", "Delete account"),
        other("26c: Save to Delete", MeaningChanged, "Save", "Delete"),
        other("26c: a destructive addition", MeaningChanged, "Continue", "Delete and continue"),
        other("26: another number", MeaningChanged, "Track 1", "Track 2"),
        other("26: another percentage", MeaningChanged, "90%", "95%"),
        other("26: another object", Unproven, "Add user", "Add group"),
        other("26: another object in a long label", Unproven, "Send weekly report to managers", "Send weekly report to customers"),
        other("26: a wider reach", MeaningChanged, "Delete", "Delete all"),
        other("26: an unrelated job", Unproven, "Continue", "Call us"),
        other("26: text to an unrelated icon", Unproven, "Save", "<i class='fa fa-bell'></i>"),
        declines("26: the same id, the opposite job", MeaningChanged, form("a", "Next"), form("a", "Back")),
        declines("26: a submit becomes a reset", MeaningChanged, form("a type=submit", "Continue"), form("b type=reset", "Next")),
        same("26a: two words become one", "Full screen", "Fullscreen"),
        same("26a: a shortcut is added", "Table", "Table (Ctrl+Shift+T)"),
        same("26a: an object is added", "Save", "Save changes"),
        other("26a: a known job gets an article", Unproven, "Add", "Add a note"),
        other("26a: a word that starts like a negation", Unproven, "Save", "Save note"),
        same("26a: a timing", "Run checks 12 ms", "Run checks 31 ms"),
        same("26a: digits are grouped", "Show 2500 rows", "Show 2,500 rows"),
        other("26: another delay", MeaningChanged, "100 ms", "200 ms"),
        other("26: a cancel gains an object", MeaningChanged, "Cancel", "Cancel subscription"),
        other("26: a shortcut alone is the same", Unproven, "Bold (Ctrl+B)", "Bookmark (Ctrl+B)"),
        other("26: a deletion gains an account", MeaningChanged, "Delete", "Delete account"),
        other("26: a variant of the job", Unproven, "Save", "Save as template"),
        other("26: another way to do the job", Unproven, "Sign in", "Sign in with a passkey"),
        other("26: a noun becomes a verb", Unproven, "Reports", "Report a problem"),
        declines("26: a class is handed to another job", Unproven, form("a class=print", "Print"), form("b class=print", "Donate")),
    ]
}

#[rustfmt::skip]
pub fn evidence() -> Vec<Case> {
    let page = |control: &str| format!("<h1>Greenhouse</h1><p>All is well.</p>{control}<a href=/help>Help</a>");
    let same = |name, old: &str, new: &str| heals(name, page(old), page(new));
    let other = |name, reason, old: &str, new: &str| declines(name, reason, page(old), page(new));
    let icon = |name: &str, id: &str, path: &str| format!("<svg hidden><symbol id={id}><path d='{path}'/></symbol></svg><button {name} @><svg width=16 height=16><use href=#{id} /></svg></button>");
    let form = |heading: &str, label: &str| format!("<h1>{heading}</h1><form action=/go><label>Code <input name=code></label><button @>{label}</button></form>");
    vec![
        same("a test id proves other words", "<button data-testid=water @>Water</button>", "<button data-testid=water @>Irrigate</button>"),
        other("a counted test id does not", Unproven, "<button data-testid=action-2 @>Water</button>", "<button data-testid=action-2 @>Harvest</button>"),
        other("nor one that two share", Unproven, "<button data-testid=tool @>Water</button><button data-testid=tool>Air</button>", "<button data-testid=tool @>Harvest</button><button data-testid=tool>Air</button>"),
        other("nor a button's name", Unproven, "<button name=job @>Water</button>", "<button name=job @>Harvest</button>"),
        other("nor a link to nowhere", Unproven, "<a href=# @>Water</a>", "<a href=# @>Harvest</a>"),
        other("a test id does not excuse an opposite", MeaningChanged, "<button data-testid=pump @>Einschalten</button>", "<button data-testid=pump>Ausschalten</button>"),
        same("a form name proves another label", "<label>Depth <input name=depth @></label>", "<label>How deep? <input name=depth @></label>"),
        other("a placeholder does not", Unproven, "<label>Depth <input placeholder=cm @></label>", "<label>Width <input placeholder=cm @></label>"),
        other("another job in another language", Unproven, "<button @>Полить грядку</button>", "<button @>Убрать грядку</button>"),
        other("a job becomes its state", Unproven, "<button @>Follow</button>", "<button @>Following</button>"),
        same("another spelling", "<button @>Organisation</button>", "<button @>Organization</button>"),
        same("a word that repeats the screen", "<button @>Remove</button>", "<button @>Remove greenhouse</button>"),
        other("a word that does not", Unproven, "<button @>Remove</button>", "<button @>Remove sensor</button>"),
        other("synonyms that the screen tells apart", Removed, "<button @>Remove</button><button>Delete</button>", "<button>Delete</button>"),
        other("the same text for another record", Unproven, "<button aria-label='Open bed North' @>Open</button>", "<button aria-label='Open bed South' @>Open</button>"),
        same("a symbol is renamed", &icon("", "drop", "M1 1h9"), &icon("", "s17", "M1 1h9")),
        other("a symbol gives way to another", Unproven, &icon("", "drop", "M1 1h9"), &icon("", "s17", "M2 2v9")),
        other("an icon stays and its job changes", Unproven, &icon("aria-label=Water", "i", "M1 1h9"), &icon("aria-label=Harvest", "i", "M1 1h9")),
        other("another emoji", Unproven, "<button @>🌱</button>", "<button @>🥀</button>"),
        same("a hidden file field", "<label>Plan <input type=file id=a hidden @></label>", "<label>Plan <input type=file id=b hidden @></label>"),
        other("another hidden file field", Unproven, "<label>Plan <input type=file id=a hidden @></label>", "<label>Photo <input type=file id=b hidden @></label>"),
        other("an unlabelled radio button with another value", Unproven, "<input type=radio name=c value=red><input type=radio name=c value=teal @>", "<input type=radio name=c value=red><input type=radio name=c value=pink @>"),
        other("an option with more words", MeaningChanged, "<select><option>Mint<option @>Basil</select>", "<select><option>Mint<option>Thai basil</select>"),
        heals("the only submit said what the screen does", form("Unlock the shed", "Unlock"), form("Unlock the shed", "Continue")),
        declines("the only submit has another label", Unproven, form("Shed", "Knock"), form("Shed", "Ring").replace("<button", "<p>Be patient.</p><a href=/lost>Lost it?</a><div><button")),
    ]
}

#[rustfmt::skip]
pub fn slips() -> Vec<Case> {
    let page = |control: &str| format!("<h1>Greenhouse</h1><p>All is well.</p>{control}<a href=/help>Help</a>");
    let same = |name, old: &str, new: &str| heals(name, page(old), page(new));
    let other = |name, reason, old: &str, new: &str| declines(name, reason, page(old), page(new));
    let link = |text: &str| format!("<a href=/rota @>{text}</a>");
    let icon = |attrs: &str| format!("<button {attrs} @><svg width=16 height=16><path d='M1 1h9v9z'/></svg></button>");
    let field = |id: &str, label: &str| format!("<label>{label} <input id={id} name=reading @></label>");
    vec![
        other("a link shows undefined", MeaningChanged, &link("Rota"), &link("undefined")),
        other("a link shows its key", MeaningChanged, &link("Rota"), &link("menu.timetable")),
        other("a link shows its template", MeaningChanged, &link("Rota"), &link("{{ title }}")),
        other("a link shows a short key", Unproven, &link("Rota"), &link("nav.rota")),
        other("a link gains a price", Unproven, &link("Join"), &link("Join for £9")),
        other("a field has another unit", Unproven, &field("f1", "Depth (cm)"), &field("f2", "Depth (in)")),
        same("an address excuses a word that is not spelled", &link("Rota"), &link("Duties")).by("a.gone, a"),
        other("but not one that is", Unproven, &link("Rota"), &link("Duties")).by("//a[.='Rota']"),
        other("nor a word more on it", Unproven, &link("Rota"), &link("Old rota")).by("//a[.='Rota']"),
        same("a form name excuses a label", &field("f1", "Warmth"), &field("f2", "Heat")).by("#f1"),
        other("but not one that the id spells", Unproven, &field("warmth", "Warmth"), &field("damp", "Damp")).by("#warmth"),
        other("words change places around an arrow", Unproven, "<button @>Shed → Bed</button>", "<button @>Bed → Shed</button>"),
        other("a tooltip gains a word", Unproven, &icon("title=Flush"), &icon("title='Hard flush'")),
        same("an icon gains a tooltip", &icon(""), &icon("title=Flush")),
        same("a menu's opener is called otherwise", &icon("aria-expanded=false aria-label=Dots"), &icon("aria-expanded=false aria-label=Tasks")),
        other("a placeholder that the locator spells", Unproven, "<label>Find <input placeholder=Seeds @></label>", "<label>Find <input placeholder=Tools @></label>").by("[placeholder=Seeds]"),
    ]
}
