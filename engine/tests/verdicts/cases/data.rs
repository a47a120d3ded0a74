//! Rows, cards and values.

use healing_locator_engine::decision::Reason::{Ambiguous, MeaningChanged, Removed, Unproven};

use super::{Case, declines, heals};

#[rustfmt::skip]
pub fn rows() -> Vec<Case> {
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
    let linked = |texts: &str, keys: &str| format!("<h1>Seeds</h1>{}", series(keys, &|key, mark| format!("<a href=/{key} style=display:block><b>{key}</b> <span{mark}>Organic</span>{texts}</a>")));
    let more = "<p>Sow in spring</p><p>40 seeds</p>";
    let old = table("edit", "A-1 A-2* A-3");
    let guests = |places: &str| format!("<h1>Guests</h1><table>{}</table>", series(places, &|key, mark| format!("<tr><td><input name=guest[{key}]{mark}><td><select name=meal[{key}]><option>Fish</select>")));
    let filters = |second: &str| format!("<h1>Stock</h1><div style=display:grid;grid-auto-flow:column><div><div><input @></div></div><div><div>{second}</div></div><div><div><input></div></div></div>");
    let paths = |class: &str| format!("<table>{}</table>", series("1 2* 3", &|key, mark| format!("<tr data-path=item.{key}><td data-path=item.{key}.name><input class={class}{mark}>")));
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
        declines("5: a field of another numbered row", Removed, guests("0* 1"), guests("1")),
        heals("5: a twin keeps its cell when another leaves its own", filters("<input>"), filters("")),
        heals("5: a cell has a mark of its own beside the row's", paths("a"), paths("b")),
        heals("5: a label gains its row's key", &old, table("b", "A-3 A-2* A-1").replace(" @>Edit", " aria-label='Edit A-2' @>✎")),
        declines("5: a shorter name in its place", Removed, cards("a", "Aloe Boston_fern* Ivy").replace('_', " "), cards("b", "Aloe Fern Ivy")),
        declines("5: a longer name in its place", Removed, cards("a", "Aloe Fern* Ivy"), cards("b", "Aloe Fern_stand Ivy").replace('_', " ")),
        declines("5: a row is gone and the next has its key in a cell", Removed, shifts("Ann,Admin Bo,Guest* Cy,Bo"), shifts("Ann,Admin Cy,Bo")),
        declines("5: a label gains another row's key", Removed, &old, table("b", "A-1 A-9* A-3").replace(" @>Edit", " aria-label='Edit A-9'>✎")),
        declines("5: one of two rows of twins is gone", Ambiguous, "<h1>Seats</h1><ul><li><div><button @>Take</button></div><li><div><button>Take</button></div></ul>", "<h1>Seats</h1><ul><li><div><button>Take</button></div></ul>"),
        heals("5: a text in a card that is a link", linked(more, "Kale* Leek Pea"), linked(more, "Leek Pea Kale*")),
        declines("5: that card loses the text", Removed, linked(more, "Kale* Leek Pea"), linked(more, "Kale* Leek Pea").replace("<span @>Organic</span>", "")),
        declines("5: a short link loses a text", Removed, linked("", "Kale* Leek Pea"), linked("", "Kale* Leek Pea").replace("<span @>Organic</span>", "")),
        declines("5: a key is shortened", Unproven, "<h1>Box</h1><ul><li>Margin top <input @><li>Margin left <input></ul>", "<h1>Box</h1><ul><li>Left <input><li>Top <input @></ul>"),
        heals("5: a row loses its icon button", "<h1>Filters</h1><div><input name=f1 @><a href=# title='Drop this filter'>✖</a></div><div><input name=f2></div>", "<h1>Filters</h1><div><input name=f1 @></div><div><input name=f2></div>"),
        heals("5: a log line with another time", "<h1>Log</h1><table><tr><td>09:15:02<td class=a @>Pump started</table>", "<h1>Log</h1><table><tr><td>11:40:57<td class=b @>Pump started</table>"),
    ]
}

