//! The same words on something that does another job.

use healing_locator_engine::decision::Reason::{MeaningChanged, NotActionable, Unproven};

use super::{Case, declines, heals};

#[rustfmt::skip]
pub fn jobs() -> Vec<Case> {
    let page = |part: &str| format!("<h1>Shed</h1><p>Tools are inside.</p>{part}<p>Shut the door.</p><a href=/help>Help</a>");
    let same = |name, old: &str, new: &str| heals(name, page(old), page(new));
    let other = |name, reason, old: &str, new: &str| declines(name, reason, page(old), page(new));
    let link = |address: &str| format!("<a href={address} @>Empty</a>");
    let form = |attrs: &str| format!("<form {attrs}><label>Code <input name=code></label><button @>Unlock</button></form>");
    let choice = |kind: &str| format!("<label><input type={kind} name=tool @> Rake</label>");
    vec![
        other("a link becomes a dead span", Unproven, &link("/bin"), "<span @>Empty</span>"),
        other("a link loses its address", Unproven, &link("/bin"), &link("#")),
        same("a link becomes a button", &link("/bin"), "<button @>Empty</button>"),
        other("a heading becomes its entry in the contents", Unproven, "<h2 @>Spades</h2>", "<a href=#spades @>Spades</a>"),
        same("a text that is clicked becomes a button", "<div @>Sweep</div>", "<button @>Sweep</button>").clicked(),
        other("another address", Unproven, &link("/bin/empty"), &link("/shed/empty")),
        other("an address under another thing", Unproven, &link("/empty"), &link("/account/empty")),
        other("another place in the page", Unproven, &link("#bin"), &link("#compost")),
        same("an address takes the link's name", &link("/purge"), &link("/empty")),
        same("an address under a language", &link("/bin/empty.html"), &link("/en/bin/empty")),
        same("the address of a record that the test made", &link("/bin/17/empty"), &link("/bin/93/empty")).at("/bin/17", "/bin/93"),
        other("another record's address on the same page", Unproven, &link("/bin/17/empty"), &link("/bin/93/empty")).at("/bin/17", "/bin/17"),
        other("a button no longer submits", Unproven, &form("").replace("<button", "<button type=submit"), &form("").replace("<button", "<button type=button")).by("[type=submit]"),
        other("an address with a slip", MeaningChanged, &link("/bin/17"), &link("/bin/undefined")),
        other("a form is sent elsewhere", Unproven, &form("method=post action=/lock"), &form("method=post action=/alarm")),
        other("a form is sent otherwise", Unproven, &form("method=post action=/lock"), &form("method=get action=/lock")),
        other("a checkbox becomes a radio button", Unproven, &choice("checkbox"), &choice("radio")),
        other("a password shows", Unproven, &choice("password"), &choice("text")),
        other("a button that is clicked is disabled", NotActionable, "<button @>Sweep</button>", "<button disabled>Sweep</button>").clicked(),
        same("one that is read", "<button @>Sweep</button>", "<button disabled @>Sweep</button>"),
        other("a price is no longer struck out", Unproven, "<p>Rake <del @>£9</del></p>", "<p>Rake <b @>£9</b></p>").by("del"),
    ]
}
