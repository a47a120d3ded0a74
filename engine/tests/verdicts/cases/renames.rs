//! A name that the locator spells is gone, and needs a reason. Each heal has its twin, where the product has a bug.

use super::{
    Case,
    terms::{likely, same},
};

#[rustfmt::skip]
pub fn classes() -> Vec<Case> {
    let note = |class: &str| format!("<p class='{class}' @>North bed</p>");
    let plots = |first: &str, second: &str| format!("<div><button class='{first}'>A1</button><button class='{second}' @>A2</button></div>");
    let themed = |class: &str| format!("<a class='back {class}' href=/>Gate</a><p class='motto {class}' @>North bed</p>");
    vec![
        likely("a plot that is clicked is no longer vacant", ".vacant", &plots("plot let", "plot vacant"), &plots("plot let", "plot let")).clicked(),
        likely("the same in another language", ".ledig", &plots("ruta ledig", "ruta ledig"), &plots("ruta ledig", "ruta upptagen")).clicked(),
        likely("a class is negated", ".watered", &note("bed watered"), &note("bed not-watered")),
        likely("a state is narrowed", ".watered", &note("bed watered"), &note("bed partly-watered")),
        likely("a module's class names another state", ".Bed_wet__aB3xQ", &note("Bed_wet__aB3xQ"), &note("Bed_dry__k2Hh8")),
        same("a module's class has another hash", ".Bed_wet__aB3xQ", &note("Bed_wet__aB3xQ"), &note("Bed_wet__k2Hh8")),
        same("a hash is gone from a marker", ".css-1x2y3z", "<div class=css-1x2y3z style=height:9px @></div>", "<div class=css-9q8w7e style=height:9px @></div>"),
        same("layout is renamed", ".pull-left", &note("motto pull-left"), &note("motto float-start")),
        same("a grid is changed", ".col-sm-5", &note("motto col-sm-5"), &note("motto col-md-6")),
        same("a framework's class is renamed", ".panel-body", &note("motto panel-body"), &note("motto card-body")),
        likely("a look moves to the next button", ".btn-primary", &plots("btn btn-light", "btn btn-primary"), &plots("btn btn-primary", "btn btn-light")).clicked(),
        likely("an outcome's colour is dropped", ".alert-success", &note("alert alert-success"), &note("alert")),
        likely("a name gives way to an outcome", ".spinner", &note("spinner"), &note("done")),
        likely("it turns grey", ".text-green-600", &note("font-bold text-green-600"), &note("font-bold text-gray-500")),
        same("unlike elements lose a class together", "p.spring", &themed("spring"), &themed("")),
        likely("one of them loses it", "p.spring", &themed("spring"), &themed("spring").replace("motto spring", "motto")),
        same("the class that names it is renamed", ".motto", &note("motto"), &note("saying")),
        same("a class says what the words say", ".north", &note("motto north"), &note("motto")),
        likely("a tab is called by a state", ".active", "<a href=#a class='tab active' @>Active</a>", "<a href=#a class=tab @>Active</a>"),
        likely("all classes are spelled, and a state is added", "//p[@class='motto']", &note("motto"), &note("motto wilted")),
        same("all classes are spelled, and a style is added", "//p[@class='motto']", &note("motto"), &note("motto mt-2")),
        likely("a class has another number", ".ripeness-5", &note("ripeness-5"), &note("ripeness-2")),
        likely("a row's only class, in which rows differ", ".klar", "<ul><li class=sen>Kale<li class=klar @>Leek</ul>", "<ul><li class=sen>Kale<li class=struken @>Leek</ul>"),
        same("a name after a look is renamed", ".motto", &note("muted motto"), &note("muted saying")),
        likely("a second class is swapped", ".herb", &note("motto herb"), &note("motto spice")),
        same("that rename is known", ".herb", &note("motto herb"), &note("motto spice")).knowing("class", "herb", "spice"),
        likely("a change of state is never a rename", ".vacant", &plots("plot let", "plot vacant"), &plots("plot let", "plot let")).knowing("class", "vacant", "let"),
    ]
}

