//! Small pages before and after a change, with the right decision for each.
//!
//! `@` in a tag marks the target on the old page, and its successor on the new one. The fitting
//! program learns from these too.

use healing_locator_engine::{
    decision::Reason::{self, Ambiguous, LowConfidence, MeaningChanged, NotActionable, OtherScreen, Removed},
    screen::{NodeId, Screen},
};

pub struct Case {
    pub name: &'static str,
    pub old: String,
    pub new: String,
    pub routes: (&'static str, &'static str),
    /// Why it is declined; `None` where it heals.
    pub reason: Option<Reason>,
}

/// The page for a scrap of HTML, with its marks in a form that the capture keeps.
pub fn page(scrap: &str) -> String {
    format!("<!doctype html><meta charset=utf-8>{}", scrap.replace(" @", " data-mark=here"))
}

/// The marked nodes of a captured page. The marks are removed, so that the engine cannot see them.
pub fn take_marks(screen: &mut Screen) -> Vec<NodeId> {
    let marked = (0..screen.nodes().len()).filter(|&id| screen.node(id).attr("data-mark").is_some()).collect();
    screen.nodes_mut().iter_mut().for_each(|node| node.attrs.retain(|(key, _)| key != "data-mark"));
    marked
}

fn heals(name: &'static str, old: impl Into<String>, new: impl Into<String>) -> Case {
    Case { name, old: old.into(), new: new.into(), routes: ("", ""), reason: None }
}

fn declines(name: &'static str, reason: Reason, old: impl Into<String>, new: impl Into<String>) -> Case {
    Case { reason: Some(reason), ..heals(name, old, new) }
}

pub fn all() -> Vec<Case> {
    [controls(), meanings(), rows(), values(), layers(), screens()].into_iter().flatten().collect()
}

