//! The capture script's roles and names, against the browser's own.

use fantoccini::{Locator, wd::WebDriverCompatibleCommand};
use healing_locator::__tool::{config::Config, harness::Browser, page};
use healing_locator_tests::{Server, html};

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
    <ul class=t><li class=t>Item</ul><div class=t role=tab>Details</div><dialog class=t open aria-label=Leave></dialog></main>";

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
    let (server, config) = (Server::start(), Config::default());
    let browser = Browser::open(&config).await.unwrap();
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
}
