//! Every locator that the engine proposes, and what it says that others find, tried in real browsers on awkward pages.

use fantoccini::{Client, elements::Element, error::CmdError};
use healing_locator::__tool::{config::Config, page::capture};
use healing_locator_engine::{
    decision::Scope,
    intent::Action,
    locator::{Kind, Locator, Target, Use, find},
    screen::{Flags, NodeId, Screen},
};
use healing_locator_tests::{Lender, Server, html};

const HOSTILE: [&str; 12] = [
    "it's",
    "say \"hi\"",
    "'both' \"kinds\"'",
    "back\\slash\\",
    "a] | //*[b",
    "x'], *, [y='",
    "1 starts-with a digit",
    "-",
    "#.:>+~*(){}$^=",
    "</p><b>&amp;",
    "größe 保存 😀",
    "/* no comment */",
];

/// Those that start with a slash or a parenthesis are XPath.
const WRITTEN_BY_HAND: [&str; 20] = [
    "ul > li:first-child span + button",
    "main > ul:nth-of-type(2n+1):nth-last-of-type(-n+3) button",
    "input:nth-child(2), #host ~ *, nav .go",
    "main > :not(ul, label, input, a, [id])",
    ":is(p, div):has(> b, > .go)",
    "[title^=\"it's\"], [title$='SLASH\\\\' i], [class~='2nd']",
    "[role=dialog] button:enabled",
    r"#\31 \ starts-with\ a\ digit",
    "//li[span='-']/button",
    "//p[.='Cart 3'] | //p[text()='Inside']",
    "//*[contains(text(), 'Cart')]/following-sibling::*[2]",
    "(//ul)[last() - 1]/preceding::input[1]",
    "//input[@id=//label[.='-']/@for]",
    "//button[.='Go'][not(ancestor::nav)]/..",
    "//ul[position() > 10]//text()[contains(., 'Edit')]/ancestor::*[2]",
    "//*[local-name()='text'][starts-with(., 'No')]",
    "//a[translate(normalize-space(), 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', 'abcdefghijklmnopqrstuvwxyz')=\"it's\"]",
    "/html/body/main/*[count(//nav/preceding-sibling::*) + 1]",
    "//*[contains(concat(' ', normalize-space(@class), ' '), ' go ') and @class!='x']",
    "//label[.=concat(\"'both' \", '\"kinds\"', \"'\")]",
];

/// Each element that has a `lang` is a target. No locator uses that attribute.
fn page() -> String {
    let hostile = HOSTILE.map(|text| {
        let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
        let class = text.replace(' ', "_");
        format!(
            r#"<label for="{text}">{text}</label><input lang id="{text}" name="{text}">
               <a lang href="/" data-testid="{text}" title="{text}" class="{class}">{text}</a>
               <ul><li><span>{text}</span> <button lang>Edit</button></li></ul>"#
        )
    });
    let others = r#"<svg width=200 height=99><linearGradient></linearGradient><text lang y=20>North</text><a lang href="/s"><text y=40>South</text></a>
        <foreignObject y=50 width=99 height=30><p lang>Inside</p></foreignObject></svg><math><mi lang>x</mi></math>
        <p lang>Cart <b>3</b></p><nav hidden><button class=go>Go</button></nav><div role=dialog><button lang class=go>Go</button></div>
        <o:p lang>Prefixed</o:p><my-card lang class="größe 2nd"></my-card>
        <div id=host><template shadowrootmode=open><style></style><i lang></i><p><i lang></i><i lang class=knob></i></p></template></div>"#;
    html("Awkward", &format!("<meta charset=utf-8><main id=all>{}{others}</main>", hostile.concat()))
}

pub async fn find_all(client: &Client, scope: Scope, locator: &Locator) -> Result<Vec<Element>, CmdError> {
    use fantoccini::Locator::{Css, Id, LinkText, XPath};
    let value = locator.value.as_str();
    let locator = match locator.kind {
        Kind::Css => Css(value),
        Kind::Id => Id(value),
        Kind::LinkText => LinkText(value),
        Kind::XPath => XPath(value),
    };
    match scope {
        Scope::Document => client.find_all(locator).await,
        Scope::Element(_) => client.find(Id("all")).await?.find_all(locator).await,
        Scope::Shadow(_) => client.find(Id("host")).await?.shadow_root().await?.find_all(locator).await,
    }
}

