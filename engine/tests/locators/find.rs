use healing_locator_engine::{
    decision::Scope,
    intent::Action,
    locator::{
        Kind::{self, Css, Id, LinkText, XPath},
        Locator, Target, Use, find, fragility, terms,
    },
    readers::appium,
    screen::Generation,
};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::scrap::scrap;

const PAGE: &str = r#"<main n="main" id="app"><h1 n="h1">Pay <b n="b">Ann</b> today</h1>
  <form n="form" class="pay wide"><label n="label" for="f1">Card</label><input n="card" id="f1" type="text" name="card"/>
    <button n="go" class="btn btn-primary" aria-expanded="true"><span n="span">Go on</span></button>
    <a n="back" href="/back" lang="en">Back</a></form>
  <table><tr n="head"><th>Name</th><th>Price</th></tr>
    <tr n="fern"><td>Fern</td><td n="fern-price">4</td></tr><tr n="moss"><td>Moss</td><td n="moss-price">9</td></tr></table>
  <x-dial n="dial"><i n="knob" shadow="" class="knob"/><i n="light" class="knob"/></x-dial></main>"#;

/// The `n` of each node found, with a question mark where the screen cannot be sure.
fn found(kind: Kind, value: &str, scope: impl Fn(&dyn Fn(&str) -> usize) -> Scope) -> String {
    let (screen, _) = scrap(PAGE);
    let scope = scope(&|name| screen.nodes().iter().position(|node| node.attr("n") == Some(name)).unwrap());
    let found = find(&Locator::new(kind, value), &screen, scope).unwrap_or_else(|| panic!("{value} is refused"));
    let name = |node| screen.node(node).attr("n").unwrap_or("unnamed");
    found
        .iter()
        .map(|one| format!("{}{}", name(one.node), if one.certain { "" } else { "?" }))
        .collect::<Vec<_>>()
        .join(" ")
}

fn check(kind: Kind, cases: &[(&str, &str)]) {
    for (value, expected) in cases {
        assert_eq!(found(kind, value, |_| Scope::Document), *expected, "{value}");
    }
}

#[test]
fn css_finds_what_a_browser_would() {
    check(
        Css,
        &[
            ("#app > FORM.pay.wide .btn", "go"),
            (r"#\66 1", "card"),
            ("label + input, h1 ~ form>a", "card back"),
            ("[class*=prim][class|='btn btn'][class$=\"ARY\" i]", "go"),
            ("tr:nth-child(2n + 3) > :last-child", "moss-price"),
            ("tr:nth-last-of-type(-n+2):not(:last-child)", "fern"),
            ("form > :not(label, [href], .pay > input)", "go"),
            (":is(main, table) > :has(> b)", "h1"),
            ("[aria-expanded=true]", "go"),
            ("input:checked", ""),
            ("input:focus, a[lang=en]", "card? back"),
            (".knob", "light"),
            (":root > body > main", "main"),
        ],
    );
    check(Id, &[("f1", "card"), ("f", "")]);
    check(LinkText, &[("Back", "back"), ("BACK", "back?"), ("Bac", "")]);
}

#[test]
fn xpath_finds_what_a_browser_would() {
    check(
        XPath,
        &[
            ("/html/body/main/*[2]", "form"),
            ("//button[text()='Go on']", ""),
            ("//button[normalize-space() = 'Go on']", "go"),
            ("//h1[.='Pay Ann today']", "h1?"),
            ("//h1[.='Pay today Bob']", ""),
            ("//h1[text()='Pay']", "h1?"),
            ("//*[contains(translate(text(), 'GO', 'go'), 'go on')]/..", "go"),
            ("//text()[contains(., 'Go')]/parent::span", "span"),
            ("//*[contains(concat(' ', normalize-space(@class), ' '), ' btn ')]", "go"),
            ("//*[@class='pay']", ""),
            ("//input[@id=//label[.='Card']/@for]", "card"),
            ("//label/following::input[1] | //a/preceding-sibling::*[1]", "card go"),
            ("//tr[td[1]='Moss']/td[count(//th[.='Price']/preceding-sibling::th) + 1]", "moss-price"),
            ("(//td)[last()]", "moss-price"),
            ("//td[2]", "fern-price moss-price"),
            ("//tr[position() > 1 and not(td='Moss')]", "fern"),
            ("//td[.=9]/ancestor::*[self::tr or self::form]", "moss"),
            ("//form/*[@type!='submit']", "card"),
            ("//*[local-name()='h1']", "h1"),
            ("id('app')/h1", "h1"),
            ("//a[string-length(.) > 2]", "back?"),
            ("(//form/*[@required])[1]", "label? card? go? back?"),
            ("(//form/*[not(@required)] | //h1)[1]", "h1"),
        ],
    );
}