#[rustfmt::skip]
pub fn values() -> Vec<Case> {
    let bill = |id: &str, net: &str, total: &str| format!("<h1>Bill</h1><table><tr><th>Net<td>{net}<tr><th>Total<td id={id} @>{total}</table>");
    let inline = |id: &str, total: &str| format!("<h1>Cart</h1><p>Total: <span id={id} @>{total}</span></p><button>Pay</button>");
    let user = |id: &str, name: &str| format!("<header><a href=/>Home</a><span id={id} @>{name}</span><button>Sign out</button></header><h1>Inbox</h1>");
    let stock = |head: &str, fern: &str, ivy: &str| format!("<table><tr><th>Plant<th>{}<tr><td>Fern{fern}<tr><td>Ivy{ivy}</table>", head.replace(' ', "<th>"));
    let counts = stock("Sold Left Lost", "<td>4<td @>4<td>0", "<td>1<td>9<td>2");
    vec![
        heals("a total in a table shows another amount", bill("a", "$10.00", "$12.00"), bill("b", "$12.00", "$14.40")),
        heals("a total in a line shows another amount", inline("a", "$12.00"), inline("b", "$99.50")),
        heals("a total with its label shows another amount", "<h1>Cart</h1><p id=a @>Total: 12</p>", "<h1>Cart</h1><p id=b @>Total: 40</p>"),
        declines("another user's name", Unproven, user("a", "Ada"), user("b", "Grace")),
        declines("a total is removed", Removed, bill("a", "$10.00", "$12.00"), "<h1>Bill</h1><table><tr><th>Net<td>$10.00</table>"),
        declines("a value under another label", Removed, inline("a", "$12.00"), inline("b", "$3.00").replace("Total", "Discount")),
        declines("a caption gives way to an empty one", Removed, "<h1>Paint</h1><label class=a @>Depth</label><button>Apply</button>", "<h1>Paint</h1><label style=display:inline-block;width:40px;height:18px></label><button>Apply</button>"),
        declines("the same amount under another label", Removed, "<h1>Bill</h1><dl><dt>Tax<dd @>$2<dt>Total<dd>$12</dl>", "<h1>Bill</h1><dl><dt>Shipping<dd>$2<dt>Total<dd>$12</dl>"),
        declines("a message turns round", MeaningChanged, "<h1>Note</h1><div role=alert @>Saved</div><button>Save</button>", "<h1>Note</h1><div role=alert>Not saved</div><button>Save</button>"),
        declines("a message gives way to another", Unproven, "<h1>Cart</h1><p class=success @>Your order was placed</p>", "<h1>Cart</h1><p class=error @>Card declined by the bank</p>"),
        heals("a cell follows its column", &counts, stock("Left Lost Sold", "<td @>7<td>0<td>4", "<td>9<td>2<td>1")),
        heals("a cell among equal values, with a column more", &counts, stock("Sold Ordered Left Lost", "<td>4<td>4<td @>4<td>0", "<td>1<td>3<td>9<td>2")),
        declines("a cell whose column is gone", Removed, &counts, stock("Sold Lost", "<td>4<td>0", "<td>1<td>2")),
        declines("a cell with another column in its place", Removed, &counts, stock("Sold Ordered Lost", "<td>4<td>4<td>0", "<td>1<td>3<td>2")),
        heals("a figure under its label, in new markup", "<h1>Load</h1><div><div>Users</div><div>2</div></div><div><div>Rate</div><div @>3.5</div></div>", "<h1>Load</h1><section><p><b>Users</b> <span>2</span></p><p><b>Rate</b> <span @>4</span></p></section>"),
        heals("a count in a status bar", "<h1>Draft</h1><ul><li>Letters: 30<li class=a @>Words: 6</ul>", "<h1>Draft</h1><ul><li>Letters: 34<li class=b @>Words: 7</ul>"),
    ]
}