/// The node of a live element, by its place among its parent's elements at each level.
async fn node_of(client: &Client, screen: &Screen, element: &Element) -> NodeId {
    let script = "const path = []; for (let e = arguments[0]; e.parentNode !== document; e = e.parentNode.host || e.parentNode) \
        path.unshift([...e.parentNode.children].indexOf(e) + 1); return path;";
    let path = client.execute(script, vec![serde_json::to_value(element).unwrap()]).await.unwrap();
    let step =
        |parent, position: u32| screen.children(parent).find(|&id| screen.node(id).position == position).unwrap();
    serde_json::from_value::<Vec<u32>>(path).unwrap().into_iter().fold(0, step)
}

async fn assert_every_proposal_holds(browser: &str) {
    let server = Server::start();
    server.page("/", &page());
    let (config, lender) = (Config::default(), Lender::start(browser));
    let browser = lender.open().await;
    let client = browser.client();
    client.goto(&server.url("/")).await.unwrap();
    let screen = capture(client, &config).await.unwrap();
    let with_id = |id| screen.nodes().iter().position(|node| node.attr("id") == Some(id)).unwrap();
    assert!(screen.node(with_id("host") + 1).flags.has(Flags::SHADOW_CHILD));

    let mut faults = Vec::new();
    for (scope, kinds, targets) in [
        (Scope::Document, &[Kind::Css, Kind::XPath, Kind::Id, Kind::LinkText][..], 44),
        (Scope::Element(with_id("all")), &[Kind::XPath, Kind::Id], 44),
        (Scope::Shadow(with_id("host")), &[Kind::XPath], 3),
    ] {
        let elements = find_all(client, scope, &Locator::new(Kind::Css, "[lang='']")).await.unwrap();
        assert_eq!(elements.len(), targets);
        // Escaping is the same in every scope, so from an element the last few are enough.
        for element in elements.iter().rev().take(if scope == Scope::Document { targets } else { 11 }) {
            let node = node_of(client, &screen, element).await;
            let wanted = Target { screen: &screen, scope, nodes: &[node] };
            let written = |&kind: &Kind| {
                let locator = &Locator::new(kind, if kind == Kind::XPath { "//[" } else { "[" });
                Use { locator, wanted, baseline: None, list: false, action: Action::Click }.repairs()
            };
            let mut locators: Vec<_> = kinds.iter().flat_map(written).collect();
            locators.sort();
            locators.dedup();
            assert!(!locators.is_empty());
            for locator in locators {
                let found = find_all(client, scope, &locator).await;
                if !matches!(found.as_deref(), Ok([only]) if only.element_id() == element.element_id()) {
                    faults.push(format!("{locator}: {:?}", found.map(|all| all.len())));
                }
            }
        }
    }
    for value in WRITTEN_BY_HAND {
        let locator = Locator::new(if value.starts_with(['/', '(']) { Kind::XPath } else { Kind::Css }, value);
        let mut live = Vec::new();
        for element in find_all(client, Scope::Document, &locator).await.unwrap() {
            live.push(node_of(client, &screen, &element).await);
        }
        let on_screen: Vec<_> = find(&locator, &screen, Scope::Document).unwrap().iter().map(|one| one.node).collect();
        if live.is_empty() || on_screen != live {
            faults.push(format!("{locator}: {live:?} on the page, {on_screen:?} on the screen"));
        }
    }
    browser.close().await;
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[tokio::test]
async fn each_finds_just_its_element_in_chromium() {
    assert_every_proposal_holds("chrome").await;
}

#[tokio::test]
async fn each_finds_just_its_element_in_firefox() {
    assert_every_proposal_holds("firefox").await;
}
