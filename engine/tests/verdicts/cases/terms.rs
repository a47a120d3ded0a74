//! What a locator spells out. Each heal has its twin, where the product has a bug.

use healing_locator_engine::decision::Reason::{MeaningChanged, Unproven};

use super::{Case, declines, heals};

fn page(part: &str) -> String {
    format!("<h1>Garden</h1><label>Bed <input name=bed></label><button>Sow</button>{part}<a href=/help>Help</a>")
}

pub(super) fn same(name: &'static str, locator: &str, old: &str, new: &str) -> Case {
    heals(name, page(old), page(new)).by(locator)
}

pub(super) fn likely(name: &'static str, locator: &str, old: &str, new: &str) -> Case {
    declines(name, Unproven, page(old), page(new)).by(locator)
}

fn refuted(name: &'static str, locator: &str, old: &str, new: &str) -> Case {
    declines(name, MeaningChanged, page(old), page(new)).by(locator)
}

#[rustfmt::skip]
pub fn texts() -> Vec<Case> {
    let total = |value: &str| format!("<dl><dt>Total<dd @>{value}</dl>");
    let row = |state: &str| format!("<table><tr @><td>Kale<td>{state}<tr><td>Leek<td>Green</table>");
    vec![
        same("a text in other markup", "//p[contains(.,'sown')]", "<p @>Seeds sown</p>", "<div @>Seeds sown</div>"),
        same("a text in capitals", "//p[.='Seeds sown']", "<p @>Seeds sown</p>", "<p @>SEEDS SOWN</p>"),
        same("a text that reads like a state", "//p[@class='a'][.='Active']", "<p class=a @>Active</p>", "<p class=b @>Active</p>"),
        refuted("another text", "//p[contains(.,'sown')]", "<p @>Seeds sown</p>", "<p>Seeds lost</p>"),
        refuted("a text inside another word", "//dd[contains(.,'Paid')]", &total("Paid"), &total("Overpaid")),
        refuted("another amount", "//dd[text()='£4.50']", &total("£4.50"), &total("£NaN")),
        refuted("another currency", "//dd[text()='£4.50']", &total("£4.50"), &total("$4.50")),
        refuted("another sign", "//dd[text()='4.50']", &total("4.50"), &total("-4.50")),
        refuted("a counter that the test asks for", "//a[.='Tray (1)']", "<a href=/tray @>Tray (1)</a>", "<a href=/tray>Tray (0)</a>"),
        same("a counter that it does not", "a.tray", "<a href=/tray class=tray @>Tray (1)</a>", "<a href=/tray class=box @>Tray (0)</a>"),
        same("a control's synonym", "//button[.='Remove']", "<button @>Remove</button>", "<button @>Delete</button>"),
        same("a field's label", "//label[.='E-mail']/following-sibling::input", "<div><label>E-mail</label><input @></div>", "<div><label>Email address</label><input @></div>"),
        same("a cell of a row in other markup", "//tr[td/text()='Ripe']", &row("Ripe"), &row("<b>Ripe</b>")),
        refuted("a cell of a row", "//tr[td='Kale'][td='Ripe']", &row("Ripe"), &row("Rotten")),
        refuted("a cell that is another row's now", "//tr[td='Kale'][td='Ripe']", &row("Ripe"), &row("Rotten").replace("Green", "Ripe")),
        refuted("a title", "[title=Watered]", "<p>Kale <span title=Watered @>●</span></p>", "<p>Kale <span title=Dry>●</span></p>"),
    ]
}

