//! Single controls, and the markup around them.

use healing_locator_engine::decision::Reason::{Ambiguous, NotActionable, Removed, Unproven};

use super::{Case, declines, heals};

#[rustfmt::skip]
pub fn controls() -> Vec<Case> {
    let pair = "<button id=apply>Apply</button><button id=discard @>Discard</button>";
    let search = "<form><input id=q type=search placeholder=Search @><input type=submit value=Search></form>";
    let address = "<label>City <input id=city @></label><label>County <input id=county></label>";
    let tabs = |first: &str| format!("<div role=tablist>{first}<button role=tab>Reviews</button><button role=tab>Care</button></div>");
    let sizes = |order: &str| order.split(' ').map(|size| format!("<input type=checkbox name=size{}><span>{}</span>", if size.ends_with('*') { " @" } else { "" }, size.trim_end_matches('*'))).collect::<String>();
    vec![
        heals("1: an id that resembles the old one", "<button id=export @>Export</button><button id=exportAll>Export all</button>", "<button id=dl @>Export</button><button id=exportAll>Export all</button>"),
        declines("1: the shorter name is removed", Removed, "<button id=export @>Export</button><button id=exportAll>Export all</button>", "<button id=exportAll>Export all</button>"),
        heals("1: an id handed to another control", "<button id=a @>Print</button><button id=b>Share</button>", "<button id=a>Share</button><button id=c @>Print</button>"),
        declines("1: an id that outlives its control", Unproven, "<p>Order</p><button id=a @>Print</button>", "<p>Order</p><button id=a @>Subscribe</button>"),
        heals("2: a field by its label", address, "<label>City <input id=f1 @></label><label>County <input id=county></label>"),
        heals("2: fields change places", address, "<label>County <input id=f1></label><label>City <input id=f2 @></label>"),
        heals("2: a field by the text beside it", "<p>City <input id=a @><p>Street <input id=b>", "<p>Street <input id=c><p>City <input id=d @>"),
        heals("2: a label becomes a placeholder", address, "<input id=f1 placeholder=City @><input id=f2 placeholder=County>"),
        declines("2: the label outlives its field", Removed, address, "<label>City</label><label>County <input id=county></label>"),
        declines("2: another field in its place", Unproven, address, "<label>Phone <input id=f1 @></label><label>County <input id=county></label>"),
        declines("2: half of a label is swapped", Unproven, "<h1>Order</h1><label>Billing address <input id=a @></label>", "<h1>Order</h1><label>Shipping address <input id=b @></label>"),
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
        declines("another icon in its place", Unproven, "<h1>Mail</h1><button @><i class='fa fa-reply'></i></button>", "<h1>Mail</h1><button @><i class='fa fa-trash'></i></button>"),
        heals("a button leaves its toolbar", "<div><button>Print</button><button id=a @>Export</button><button>Share</button></div><h1>Report</h1><p>Sales</p>", "<div><button>Print</button><button>Share</button></div><h1>Report</h1><p>Sales</p><footer style=margin:300px><span><button id=b style=padding:12px @>Export</button></span></footer>"),
        declines("a group that was named after it", Removed, "<p>Tools</p><div role=group aria-label=Zoom><button @>Zoom</button></div>", "<p>Tools</p><div role=group aria-label=Zoom></div>"),
        heals("a lone unnamed field", "<input id=a @>", "<input id=b @>"),
        heals("an empty box", "<button>Run</button><div id=out @></div><p>Ready</p>", "<button>Run</button><div id=result @></div><p>Ready</p>"),
        heals("a form", "<h1>Join</h1><form id=a @><input name=mail><button>Join</button></form>", "<h1>Join</h1><section><form id=b @><input name=mail><button>Join</button></form></section>"),
        declines("a removed panel", Removed, "<div id=a @><h2>Offers</h2><p>Two for one</p></div><div><h2>News</h2><p>We moved</p></div><h1>Shop</h1>", "<div><h2>News</h2><p>We moved</p></div><h1>Shop</h1>"),
        heals("twins, as many as before", "<button class=a>Vote</button><button class=a @>Vote</button><button class=a>Vote</button>", "<button class=b>Vote</button><button class=b @>Vote</button><button class=b>Vote</button>"),
        declines("twins, one fewer", Ambiguous, "<button @>Vote</button><button>Vote</button><button>Vote</button>", "<button>Vote</button><button>Vote</button>"),
        declines("one becomes two", Ambiguous, "<h1>Poll</h1><button id=a @>Vote</button>", "<h1>Poll</h1><button>Vote</button><button>Vote</button>"),
        heals("checkboxes of one name reordered, each before its text", sizes("Small Medium* Large"), sizes("Large Small Medium*")),
        declines("another checkbox of that name in its place", Removed, sizes("Small Medium* Large"), sizes("Small Huge Large")),
        declines("a paragraph repeats the label of a removed button", Removed, "<h1>Cart</h1><p>Press Export to get a copy.</p><button @>Export</button><button>Print</button>", "<h1>Cart</h1><p>Press Export to get a copy.</p><button>Print</button>"),
        declines("a heading has the name of a removed link", Removed, "<a href=/>Home</a> <a href=/team @>Team</a><p>Four people</p>", "<a href=/>Home</a><h4>Team</h4><p>Four people</p>"),
        heals("a link is split in two", "<h1>Notes</h1><div><a href=#a @>Garden winter pruning</a></div>", "<h1>Notes</h1><div><a href=#g>Garden</a> / <a href=#a @>winter pruning</a></div>"),
    ]
}