#[rustfmt::skip]
fn controls() -> Vec<Case> {
    let pair = "<button id=apply>Apply</button><button id=discard @>Discard</button>";
    let search = "<form><input id=q type=search placeholder=Search @><input type=submit value=Search></form>";
    let address = "<label>City <input id=city @></label><label>County <input id=county></label>";
    let tabs = |first: &str| format!("<div role=tablist>{first}<button role=tab>Reviews</button><button role=tab>Care</button></div>");
    vec![
        heals("1: an id that resembles the old one", "<button id=export @>Export</button><button id=exportAll>Export all</button>", "<button id=dl @>Export</button><button id=exportAll>Export all</button>"),
        declines("1: the shorter name is removed", Removed, "<button id=export @>Export</button><button id=exportAll>Export all</button>", "<button id=exportAll>Export all</button>"),
        heals("1: an id handed to another control", "<button id=a @>Print</button><button id=b>Share</button>", "<button id=a>Share</button><button id=c @>Print</button>"),
        declines("1: an id that outlives its control", LowConfidence, "<p>Order</p><button id=a @>Print</button>", "<p>Order</p><button id=a>Subscribe</button>"),
        heals("2: a field by its label", address, "<label>City <input id=f1 @></label><label>County <input id=county></label>"),
        heals("2: fields change places", address, "<label>County <input id=f1></label><label>City <input id=f2 @></label>"),
        heals("2: a field by the text beside it", "<p>City <input id=a @><p>Street <input id=b>", "<p>Street <input id=c><p>City <input id=d @>"),
        heals("2: a label becomes a placeholder", address, "<input id=f1 placeholder=City @><input id=f2 placeholder=County>"),
        declines("2: the label outlives its field", Removed, address, "<label>City</label><label>County <input id=county></label>"),
        declines("2: another field in its place", LowConfidence, address, "<label>Phone <input id=f1></label><label>County <input id=county></label>"),
        declines("2: half of a label is swapped", LowConfidence, "<h1>Order</h1><label>Billing address <input id=a @></label>", "<h1>Order</h1><label>Shipping address <input id=b></label>"),
        declines("3a: deleted", Removed, pair, "<button id=apply>Apply</button>"),
        declines("3a: a tab whose neighbour moves up", Removed, tabs("<button role=tab @>Details</button>"), tabs("")),
        declines("3b: renamed and hidden", NotActionable, pair, "<button id=apply>Apply</button><button id=drop style=display:none>Discard</button>"),
        heals("4: a field becomes editable content", search, "<form><div contenteditable role=searchbox aria-label=Search style='width:150px;display:inline-block' @></div><input type=submit value=Search></form>"),
        declines("4: only the submit is left", Removed, search, "<form><input type=submit value=Search></form>"),
        heals("6: a heading becomes a div", "<main><h1 @>Order placed</h1><p>Thank you.</p></main>", "<main><div style='font-size:2em' @>Order placed</div><p>Thank you.</p></main>"),
        heals("6: a heading alone becomes a div", "<main><h1 @>Order placed</h1></main>", "<main><div @>Order placed</div></main>"),
        heals("7: wrapped, with a hidden twin", "<button id=go @>Go</button>", "<div hidden><button><span>Go</span></button></div><div><button @><span>Go</span></button></div>"),
        heals("7: a twin outside the page", "<button id=go @>Go</button>", "<button style='position:absolute;left:-999px'>Go</button><div><button @>Go</button></div>"),
        declines("7: only the hidden twin is left", Removed, "<p>Menu</p><button @>Go</button><button hidden>Go</button>", "<p>Menu</p><button hidden>Go</button>"),
        heals("a link becomes a button", "<h1>Account</h1><a href=/out @>Sign out</a>", "<h1>Account</h1><form><button @>Sign out</button></form>"),
        heals("a control moves across the page", "<nav><a href=/>Home</a><button @>Export</button></nav><h1>Report</h1><p>Sales</p>", "<nav><a href=/>Home</a></nav><h1>Report</h1><p>Sales</p><footer style=margin:300px><button @>Export</button></footer>"),
        heals("radio buttons reordered", "<label><input type=radio name=s value=1> Post</label><label><input type=radio name=s value=2 @> Courier</label>", "<label><input type=radio name=t value=b @> Courier</label><label><input type=radio name=t value=a> Post</label>"),
        heals("the same field in two groups", "<fieldset><legend>Billing</legend><label>City <input id=a></label></fieldset><fieldset><legend>Shipping</legend><label>City <input id=b @></label></fieldset>", "<fieldset><legend>Shipping</legend><label>City <input id=c @></label></fieldset><fieldset><legend>Billing</legend><label>City <input id=d></label></fieldset>"),
        declines("the same field in a group that is gone", Removed, "<fieldset><legend>Billing</legend><label>City <input id=a @></label></fieldset><fieldset><legend>Shipping</legend><label>City <input id=b></label></fieldset>", "<fieldset><legend>Shipping</legend><label>City <input id=c></label></fieldset>"),
        heals("a select", "<label>Size <select id=a @><option>S<option>M</select></label><label>Colour <select><option>Red</select></label>", "<label>Colour <select><option>Red</select></label><label>Size <select id=b @><option>S<option>M<option>L</select></label>"),
        heals("an option", "<select><option>Small<option id=a @>Medium</select>", "<select><option>Tiny<option>Small<option id=b @>Medium</select>"),
        heals("a picture", "<h1>Fern</h1><img id=a alt='A fern' width=40 height=40 @><img alt=Pot width=40 height=40>", "<h1>Fern</h1><img alt=Pot width=40 height=40><img id=b alt='A fern' width=40 height=40 @>"),
        heals("a count inside a link", "<a href=/cart>Cart <span id=a @>2</span></a><h1>Shop</h1>", "<a href=/cart>Cart <span id=b @>5</span></a><h1>Shop</h1>"),
        heals("an icon button among others", "<button class=a><svg width=16 height=16><path d='M1 1h9'/></svg></button><button class=b @><svg width=16 height=16><path d='M2 2v9'/></svg></button>", "<button class=c @><svg width=16 height=16><path d='M2 2v9'/></svg></button><button class=d><svg width=16 height=16><path d='M1 1h9'/></svg></button>"),
        declines("another icon in its place", LowConfidence, "<h1>Mail</h1><button @><i class='fa fa-reply'></i></button>", "<h1>Mail</h1><button><i class='fa fa-trash'></i></button>"),
        heals("a button leaves its toolbar", "<div><button>Print</button><button id=a @>Export</button><button>Share</button></div><h1>Report</h1><p>Sales</p>", "<div><button>Print</button><button>Share</button></div><h1>Report</h1><p>Sales</p><footer style=margin:300px><span><button id=b style=padding:12px @>Export</button></span></footer>"),
        declines("a group that was named after it", Removed, "<p>Tools</p><div role=group aria-label=Zoom><button @>Zoom</button></div>", "<p>Tools</p><div role=group aria-label=Zoom></div>"),
        heals("a lone unnamed field", "<input id=a @>", "<input id=b @>"),
        heals("an empty box", "<button>Run</button><div id=out @></div><p>Ready</p>", "<button>Run</button><div id=result @></div><p>Ready</p>"),
        heals("a form", "<h1>Join</h1><form id=a @><input name=mail><button>Join</button></form>", "<h1>Join</h1><section><form id=b @><input name=mail><button>Join</button></form></section>"),
        declines("a removed panel", Removed, "<div id=a @><h2>Offers</h2><p>Two for one</p></div><div><h2>News</h2><p>We moved</p></div><h1>Shop</h1>", "<div><h2>News</h2><p>We moved</p></div><h1>Shop</h1>"),
        heals("twins, as many as before", "<button class=a>Vote</button><button class=a @>Vote</button><button class=a>Vote</button>", "<button class=b>Vote</button><button class=b @>Vote</button><button class=b>Vote</button>"),
        declines("twins, one fewer", Ambiguous, "<button @>Vote</button><button>Vote</button><button>Vote</button>", "<button>Vote</button><button>Vote</button>"),
        declines("one becomes two", Ambiguous, "<h1>Poll</h1><button id=a @>Vote</button>", "<h1>Poll</h1><button>Vote</button><button>Vote</button>"),
    ]
}

