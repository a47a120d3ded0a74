use healing_locator_engine::{
    decision::Scope,
    locator::{
        Kind::{self, Css, Id, LinkText, XPath},
        Locator, Test, terms,
    },
};

use crate::scrap::scrap;

const PAGE: &str = r#"<div class="card open"><table><tr data-order="A-2"><td>Fern</td><td><label for="q">Amount</label>
  <input x="" id="q" class="field is-valid"/></td></tr></table></div>"#;

/// Each term as `test place@tag`, with `!` where it is negated and `?` where it is optional.
fn spelled(kind: Kind, value: &str) -> Vec<String> {
    let (screen, marked) = scrap(PAGE);
    let terms = terms(&Locator::new(kind, value), Some((&screen, Scope::Document, marked[0])));
    let spell = terms.into_iter().map(|term| {
        let test = match term.test {
            Test::Tag(tag) => tag,
            Test::Id(id) => format!("#{id}"),
            Test::Class { name, piece } => format!(".{name}{}", if piece { "*" } else { "" }),
            Test::Attribute { name, value, .. } => format!("{name}={value}"),
            Test::Text { value, of, folded, .. } => format!("{of:?}{}={value}", if folded { "/i" } else { "" }),
            other => format!("{other:?}"),
        };
        let marks = ["!".repeat(term.negated.into()), "?".repeat(term.optional.into())].concat();
        format!("{marks}{test} {:?}@{}", term.relation, term.on.map_or("", |on| &screen.node(on).tag))
    });
    spell.collect()
}

#[test]
fn each_term_names_the_element_that_met_it() {
    assert_eq!(
        spelled(Css, ".open [data-order='A-2'] label + [class*=vali]:focus"),
        [
            ".open Ancestor@div",
            "data-order=A-2 Ancestor@tr",
            "label Sibling@label",
            ".vali* Element@input",
            "Pseudo(\"focus\") Element@input"
        ]
    );
    assert_eq!(
        spelled(
            XPath,
            "//*[@class='card open']//tr[td[1][translate(text(),'F','f')='fern']]//*[@id=//*[.='Amount']/@for]"
        ),
        [
            ".card Ancestor@div",
            ".open Ancestor@div",
            "tr Ancestor@tr",
            "td Inside@td",
            "Position Inside@td",
            "Own/i=fern Inside@td",
            "Whole=Amount Inside@label"
        ]
    );
    assert_eq!(
        spelled(XPath, "//*[text()='Fern']/ancestor::tr//input"),
        ["Own=Fern Inside@td", "tr Ancestor@tr", "input Element@input"]
    );
    assert_eq!(spelled(Id, "q"), ["#q Element@input"]);
}

#[test]
fn alternatives_that_played_no_part_are_left_out() {
    assert_eq!(spelled(Css, "#gone, :is(.field, .box)"), ["?.field Element@input"]);
    assert_eq!(spelled(XPath, "//select | //*[@id='q' or @name='q']"), ["?#q Element@input"]);
    assert_eq!(terms(&Locator::new(Css, "#gone, .field"), None).len(), 2);
}

#[test]
fn a_negation_reaches_each_term_inside_it() {
    assert_eq!(spelled(Css, ":not(.a, .b)"), ["!.a Element@input", "!.b Element@input"]);
    assert_eq!(spelled(Css, ":not(.field.bad)"), ["!?.bad Element@input"]);
    assert_eq!(spelled(XPath, "//*[not(ancestor::dialog)]"), ["!dialog Ancestor@"]);
}

#[test]
fn a_way_that_cannot_be_retraced_leaves_only_the_element_known() {
    assert_eq!(spelled(Css, "form input"), ["form Ancestor@", "input Element@input"]);
    assert_eq!(spelled(XPath, "//td/input[2]"), ["td Ancestor@td", "input Element@input", "Position Element@input"]);
    assert_eq!(spelled(LinkText, "Go"), ["a Element@input", "Shown=Go Element@input"]);
    assert_eq!(spelled(XPath, "//["), ["Opaque(\"//[\") Element@input"]);
}
