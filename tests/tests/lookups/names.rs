//! The capture script's roles and names, against the browser's own.

use std::borrow::Cow;

use fantoccini::{Locator, wd::WebDriverCompatibleCommand};
use healing_locator::__tool::{config::Config, page};
use healing_locator_engine::screen::Screen;
use healing_locator_tests::{Lender, Server, html};

const PAGE: &str = "<main class=t><h2 class=t>Plain <em>heading</em></h2><nav class=t aria-label=Sections></nav>\
    <a class=t href=/x><img src=data:, alt=Home> page</a><a class=t href=/y title=Tip></a>\
    <button class=t>Save <span hidden>secretly</span><span aria-hidden=true>*</span></button>\
    <button class=t aria-label=Close>x</button><button class=t><div>Two</div><div>lines</div></button>\
    <span id=a>First</span><span id=b hidden>second</span><div class=t role=button aria-labelledby='a b'></div>\
    <label for=c>City</label><input class=t id=c><label>Agree <input class=t type=checkbox></label>\
    <input class=t placeholder=Street><input class=t type=search title=Find placeholder=Words>\
    <input class=t type=submit value=Send><input class=t type=number aria-label=Count><input class=t type=range aria-label=Level>\
    <label>Size <select class=t><option class=t>Small</select></label><label>Note <textarea class=t></textarea></label>\
    <fieldset class=t><legend>Delivery</legend><label><input class=t type=radio> Post</label></fieldset>\
    <table class=t><caption>Orders</caption><tr><th class=t>Number</th><th>Sum</th><tr><td>1<td>2</table>\
    <ul class=t><li class=t>Item</ul><div class=t role=tab>Details</div><dialog class=t open aria-label=Leave></dialog>\
    <style>.new::before{content:'New '}.count::after{content:' (' attr(data-n) ')'}.star::before{content:'*' / 'Star'}\
    .boxed::before{content:'Say \\\"hi\\\"';display:block}.gone::after{content:'x';display:none}</style>\
    <button class=t><span class=new>order</span></button><a class=t href=/z><span class=count data-n=3>Inbox</span></a>\
    <button class=t><i class=star></i></button><button class=t><span class='boxed gone'>now</span></button>\
    <button class=t><span aria-labelledby=a></span></button><img id=p src=data:, alt=Print><button class=t aria-labelledby=p></button>\
    <svg width=0 height=0><symbol id=bin><title>Delete</title><path d='M0 0h9v9z'/></symbol></svg>\
    <button class=t><svg width=9 height=9><use href=#bin /></svg></button>\
    <table><caption>Sums</caption><tr><td></td><th class=t>May<th>June<tr><th class=t>Net<td>1<td>2</table></main>";

const FACTS: &str = "<style>i,.bare{display:inline-block;width:16px;height:16px}#glyph::before{content:'\\f1f8'}\
    #worded::before{content:'\\f0c7  Save'}#sold::after{content:'Sold out'}#masked{mask-image:url(/i/bin.3f2a91bc.svg)}\
    #painted{background:url(/i/all.svg?v=2#pen)}</style>\
    <button id=glyph title=Delete></button><button id=worded></button><button id=typed>&#xe8b6; Find</button><p id=sold>Fern</p>\
    <i id=masked> </i><i id=painted></i><img id=file src=/i/edit.png width=16 height=16>\
    <svg id=plus width=9 height=9><path d='M0 0h24v24H0zM1 1h22v22H1z'/><path d='M4 9h9M9 4v9'/></svg>\
    <svg id=minus width=9 height=9><path d='M0 0h24v24H0zM1 1h22v22H1z'/><path d='M4 9h9'/></svg>\
    <div id=level role=slider aria-valuenow=7></div><input id=pin role=spinbutton aria-valuenow=4711 value=4711>\
    <div id=window style='height:9px;overflow:auto'>Long</div><input id=agreed type=checkbox><select><option id=small>S<option id=large selected>L</select>\
    <table><tr><th id=net>Net<td>1</table><script>agreed.checked = true</script>";