#[rustfmt::skip]
fn meanings() -> Vec<Case> {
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
    ]
}

#[rustfmt::skip]
fn rows() -> Vec<Case> {
    // A star marks the row whose control is the target.
    let series = |keys: &str, row: &dyn Fn(&str, &str) -> String| -> String {
        keys.split(' ').map(|key| row(key.trim_end_matches('*'), if key.ends_with('*') { " @" } else { "" })).collect()
    };
    let table = |class: &str, keys: &str| {
        let row = |key: &str, mark: &str| format!("<tr data-order={key}><td>{key}<td>Open<td><button class={class}{mark}>Edit</button>");
        format!("<h1>Orders</h1><table>{}</table>", series(keys, &row))
    };
    let cards = |class: &str, keys: &str| {
        let card = |key: &str, mark: &str| format!("<div class=card><h3>{key}</h3><p>In stock</p><div><button class={class}{mark}>Add to cart</button></div></div>");
        format!("<h1>Plants</h1><div>{}</div>", series(keys, &card))
    };
    let tasks = |keys: &str| format!("<h1>Tasks</h1><ul>{}</ul>", series(keys, &|key, mark| format!("<li><input type=checkbox{mark}> {key}</li>")));
    let items = |class: &str, keys: &str| format!("<h1>Tags</h1><ul>{}</ul>", series(keys, &|key, mark| format!("<li class={class}{mark}>{key}</li>")));
    let keyed = |keys: &str| format!("<table>{}</table>", series(keys, &|key, mark| format!("<tr data-order={key}><td>Order<td><button{mark}>Edit</button>")));
    let flat = |keys: &str| format!("<h1>Files</h1>{}", series(keys, &|key, mark| format!("<span>{key}</span><button{mark}>Open</button><br>")));
    let shifts = |keys: &str| format!("<table>{}</table>", series(keys, &|key, mark| format!("<tr><td>{}<td><button{mark}>Swap</button>", key.replace(',', "<td>"))));
    let old = table("edit", "A-1 A-2* A-3");
    vec![
        heals("5a: rows reordered", &old, table("change", "A-3 A-1 A-2*")),
        heals("5a: other rows around it", &old, table("change", "B-7 B-8 B-9 A-2* C-1")),
        heals("5a: the only row left", &old, table("change", "A-2*")),
        heals("5a: reordered and reworded", &old, table("change", "A-2* A-3 A-1").replace("Edit", "Modify")),
        declines("5b: its row is gone", Removed, &old, table("change", "A-1 A-3")),
        declines("5b: its row has lost the control", Removed, &old, table("edit", "A-1 A-2* A-3").replace("<button class=edit @>Edit</button>", "")),
        declines("5c: another row in its place", Removed, &old, table("edit", "A-1 A-9 A-3")),
        declines("5c: another only row", Removed, table("edit", "A-2*"), table("edit", "A-9")),
        heals("5: cards reordered", cards("a", "Fern* Cactus Ivy"), cards("b", "Ivy Cactus Fern*")),
        declines("5: another card in its place", Removed, cards("a", "Fern* Cactus Ivy"), cards("b", "Palm Cactus Ivy")),
        heals("5: checkboxes reordered", tasks("Water Prune* Repot"), tasks("Prune* Repot Water")),
        declines("5: another task in its place", Removed, tasks("Water Prune* Repot"), tasks("Water Feed Repot")),
        heals("5: a list item moves", items("a", "red green* blue"), items("b", "green* blue")),
        declines("5: another list item in its place", Removed, items("a", "red green* blue"), items("b", "red pink blue")),
        heals("5: rows that only an attribute tells apart", keyed("A-1* A-2 A-3"), keyed("A-3 A-2 A-1*")),
        declines("5: another such row in its place", Removed, keyed("A-1 A-2* A-3"), keyed("A-1 A-9 A-3")),
        heals("5: rows that only two cells together tell apart", shifts("Ann,Mon Ann,Tue* Bo,Mon Bo,Tue"), shifts("Bo,Tue Bo,Mon Ann,Mon Ann,Tue*")),
        declines("5: another such pair in its place", Removed, shifts("Ann,Mon Ann,Tue* Bo,Mon Bo,Tue"), shifts("Ann,Mon Ann,Wed Bo,Mon Bo,Tue")),
        declines("5: the row's control is now in another row", Removed, table("a", "A-1* A-2").replace("a @>Edit", "a @>Refund"), table("a", "A-1 A-2*").replace("a @>Edit", "a>Refund")),
        heals("5: a row whose other cells changed", &old, table("b", "A-3 A-2* A-1").replace("Open", "Shipped")),
        declines("5: a link that names another row", Removed, "<h1>Team</h1><table><tr><td><a href=/u/1 @>Ann Lee</a><td>Admin<tr><td><a href=/u/2>Bo Park</a><td>Guest</table>", "<h1>Team</h1><table><tr><td><a href=/u/2>Bo Park</a><td>Guest</table>"),
        declines("5: a label that names another row", MeaningChanged, "<h1>Team</h1><p><a href=/u/1 @>Edit Ann</a><p><a href=/u/2>Edit Bo</a>", "<h1>Team</h1><p><a href=/u/3>Edit Cy</a><p><a href=/u/2>Edit Bo</a>"),
        declines("5: a cell of a row that is gone", Removed, old.replace(" @", "").replace("A-2<td>Open", "A-2<td @>Open"), table("edit", "A-1 A-9 A-3")),
        heals("5: a cell shows another state", old.replace(" @", "").replace("A-2<td>Open", "A-2<td class=a @>Open"), table("edit", "A-1 A-2 A-3").replace("A-2<td>Open", "A-2<td class=b @>Paid")),
        heals("5: a table becomes cards", &old, cards("b", "A-3 A-2* A-1").replace("Plants", "Orders").replace("Add to cart", "Edit")),
        heals("5: rows without markup", flat("notes plan* todo"), flat("plan* todo notes")),
        declines("5: another such line in its place", Removed, flat("notes plan* todo"), flat("notes list todo")),
        heals("a control outside data that differs", table("a", "A-1 A-2 A-3") + "<button id=a @>Export</button>", table("a", "K-4 K-5 K-6 K-7 K-8 K-9") + "<button id=b @>Export</button>"),
    ]
}

