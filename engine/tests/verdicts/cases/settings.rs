//! The names of what an element stands in.

use healing_locator_engine::decision::Reason::{NotActionable, OtherScreen, Removed, Unproven};

use super::{Case, declines, heals};

#[rustfmt::skip]
pub fn names() -> Vec<Case> {
    let page = |part: String| format!("<title>Garden</title><nav><a href=/>Home</a></nav><h1>Garden</h1>{part}<p>Open all year.</p>");
    let section = |name: &str| page(format!("<section><h2>{name}</h2><p>Set a time.</p><button @>Water</button></section>"));
    let group = |name: &str| page(format!("<fieldset><legend>{name}</legend><label>Litres <input @></label></fieldset>"));
    let card = |name: &str| page(format!("<div><div>{name}</div><div>In stock</div><button @>Order seeds</button></div>"));
    let tabs = |first: bool| page(format!("<div role=tablist><button role=tab aria-selected={first}>Indoors</button><button role=tab aria-selected={}>Outdoors</button></div><div><button @>Water</button></div>", !first));
    let dialog = |message: &str| page(format!("<dialog open><h2>Confirm</h2><p>{message}</p><button @>OK</button></dialog>"));
    let days: String = (1..=9).map(|day| format!("<button{}>{day}</button>", if day == 4 { " @" } else { "" })).collect();
    let month = |caption: &str| page(format!("<div><div><button>‹</button>{caption}<button>›</button></div><div>{days}</div></div>"));
    let log = |first: &str, second: &str| page(format!("<table><tr><td>{first}<td>Kale<td>3<td><button @>Pick</button><tr><td>{second}<td>Leek<td>8<td><button>Pick</button></table>"));
    let slots = |first: &str| page(format!("<table><tr><td>{first}<td><button @>Book</button><tr><td>16:00<td><button>Book</button></table>"));
    let column = |name: &str| page(format!("<table><tr><th>Bed<th>Sow<th>{name}<tr><td>North<td><input type=checkbox><td><input type=checkbox @></table>"));
    let screen = |name: &str| format!("<title>{name}</title><h1>{name}</h1><p>Six beds.</p><button @>Export</button>");
    let tools = "<div><button>Print</button><button @>Export</button></div>";
    vec![
        heals("a section keeps its name", section("North bed"), section("NORTH BED")),
        heals("a section is dropped", section("North bed"), page("<p>Set a time.</p><button @>Water</button>".into())),
        heals("a section is added", page("<p>Set a time.</p><button @>Water</button>".into()), section("Watering")),
        declines("another section", OtherScreen, section("North bed"), section("South bed")),
        declines("a section with another number", OtherScreen, section("Bed 1"), section("Bed 2")),
        declines("a narrower section", Unproven, section("Beds"), section("Closed beds")),
        declines("another fieldset", OtherScreen, group("Morning"), group("Evening")),
        declines("another card with a plain title", Removed, card("Parsnip"), card("Radish")),
        heals("the same tab", tabs(true), tabs(true)),
        declines("another tab, with no panel to name it", OtherScreen, tabs(true), tabs(false)),
        declines("a dialog with another message", OtherScreen, dialog("The bed will be covered."), dialog("The bed will be dug up.")),
        declines("a dialog with another name around the same words", OtherScreen, dialog("It takes a day.").replace("open><h2>Confirm</h2>", "open aria-label=Cover>"), dialog("It takes a day.").replace("open><h2>Confirm</h2>", "open aria-label=Dig>")),
        heals("a dialog about a record that the test made", dialog("Cover bed 10412?"), dialog("Cover bed 10877?")),
        heals("the same month", month("<b>May 2030</b>"), month("<span>May 2030</span>")),
        declines("another month", OtherScreen, month("<b>May</b>"), month("<b>June</b>")),
        declines("another year", OtherScreen, month("<b>May</b><i>2030</i>"), month("<b>May</b><i>2031</i>")),
        declines("another month on a button", OtherScreen, month("<button>May 2030</button>"), month("<button>July 2030</button>")),
        heals("a row with another clock", log("09:15", "10:00"), log("11:40", "12:05")),
        heals("a row with another date", log("2030-05-04", "2030-05-03"), log("2030-06-11", "2030-06-10")),
        heals("a row that has aged", log("just now", "2 hours ago"), log("5 minutes ago", "3 hours ago")),
        heals("a row with another count", log("a", "b").replace("<td>a", "").replace("<td>b", ""), log("a", "b").replace("<td>a", "").replace("<td>b", "").replace("<td>3", "<td>5")),
        declines("a row that only its time told apart", Removed, slots("09:00"), slots("11:00")),
        declines("another column", Removed, column("Water"), column("Weed")),
        heals("a cell is not ambiguous with its only child", page("<table><tr><td>Kale<td @><span>Ripe</span><tr><td>Leek<td><span>Green</span></table>".into()), page("<table><tr><td>Kale<td class=b @><span>Ripe</span><tr><td>Leek<td class=b><span>Green</span></table>".into())),
        heals("a cell gains a child", page("<table><tr><td>Kale<td @>Ripe<tr><td>Leek<td>Green</table>".into()), page("<table><tr><td>Kale<td @><span>Ripe</span><tr><td>Leek<td><span>Green</span></table>".into())),
        declines("a narrower screen", Unproven, screen("Beds"), screen("Closed beds")).at("/beds", "/beds/closed"),
        declines("another step", Unproven, screen("Step 1"), screen("Step 2")).at("/plan", "/plan"),
        declines("moved into a closed disclosure", NotActionable, page(tools.into()), page("<div><button>Print</button><details><summary>More</summary><button>Export</button></details></div>".into())),
        declines("moved into a closed menu", NotActionable, page(tools.into()), page("<div><button>Print</button><button aria-haspopup=menu aria-expanded=false>More</button><ul role=menu hidden><li role=menuitem>Export</ul></div>".into())),
    ]
}

