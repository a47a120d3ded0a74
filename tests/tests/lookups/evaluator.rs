//! The browser is the judge of a locator. On generated pages, the evaluator is certain only where the driver agrees.

use std::collections::HashMap;

use fantoccini::Client;
use healing_locator::__tool::{config::Config, page::capture};
use healing_locator_engine::{
    decision::Scope,
    intent::Action,
    locator::{Kind, Locator, Target, Use, find},
    screen::{NodeId, Screen},
};
use healing_locator_tests::{Lender, Server, html};

use crate::proposals::find_all;

/// A grammar, in which `{name}` stands for any of that name's alternatives.
const GRAMMAR: &[(&str, &[&str])] = &[
    ("page", &["{block}{block}{block}{block}{block}{block}"]),
    ("block", &["<form>{part}{part}{part}{part}</form>", "<div class='{class}'>{part}{part}{part}</div>"]),
    (
        "part",
        &[
            "<button>{content}</button>",
            "<a href='{href}' style='{style}'>{content}</a>",
            "<p class='{class}'>{content}</p>",
            "<label>{content}</label>",
            "<input name={name} class='{class}'>",
            "<input type=hidden name={name}>",
            "<br>",
            "<script type=text/plain>let a</script>",
            "<div title='{text}'>{part}{part}</div>",
        ],
    ),
    (
        "content",
        &[
            "{text}",
            "{text}",
            "{text}",
            " {text}\n",
            "<span>{text}</span>",
            " <span>{text}</span>",
            "<i></i> {text}",
            "{text}<!-- --> {text}",
            "{text} <b>{text}</b>",
            "<b>{text}</b><b>{text}</b>",
            "{text}<br>{text}",
            "<svg width=9 height=9><style>b{}</style></svg>{text}",
            "<svg width=9 height=9><title>{text}</title></svg>",
            "{text}<span hidden>{text}</span>",
        ],
    ),
    ("text", &["Save", "Save", "Log in", "Log in", "Log&nbsp;in", "Log  in", "Undo"]),
    ("class", &["card", "card", "card ", "card wide", "card  wide", ""]),
    ("href", &["/cart", "ORIGIN/cart", "/cart?page=2"]),
    ("style", &["", "", "text-transform: uppercase", "opacity: 0"]),
    ("name", &["city", "agree"]),
    ("tag", &["button", "a", "p", "label", "input", "input", "div", "span", "*"]),
    (
        "string",
        &["'Save'", "'Log in'", "'Undo'", "'Log'", "'Save Save'", "'SaveSave'", "'Save Undo'", "' Save '", "''"],
    ),
    ("subject", &[".", "text()", "normalize-space()", "normalize-space(text())", "span", "*", "@title"]),
    (
        "predicate",
        &[
            "{subject}={string}",
            "{subject}={string}",
            "contains({subject}, {string})",
            "starts-with({subject}, {string})",
            "text()[normalize-space()={string}]",
            "{subject}",
            "not({predicate})",
            "{place}",
            "{place}",
            "@name='{name}'",
            "@class='{class}'",
            "@href='/cart'",
            "{tag}",
            "count({tag})=1",
            ".//{tag}[{predicate}]",
        ],
    ),
    ("place", &["1", "2", "3", "last()"]),
    ("axis", &["", "", "following-sibling::", "preceding-sibling::", "following::", "preceding::", "parent::"]),
    (
        "xpath",
        &[
            "//{tag}[{predicate}]",
            "//{tag}[{predicate}]",
            "//form/{tag}[{predicate}]",
            "(//form//{tag})[{place}]",
            "(//form)[{place}]/{tag}",
            "//form/{tag}[{predicate}]/{axis}{tag}[{place}]",
            "//svg/..",
        ],
    ),
    (
        "pseudo",
        &[
            "",
            ":first-child",
            ":last-child",
            ":nth-child(2)",
            ":first-of-type",
            ":nth-of-type(2)",
            ":nth-last-of-type(1)",
            ":only-child",
            ":empty",
            "[name={name}]",
            "[class='{class}']",
            ".wide",
            "[href='/cart']",
            "[href^='/']",
            "[title='Log in']",
            ":has(> {tag})",
            ":not(:has({tag}))",
        ],
    ),
    ("css", &["form > {tag}{pseudo}", "div{pseudo} {tag}{pseudo}", "form {tag}{pseudo} + {tag}", "br ~ {tag}{pseudo}"]),
    ("link", &["Save", "SAVE", "Log in", "LOG IN", "Undo", "Save Save", "Save Undo"]),
];