#[rustfmt::skip]
pub fn names() -> Vec<Case> {
    let state = |attrs: &str, text: &str| format!("<dl><dt>State<dd {attrs} @>{text}</dl>");
    let record = |id: u8, button: &str| format!("<h1>Test bed</h1><p>Clay</p><button {button}{id} @>Dig up</button>");
    let rows = |first: &str, second: &str, class: &str| format!("<ul><li><b>{first}</b><button class={class}{}>Pick</button><li><b>{second}</b><button class={class}{}>Pick</button></ul>", if first == "Kale" { " @" } else { "" }, if first == "Kale" { "" } else { " @" });
    vec![
        same("an id that named the label", "#state", &state("id=state", "Ripe"), &state("id=f2", "Rotten")),
        refuted("an id that named the value", "#is-ripe", &state("id=is-ripe", "Ripe"), &state("id=f2", "Rotten")),
        refuted("an id swapped with the message", "#ok-note", &state("id=ok-note", "Thank you"), &state("id=bad-note", "Try later")),
        likely("an id gone with the message", "#thanks", &state("id=thanks", "Well done"), &state("id=f2", "Try later")),
        same("an amount under its label", "#sum", &state("id=sum", "4.50"), &state("id=f2", "6.10")),
        likely("a message's test id, with the same words", "[data-testid=toast-good]", "<p role=status data-testid=toast-good @>Done</p>", "<p role=status data-testid=toast-bad @>Done</p>"),
        likely("a marker that shows nothing", "#spinner", "<div id=spinner style=height:9px @></div>", "<div id=tick style=height:9px @></div>"),
        declines("a record's number in the route", MeaningChanged, record(17, "id=dig-"), record(18, "id=dig-")).by("#dig-17").clicked().at("/beds/17", "/beds/18"),
        declines("a record's number that nothing shows", Unproven, record(17, "id=dig-"), record(18, "id=dig-")).by("#dig-17").clicked(),
        heals("a counted id", record(17, "id=control-"), record(18, "id=control-")).by("#control-17").clicked(),
        heals("a record that the locator does not name", record(1, "class=dig"), record(1, "class=danger")).by(".dig1").clicked().at("/beds/17", "/beds/18"),
        same("a number that the row stands for", "#pick-3", &rows("Kale", "Leek", "a").replace(" @", " id=pick-3 @"), &rows("Kale", "Leek", "a").replace(" @", " id=pick-9 @")).clicked(),
        same("data under another name", "[data-bed=north]", "<button data-bed=north @>Water</button>", "<button data-plot=north @>Water</button>").clicked(),
        refuted("other data", "[data-stage=grown]", &state("data-stage=grown", "●"), &state("data-stage=wilted", "●")),
        refuted("another date", "[data-day='2030-05-04']", "<button data-day=2030-05-04 @>Water</button>", "<button data-day=2030-06-04>Water</button>").clicked(),
        same("an address under a new prefix", "[href='/plan']", "<a href=/plan @>Plan</a>", "<a href=/v2/plan/ @>Plan</a>").clicked(),
        likely("another address", "[href='/plan']", "<a href=/plan @>Plan</a>", "<a href=/missing @>Plan</a>").clicked(),
        refuted("another record's address", "[href='/plan/3']", "<a href=/plan/3 @>Plan</a>", "<a href=/plan/null>Plan</a>").clicked(),
        same("the first row is still first", "li:first-child .a", &rows("Kale", "Leek", "a"), &rows("Kale", "Leek", "b")).clicked(),
        likely("the first row is second now", "li:first-child .a", &rows("Kale", "Leek", "a"), &rows("Leek", "Kale", "b")).clicked(),
    ]
}

#[rustfmt::skip]
pub fn states() -> Vec<Case> {
    let note = |class: &str, text: &str| format!("<p class='{class}' @>{text}</p>");
    let tabs = |outer: &str, inner: &str| format!("<ul><li><a href=#a>Soil</a><li {outer}><a href=#b {inner} @>Seeds</a></ul>");
    let field = |attrs: &str| format!("<label>Depth <input {attrs} @></label>");
    vec![
        same("every class is renamed", ".note-good", &note("note note-good", "Sown"), &note("css-1k8f2a", "Sown")),
        same("the only class is renamed", ".note", &note("note", "Sown"), &note("message", "Sown")),
        same("the only class gets a prefix", ".log-message-topic", &note("log-message-topic", "Sown"), &note("ui-log-msg-topic", "Sown")),
        likely("a class is swapped", ".note-good", &note("note note-good", "Sown"), &note("note note-bad", "Sown")),
        refuted("a class is swapped with the words", ".note-good", &note("note note-good", "Seeds sown"), &note("note note-bad", "Seeds lost")),
        likely("the only class is swapped", ".online", &note("online", "Pump"), &note("offline", "Pump")),
        likely("a class is dropped", ".ng-invalid", &field("class='ng-dirty ng-invalid'"), &field("class=ng-dirty")),
        likely("a class in another language", ".aktiv", &tabs("", "class='reiter aktiv'"), &tabs("", "class=reiter")),
        likely("an ancestor's class is dropped", "li.on a", &tabs("class=on", ""), &tabs("", "")),
        same("a class moves to the child", "li.current a", &tabs("class=current", ""), &tabs("class=item", "class='link current'")),
        same("a class becomes an ARIA state", "a.selected", &tabs("", "class='tab selected'"), &tabs("", "class=tab aria-selected=true")),
        same("a class is respelled", ".is-open", &note("note is-open", "Vent"), &note("note note--open", "Vent")),
        same("a control that is clicked is restyled", ".btn-main", "<button class='btn btn-main' @>Water</button>", "<button class='btn btn-green' @>Water</button>").clicked(),
        same("one that is only found", ".btn-main", "<button class='btn btn-main' @>Water</button>", "<button class='btn btn-green' @>Water</button>"),
        likely("a class that singled a control out", ".due", "<button class=job>Weed</button><button class='job due' @>Water</button>", "<button class=job>Weed</button><button class=job @>Water</button>").clicked(),
        same("a state stays", "#a:checked", &field("type=checkbox id=a checked"), &field("type=checkbox id=b checked")),
        refuted("a state goes", "#a:checked", &field("type=checkbox id=a checked"), &field("type=checkbox id=b")),
        refuted("an ARIA value", "[aria-valuenow='100']", "<div role=progressbar aria-label=Tank aria-valuenow=100 @>Tank</div>", "<div role=progressbar aria-label=Tank aria-valuenow=40>Tank</div>"),
        refuted("a field's content", "input[value='5']", &field("value=5"), &field("value=7")),
        refuted("a state that is ruled out", "a.tab:not(.locked)", &tabs("", "class=tab"), &tabs("", "class='tab locked'")),
        likely("a password that does not show", "#pin[type=text]", &field("id=pin type=text"), &field("id=pin type=password")),
    ]
}