#[rustfmt::skip]
fn values() -> Vec<Case> {
    let bill = |id: &str, net: &str, total: &str| format!("<h1>Bill</h1><table><tr><th>Net<td>{net}<tr><th>Total<td id={id} @>{total}</table>");
    let inline = |id: &str, total: &str| format!("<h1>Cart</h1><p>Total: <span id={id} @>{total}</span></p><button>Pay</button>");
    let user = |id: &str, name: &str| format!("<header><a href=/>Home</a><span id={id} @>{name}</span><button>Sign out</button></header><h1>Inbox</h1>");
    vec![
        heals("a total in a table shows another amount", bill("a", "$10.00", "$12.00"), bill("b", "$12.00", "$14.40")),
        heals("a total in a line shows another amount", inline("a", "$12.00"), inline("b", "$99.50")),
        heals("a total with its label shows another amount", "<h1>Cart</h1><p id=a @>Total: 12</p>", "<h1>Cart</h1><p id=b @>Total: 40</p>"),
        heals("another user's name", user("a", "Ada"), user("b", "Grace")),
        declines("a total is removed", Removed, bill("a", "$10.00", "$12.00"), "<h1>Bill</h1><table><tr><th>Net<td>$10.00</table>"),
        declines("a value under another label", Removed, inline("a", "$12.00"), inline("b", "$3.00").replace("Total", "Discount")),
        declines("a message gives way to another", LowConfidence, "<h1>Cart</h1><p class=success @>Your order was placed</p>", "<h1>Cart</h1><p class=error>Card declined by the bank</p>"),
    ]
}