/// xorshift, seeded.
struct Dice(u64);

impl Dice {
    fn write(&mut self, name: &str) -> String {
        let Some((_, choices)) = GRAMMAR.iter().find(|(own, _)| *own == name) else { return format!("{{{name}}}") };
        self.0 = [13, -7, 17].into_iter().fold(self.0, |x, by: i32| x ^ if by > 0 { x << by } else { x >> -by });
        let (mut text, mut rest) = (String::new(), choices[(self.0 >> 20) as usize % choices.len()]);
        while let Some((before, (inner, after))) = rest.split_once('{').and_then(|(a, b)| Some((a, b.split_once('}')?)))
        {
            (text, rest) = (text + before + &self.write(inner), after);
        }
        text + rest
    }
}

/// The node of each element that the screen has, by its WebDriver id.
async fn nodes(client: &Client, screen: &Screen) -> HashMap<String, NodeId> {
    let script = "const address = (e) => e ? `${address(e.parentElement)}/*[${[...e.parentNode.children].indexOf(e) + 1}]` : ''; \
        return [...document.querySelectorAll('*')].map((e) => [e, address(e)]);";
    let all: Vec<(HashMap<String, String>, String)> =
        serde_json::from_value(client.execute(script, Vec::new()).await.unwrap()).unwrap();
    all.into_iter().filter_map(|(id, address)| Some((id.into_values().next()?, screen.at_address(&address)?))).collect()
}

/// `PAGES=100` makes it search for longer.
#[tokio::test]
async fn the_driver_agrees_wherever_the_evaluator_is_certain() {
    let (server, lender, mut dice) = (Server::start(), Lender::start("chrome"), Dice(0x9e37_79b9_7f4a_7c15));
    let browser = lender.open().await;
    let (client, mut faults, mut found_live, mut certain) = (browser.client(), Vec::new(), 0, 0);
    for _ in 0..std::env::var("PAGES").map_or(6, |pages| pages.parse().unwrap()) {
        server.page("/", &html("Generated", &dice.write("page").replace("ORIGIN", &server.url(""))));
        client.goto(&server.url("/")).await.unwrap();
        let screen = capture(client, &Config::default()).await.unwrap();
        let nodes = nodes(client, &screen).await;
        let kinds = [(Kind::XPath, "xpath", 60), (Kind::Css, "css", 25), (Kind::LinkText, "link", 3)];
        for (kind, name, _) in kinds.into_iter().flat_map(|kind| std::iter::repeat_n(kind, kind.2)) {
            let locator = Locator::new(kind, dice.write(name));
            let elements = find_all(client, Scope::Document, &locator).await.unwrap();
            let live = Vec::from_iter(elements.iter().map(|it| nodes.get(&*it.element_id()).copied()));
            let found = find(&locator, &screen, Scope::Document).unwrap();
            let mut fault = async |what: &str, node: NodeId| {
                let script =
                    "return document.evaluate(arguments[0], document, null, 9).singleNodeValue.parentNode.outerHTML";
                let around = client.execute(script, vec![screen.address(node).into()]).await.unwrap();
                faults.push(format!("{locator} {what} {} in {:.600}", screen.address(node), around.to_string()));
            };
            if let Some(one) = found.iter().find(|one| one.certain && !live.contains(&Some(one.node))) {
                fault("is certain of", one.node).await;
            }
            if let Some(&node) = live.iter().flatten().find(|&&node| found.iter().all(|one| one.node != node)) {
                fault("overlooks", node).await;
            }
            let all = Vec::from_iter(found.iter().map(|one| one.node));
            let wanted = Target { screen: &screen, scope: Scope::Document, nodes: &all };
            let usage = Use { locator: &locator, wanted, baseline: None, list: true, action: Action::Read };
            if usage.is_served_by(&locator) && !live.iter().copied().eq(all.iter().copied().map(Some)) {
                fault("is said to find no more and no less than", all[0]).await;
            }
            found_live += live.iter().flatten().count();
            certain += found.iter().filter(|one| one.certain).count();
        }
    }
    browser.close().await;
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    // To doubt everything would pass too.
    assert!(found_live > 200 && certain * 10 > found_live * 6, "certain of {certain} of {found_live}");
}
