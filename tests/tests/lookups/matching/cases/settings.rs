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