#[rustfmt::skip]
pub fn ids() -> Vec<Case> {
    let file = |attrs: &str| format!("<p {attrs} @>plan.pdf</p>");
    let panel = |id: &str, text: &str| format!("<section id={id} @><h2>Your order</h2><div>Seed potatoes</div><p>{text}</p><a href=/shop>Shop</a></section>");
    let button = |attrs: &str| format!("<button {attrs} @>Water</button>");
    vec![
        likely("an outcome's id is swapped around the same words", "#scan-ok", &file("id=scan-ok"), &file("id=scan-refused")),
        likely("an outcome's id is dropped", "#scan-ok", &file("id=scan-ok"), &file("")),
        likely("an id gains an outcome", "#scan", &file("id=scan"), &file("id=scan-failed")),
        likely("an id gives way to another", "#inbox", &file("id=inbox"), &file("id=quarantine")),
        same("a panel has another id", "#receipt", &panel("receipt", "It is on its way."), &panel("summary", "It is on its way.")),
        likely("a panel has another id and says something else", "#receipt", &panel("receipt", "It is on its way."), &panel("retry", "Your card was no good.")),
        same("an id gains a word", "#scan", &file("id=scan"), &file("id=last-scan")),
        same("an id is dropped", "#scan", &file("id=scan"), &file("")),
        likely("a control's id gains a state", "#tap", &button("id=tap"), &button("id=tap-locked")),
        same("a control's id is another", "#tap", &button("id=tap"), &button("id=hose")),
        same("a test id moves to another attribute", "[data-cy=scan]", &file("data-cy=scan"), &file("data-testid=scan")),
        same("a framework's wiring is gone", "button[ng-click='water()']", &button("ng-click=water()"), &button("")),
        likely("a flag is dropped", "[data-loaded]", &file("data-loaded"), &file("")),
        likely("an attribute that screens do not record is all that can have changed", "p[lang=sv]", &file("lang=sv"), &file("lang=da")),
    ]
}

#[rustfmt::skip]
pub fn ways() -> Vec<Case> {
    let around = |attrs: &str| format!("<div {attrs}><button @>Water</button></div>");
    let jobs = |first: &str, second: &str| format!("<ul><li class='{first}'><b>Kale</b> <a href=/k>Open</a><li class='{second}'><b>Leek</b> <a href=/l @>Open</a></ul>");
    let table = "<table><tr><th>Crop<th>Week<tr><td>Kale<td>12<tr><td>Leek<td @>14</table>";
    let fields = |first: &str| format!("<form>{first}<div class=line><input placeholder=Crop></div><div class=line><input placeholder=Week @></div></form>");
    vec![
        same("what holds a control is renamed", "#taps button", &around("id=taps"), &around("id=plumbing")),
        likely("what holds it is another step", "#step-sow button", &around("id=step-sow"), &around("id=step-reap")),
        likely("its row has lost a state", ".job--overdue a", &jobs("job", "job job--overdue"), &jobs("job", "job")).clicked(),
        same("a wrapper is added around counted rows", "/html/body/table/tbody/tr[3]/td[2]", table, &format!("<div>{table}</div>")),
        same("the headers leave the counted rows", "//tbody/tr[3]/td[2]", table, &table.replace("<tr><th>", "<thead><tr><th>").replace("<tr><td>Kale", "<tbody><tr><td>Kale")),
        likely("a counted row has another before it", "//tbody/tr[3]/td[2]", table, &table.replace("<tr><td>Kale", "<tr><td>Pea<td>9<tr><td>Kale")),
        same("a counted field has another before it", "//form/div[2]/input", &fields(""), &fields("<div class=line><input placeholder=Plot></div>")),
    ]
}