/// The names are compared whole, although a redesign has changed everything around them.
#[rustfmt::skip]
pub fn whole_names() -> Vec<Case> {
    let old = |part: String| format!("<nav><a href=/>Home</a><a href=/shed>Shed</a></nav><h1>Garden</h1>{part}<p>Open all year.</p><a href=/help>Help</a>");
    let new = |part: String| format!("<header><div><a href=/>Home</a><a href=/shed>Shed</a></div></header><main><div><h1>Garden</h1>{part}<p>Open all year.</p></div></main><footer><a href=/help>Help</a></footer>");
    let section = |name: &str| format!("<section><h2>{name}</h2><p>Set a time.</p><button @>Water</button></section>");
    let card = |name: &str| format!("<div><div>{name}</div><div>In use</div><button @>Clear</button></div>");
    let dialog = |message: &str| format!("<dialog open><h2>Confirm</h2><p>{message}</p><button @>OK</button><button>Cancel</button></dialog>");
    let rows = |name: &str| format!("<table><tr><td>{name}<td>Green<td><button @>Pick</button><tr><td>Leek<td>Green<td><button>Pick</button></table>");
    let form = "<label>Bed <input></label><label>Crop <input></label><label>Week <input></label><button @>Sow</button>";
    let ticks = |label: &str| format!("<table><tr><td><input type=checkbox aria-label='{label}' @><td>Kale<td>Ripe<tr><td><input type=checkbox aria-label=Other><td>Leek<td>Green</table>");
    let list = |first: &str| format!("<ul @>{first}<li>Leek<li>Pea<li>Bean<li>Beet</ul>");
    let line = |name: &str, text: &str| format!("<div><b>{name}</b> <span @>{text}</span> <button>Pick</button></div>");
    vec![
        heals("a redesign around a section", old(section("Beds")), new(section("Beds"))),
        declines("a redesign, and a narrower section", Unproven, old(section("Beds")), new(section("Fallow beds"))),
        declines("a redesign, and a heading with a new part", Unproven, old(section("Beds")), new(section("Beds <small>fallow</small>"))),
        heals("a redesign, and a heading with a count", old(section("Beds")), new(section("Beds <small>6</small>"))),
        declines("a redesign, and another card", Unproven, old(card("North bed")), new(card("Compost"))),
        declines("a redesign, and another question", Unproven, old(dialog("The bed will be covered.")), new(dialog("All of it is thrown away."))),
        heals("a redesign around a row", old(rows("Kale")), new(rows("Kale"))),
        declines("a redesign, and a longer key", Unproven, old(rows("Kale")), new(rows("Sea kale"))),
        declines("a redesign, and a narrower screen", Unproven, old(section("Beds")), new(section("Beds")).replace(">Garden<", ">Winter garden<")),
        heals("a heading becomes plain text, under a new one", old(section("Beds")), new(section("Beds")).replace("<h1>Garden</h1>", "<h1>Allotment</h1><p>Garden</p>")),
        heals("a dialog's form moves onto the page", old(format!("<dialog open>{form}</dialog>")), old(format!("<div>{form}</div>"))),
        heals("a row's checkbox is called otherwise", old(ticks("Select row 1")), old(ticks("Select crop"))),
        heals("a link takes in its row", old("<ul><li><a href=# @>Curly kale</a> <i>Organic</i> <em>Hardy</em><li><a href=#>Leek</a> <i>Sold out</i></ul>".into()), old("<ul><li><a href=# @><b>Curly kale</b> <i>Organic</i> <em>Hardy</em></a><li><a href=#><b>Leek</b> <i>Sold out</i></a></ul>".into())),
        heals("a field in a row gains a label", old(rows("Kale").replace("<button @>Pick</button>", "<input @>").replace("<button>Pick</button>", "<input>")), old(rows("Kale").replace("<button @>Pick</button>", "<input aria-label=Crates @>").replace("<button>Pick</button>", "<input aria-label=Crates>"))),
        heals("a list loses its first item", old(list("<li>Kale")), old(list(""))),
        Case { is_other_record: true, ..heals("the test turns to the next record", "<div><span @>Kale</span> <button>Pick</button></div>", "<div><span @>Leek</span> <button>Pick</button></div>") },
        declines("a value in another record that the test did not choose", Removed, old(line("Kale", "12")), old(line("Leek", "12"))),
        Case { context: Some("garden beds"), ..heals("a context is borne out", old(section("Beds")), new(section("Beds"))) },
        Case { context: Some("orchard"), ..declines("a context is not", OtherScreen, old(section("Beds")), new(section("Beds"))) },
    ]
}