#[rustfmt::skip]
pub fn markup() -> Vec<Case> {
    let pen = "<svg width=16 height=16><path d='M1 1h9v9z'/></svg>";
    let ink = "<svg width=16 height=16><path d='M3 3v7h7z'/></svg>";
    let shell = |name: &str, outer: &str, inner: &str| format!("<div role=button aria-label={name} style=display:inline-block{outer}>{inner}</div>");
    let tools = |outer: &str, first: &str| format!("<h1>Draw</h1>{}{}", shell("Pen", outer, first), shell("Ink", "", &format!("<button>{ink}</button>")));
    let (nested, marked) = (format!("<button>{pen}</button>"), format!("<button @>{pen}</button>"));
    let flat = "<h1>Draw</h1><button aria-label=Ink>◆</button><button aria-label=Pen @>◇</button>";
    let sprites = |cells: &str| -> String {
        let style = "width:24px;height:24px;border:0;background:url(sheet.png)";
        let button = |cell: &str| format!("<button style='{style} -{}px 0'{}></button>", cell.trim_end_matches('*'), if cell.ends_with('*') { " @" } else { "" });
        cells.split(' ').map(button).collect()
    };
    let title = |words: &str| format!("<h1>Survey</h1><h2><span>1.</span> {words} <span>*</span></h2><input>");
    vec![
        heals("a button in a named shell becomes one button", tools("", &marked), flat),
        heals("that shell becomes one button", tools(" @", &nested), flat),
        heals("a shell stays a shell", tools(" @", &nested), tools(" class=b @", &nested)),
        heals("a button gets a shell", flat, tools("", &marked)),
        declines("only the empty shell is left", Removed, tools("", &marked), tools("", "")),
        heals("a name moves to a wrapper", flat, format!("<h1>Draw</h1><span title=Pen>{marked}</span><span title=Ink><button>{ink}</button></span>")),
        heals("sprites reordered", sprites("24 48* 72"), sprites("48* 72 24")),
        heals("a sprite outlives its neighbour", sprites("24 48* 72"), sprites("48* 72")),
        declines("a sprite is removed", Removed, sprites("24 48* 72"), sprites("24 72")),
        heals("a heading's words lose their heading", title("<span @>Your name</span>"), "<h1>Survey</h1><div><span @>Your name</span> <span>*</span></div><input>"),
        declines("a heading loses those words", Removed, title("<span @>Your name</span>"), title("")),
        heals("a heading moves into a button", "<h1>Suite</h1><div><h3 @>Totals</h3><p>3 passed</p></div>", "<h1>Suite</h1><details><summary><h3 @>Totals</h3><p>3 passed</p></summary></details>"),
        heals("a label's words move into a span", "<h1>Rule</h1><label style=display:block @>Property</label> <input>", format!("<h1>Rule</h1><label style=display:block @>{pen} <span>Property</span></label> <input>")),
        declines("the group of a removed tool is left", Removed, "<h1>Draw</h1><div data-group=connect><div title=Connect style=height:20px @></div></div><p>Ready</p>", "<h1>Draw</h1><div data-group=connect></div><p>Ready</p>"),
        heals("nested boxes, of which one keeps the class", "<h1>Draw</h1><div class=tray><div class=notice @><p>Saved the sketch</p></div></div>", "<h1>Draw</h1><div class=tray-box><div class=ui-notice @><div><p>Saved the sketch</p></div></div></div>"),
        heals("a control hides other tooltips", "<h1>Paint</h1><button @>Tint<span hidden title='Shade 1'></span></button>", "<h1>Paint</h1><button @>Tint<span hidden title='Shade 2'></span></button>"),
        declines("the next list moves up to a removed one's label", Removed, "<h1>Text</h1><div><span>Colour</span><select @><option>Red<option>Blue</select><select><option>Opaque<option>Clear</select></div>", "<h1>Text</h1><div><span>Colour</span><select><option>Opaque<option>Clear</select></div>"),
        heals("a cell gains the pointing hand", "<table><tr><th>Test<th>Time<tr><td>Sums<td @>12 s</table>", "<table><tr><th>Test<th>Time<tr><td style=cursor:pointer>Sums<td style=cursor:pointer @>14 s</table>"),
    ]
}