#[test]
fn a_scope_bounds_css_but_not_an_xpath_from_the_root() {
    let in_form = |kind, value| found(kind, value, |named| Scope::Element(named("form")));
    assert_eq!(in_form(Css, "main a, h1, form"), "back");
    assert_eq!(in_form(Css, ":scope > button"), "go");
    assert_eq!((in_form(XPath, ".//h1"), in_form(XPath, "//h1")), ("".into(), "h1".into()));
    for value in [".knob", ":host > i"] {
        assert_eq!(found(Css, value, |named| Scope::Shadow(named("dial"))), "knob");
    }
}

#[test]
fn what_an_older_screen_did_not_record_is_unknown() {
    let (mut screen, _) = scrap("<input type='checkbox'/>");
    screen.info.generation = Generation::First;
    for value in ["input:checked", "input[aria-invalid=true]"] {
        let found = find(&Locator::new(Css, value), &screen, Scope::Document).unwrap();
        assert_eq!(found.iter().map(|one| (one.node, one.certain)).collect::<Vec<_>>(), [(2, false)]);
    }
}

#[test]
fn appium_xpath_runs_on_a_native_screen() {
    let source = r#"<hierarchy><android.widget.Button resource-id="shop:id/go" text="Go" enabled="false"/>
        <android.widget.EditText text="typed"/></hierarchy>"#;
    let screen = appium::read(source).unwrap();
    for (value, expected) in [
        ("//android.widget.Button[@resource-id='shop:id/go' and @enabled='false']", (1, true)),
        ("/hierarchy/*[@class='android.widget.Button']", (1, true)),
        ("//*[@text='typed']", (2, false)),
    ] {
        let found = find(&Locator::new(XPath, value), &screen, Scope::Document).unwrap();
        assert_eq!(found.iter().map(|one| (one.node, one.certain)).collect::<Vec<_>>(), [expected], "{value}");
    }
}

#[test]
fn what_is_malformed_too_deep_or_too_costly_is_refused() {
    let (screen, _) = scrap(&"<p><b/></p>".repeat(300));
    let malformed = ["", "a >", "a[", "> a", "a,,b"].map(|value| (Css, value.into()));
    let large = [
        (XPath, "//a[".into()),
        (XPath, "//a/@href".into()),
        (Css, ":not(".repeat(1000)),
        (XPath, "(".repeat(4000)),
        (XPath, "-".repeat(4000)),
        (XPath, format!("//a[{}1]", "1+".repeat(3000))),
        (XPath, "//*[following::*[preceding::*[following::i]]]".into()),
    ];
    for (kind, value) in malformed.into_iter().chain(large) {
        assert_eq!(find(&Locator::new(kind, &value), &screen, Scope::Document), None, "{value}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(1500) })]

    #[test]
    fn no_string_panics(value in r#"(//|/|\.\.|\.|\*|\[|\]|\(|\)|@id|=|'é'|"|\\|1|\||,| |>|\+|#|a|td|not\(|:not\(|:has\(|:is\(|:host|text\(\)|ancestor::|following::|last\(\)|count\(|-| or ){0,9}"#) {
        let (screen, _) = scrap(PAGE);
        for locator in [Locator::new(Css, &value), Locator::new(XPath, &value), Locator::new(XPath, format!("//*[{value}]"))] {
            fragility(&locator);
            let wanted = Target { screen: &screen, scope: Scope::Document, nodes: &[8] };
            if find(&locator, &screen, Scope::Document).is_some() {
                for repair in (Use { locator: &locator, wanted, baseline: None, list: false, action: Action::Click }).repairs() {
                    prop_assert!(find(&repair, &screen, Scope::Document).unwrap().iter().any(|one| one.node == 8), "{repair}");
                }
            }
            for one in find(&locator, &screen, Scope::Element(2)).unwrap_or_default().into_iter().take(2) {
                let terms = terms(&locator, Some((&screen, Scope::Element(2), one.node)));
                prop_assert!(terms.iter().filter_map(|term| term.on).all(|on| on < screen.nodes().len()));
            }
        }
    }
}