#[rustfmt::skip]
fn layers() -> Vec<Case> {
    let screen = |on_page: &str, title: &str, in_dialog: &str| {
        format!("<h1>Cart</h1><button {on_page}>Continue</button><dialog open><h2>{title}</h2><button {in_dialog}>Continue</button></dialog>")
    };
    vec![
        heals("25: the one in the dialog", screen("id=a", "Gift wrap", "id=b @"), screen("id=c", "Gift wrap", "id=d @")),
        heals("25: the one on the page", screen("id=a @", "Gift wrap", "id=b"), screen("id=b @", "Gift wrap", "id=a")),
        declines("25: the dialog is closed", OtherScreen, screen("id=a", "Gift wrap", "id=b @"), "<h1>Cart</h1><button id=c>Continue</button>"),
        declines("25: another dialog", OtherScreen, screen("id=a", "Gift wrap", "id=b @"), screen("id=c", "Empty the cart?", "id=d")),
        declines("25: only a dialog has one", OtherScreen, "<h1>Cart</h1><p>Two ferns</p><button @>Continue</button>", "<h1>Cart</h1><p>Two ferns</p><dialog open><p>Stay signed in?</p><button>Continue</button></dialog>"),
    ]
}

#[rustfmt::skip]
fn screens() -> Vec<Case> {
    let nav = "<nav><a href=/>Home</a> <a href=/checkout>Checkout</a> <a href=/returns>Returns</a></nav>";
    let shop = format!("<title>Shop</title>{nav}<h1>Plants</h1><button id=basket @>Basket</button>");
    let wizard = |title: &str, heading: &str, id: &str| {
        format!("<title>{title}</title>{nav}<h1>{heading}</h1><form><label>Name <input name=name></label><button id={id} @>Continue</button></form>")
    };
    let at = |routes, case| Case { routes, ..case };
    let checkout = wizard("Checkout - Shop", "Checkout", "a");
    vec![
        declines("18: a blank page", OtherScreen, &shop, ""),
        declines("18: an error page", OtherScreen, &shop, "<title>500</title><h1>Internal Server Error</h1>"),
        declines("18: an error in the site's frame", OtherScreen, &shop, format!("<title>Shop</title>{nav}<h1>Something went wrong</h1><button>Basket</button>")),
        declines("18: a login page", OtherScreen, &shop, format!("<title>Shop</title>{nav}<form><input name=user><input type=password><button>Sign in</button></form>")),
        declines("18: a bare page and a bare error", OtherScreen, "<button id=basket @>Basket</button>", "<pre>Not found</pre>"),
        declines("18: a bare page and a bare login", OtherScreen, "<button id=basket @>Basket</button>", "<input type=password><button>Log in</button>"),
        at(("/checkout", "/returns"), declines("27: another wizard", OtherScreen, &checkout, wizard("Returns - Shop", "Returns", "b"))),
        declines("27: another wizard, as saved files", OtherScreen, &checkout, wizard("Returns - Shop", "Returns", "b")),
        at(("/", "/"), declines("27: only the heading tells", OtherScreen, wizard("Shop", "Checkout", "a"), wizard("Shop", "Returns", "b"))),
        at(("/", "/"), declines("27: only half of the heading tells", OtherScreen, wizard("Shop", "Checkout: step 2", "a"), wizard("Shop", "Returns: step 2", "b"))),
        at(("/checkout/2", "/returns/2"), declines("27: the title and route tell", OtherScreen, wizard("Checkout", "Your details", "a"), wizard("Returns", "Your details", "b"))),
        at(("/app", "/app"), declines("27: the title and heading tell", OtherScreen, &checkout, wizard("Returns - Shop", "Return an item", "b"))),
        at(("/order/17", "/order/93"), heals("16: another record", wizard("Order 17", "Order 17", "a"), wizard("Order 93", "Order 93", "b"))),
        at(("/user/17", "/user/93"), heals("16: a record that names the page", wizard("Ada", "Ada", "a"), wizard("Grace", "Grace", "b"))),
        at(("/", "/"), heals("a greeting for another user", wizard("Shop", "Welcome back, Ada", "a"), wizard("Shop", "Welcome back, Grace", "b"))),
        at(("/v1/checkout", "/shop/pay"), heals("a page moves to another route", &checkout, wizard("Checkout - Shop", "Checkout", "b"))),
        at(("/checkout", "/checkout"), heals("a heading is reworded", &checkout, wizard("Checkout - Shop", "Almost there", "b"))),
        at(("/checkout", "/checkout"), heals("a redesign", &checkout, "<title>Checkout | Fernery</title><aside><a href=/>Start page</a></aside><main style=margin:200px><h2>Secure checkout</h2><div><input name=name placeholder='Full name'></div><div><button class=primary @><span>Next</span></button></div></main>")),
    ]
}
