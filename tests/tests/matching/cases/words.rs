//! Labels that change.

use healing_locator_engine::decision::Reason::{LowConfidence, MeaningChanged};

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
        same("26a: a longer wording", "Continue", "Continue to payment"),
        same("26a: one word for its synonym", "Add to cart", "Add to basket"),
        same("26a: case, accents and an ellipsis", "Créer", "CREER…"),
        same("26a: a counter", "Inbox (3)", "Inbox (12)"),
        same("26a: a badge", "Inbox <span>3</span>", "Inbox <span>12</span>"),
        same("26a: a script without spaces", "注文を確定", "注文を確定する"),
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
        other("26: another object", LowConfidence, "Add user", "Add group"),
        other("26: another object in a long label", LowConfidence, "Send weekly report to managers", "Send weekly report to customers"),
        other("26: a wider reach", MeaningChanged, "Delete", "Delete all"),
        other("26: an unrelated job", LowConfidence, "Continue", "Call us"),
        other("26: text to an unrelated icon", LowConfidence, "Save", "<i class='fa fa-bell'></i>"),
        declines("26: the same id, the opposite job", MeaningChanged, form("a", "Next"), form("a", "Back")),
        declines("26: a submit becomes a reset", MeaningChanged, form("a type=submit", "Continue"), form("b type=reset", "Next")),
        same("26a: two words become one", "Full screen", "Fullscreen"),
        same("26a: a shortcut is added", "Insert table", "Table (Ctrl+Shift+T)"),
        same("26a: an object is added", "Save", "Save changes"),
        same("26a: a known job gets an article", "Add", "Add a note"),
        same("26a: a word that starts like a negation", "Save", "Save note"),
        same("26a: a timing", "Run checks 12 ms", "Run checks 31 ms"),
        same("26a: digits are grouped", "Show 2500 rows", "Show 2,500 rows"),
        other("26: another delay", MeaningChanged, "100 ms", "200 ms"),
        other("26: a cancel gains an object", MeaningChanged, "Cancel", "Cancel subscription"),
        other("26: a shortcut alone is the same", LowConfidence, "Bold (Ctrl+B)", "Bookmark (Ctrl+B)"),
        other("26: a deletion gains an account", MeaningChanged, "Delete", "Delete account"),
        other("26: a variant of the job", LowConfidence, "Save", "Save as template"),
        other("26: another way to do the job", LowConfidence, "Sign in", "Sign in with a passkey"),
        other("26: a noun becomes a verb", LowConfidence, "Reports", "Report a problem"),
        declines("26: a class is handed to another job", LowConfidence, form("a class=print", "Print"), form("b class=print", "Donate")),
    ]
}