/// Get Computed Role and Get Computed Label, which fantoccini lacks.
#[derive(Debug)]
struct Computed(String, &'static str);

impl WebDriverCompatibleCommand for Computed {
    fn endpoint(&self, base: &url::Url, session: Option<&str>) -> Result<url::Url, url::ParseError> {
        base.join(&format!("session/{}/element/{}/computed{}", session.unwrap(), self.0, self.1))
    }

    fn method_and_body(&self, _: &url::Url) -> (http::Method, Option<String>) {
        (http::Method::GET, None)
    }
}

#[tokio::test]
async fn roles_and_names_are_those_that_the_browser_computes() {
    let (server, config, lender) = (Server::start(), Config::default(), Lender::start("chrome"));
    let browser = lender.open().await;
    let c = browser.client();
    c.goto(&server.page("/", &html("Names", PAGE)).url("/")).await.unwrap();
    let screen = page::capture(c, &config).await.unwrap();
    let marked = screen.nodes().iter().filter(|node| node.attr("class") == Some("t"));
    let ours: Vec<_> = marked.map(|node| (node.role.clone(), node.name.clone())).collect();

    let mut theirs = Vec::new();
    for element in c.find_all(Locator::Css(".t")).await.unwrap() {
        let ask = async |what| {
            c.issue_cmd(Computed(element.element_id().into(), what)).await.unwrap().as_str().unwrap().trim().to_owned()
        };
        theirs.push((ask("role").await, ask("label").await));
    }
    assert_eq!(ours, theirs);

    c.goto(&server.page("/facts", &html("Facts", FACTS)).url("/facts")).await.unwrap();
    keeps_what_proof_needs(&page::capture(c, &config).await.unwrap());
}

fn keeps_what_proof_needs(screen: &Screen) {
    let on = |screen: &Screen, id| screen.nodes().iter().find(|node| node.attr("id") == Some(id)).unwrap().clone();
    for (id, key, value) in [
        ("glyph", "~icon", Some("uf1f8")),
        ("glyph", "~before", None),
        ("worded", "~icon", Some("uf0c7")),
        ("worded", "~before", Some("Save")),
        ("typed", "~icon", Some("ue8b6")),
        ("sold", "~after", Some("Sold out")),
        ("masked", "~icon", Some("bin")),
        ("painted", "~icon", Some("all#pen")),
        ("file", "~icon", Some("edit")),
        ("level", "aria-valuenow", Some("7")),
        ("level", "role", Some("slider")),
        ("window", "~scrolls", Some("true")),
        ("pin", "aria-valuenow", None),
        ("agreed", "~checked", Some("true")),
        ("small", "~selected", None),
        ("large", "~selected", Some("true")),
    ] {
        assert_eq!(on(screen, id).attr(key), value, "{id} {key}");
    }
    assert_eq!(["glyph", "worded", "typed"].map(|id| on(screen, id).name), ["Delete", "Save", "Find"]);
    assert_ne!(on(screen, "plus").attr("~icon"), on(screen, "minus").attr("~icon"));

    assert!(matches!(screen.as_known_to(screen), Cow::Borrowed(_)));
    let older = Screen::from_text("healing-locator screen 1\n0 1 0 0 0 0\t\thtml\nend\n").unwrap();
    let known = screen.as_known_to(&older);
    assert_eq!(["glyph", "worded", "typed"].map(|id| on(&known, id).name), ["Delete", "", "\u{e8b6} Find"]);
    assert_eq!([screen, &known].map(|screen| on(screen, "net").role), ["rowheader", "columnheader"]);
    assert_eq!(on(&known, "plus").attr("~icon"), Some("M00h24v24H0zM11h22v"));
    assert!(["sold", "masked", "level", "large"].iter().all(|id| on(&known, id).attrs.len() == 1));
}
