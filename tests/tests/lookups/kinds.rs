//! Every kind of lookup, and everywhere that one can search.

use fantoccini::{Client, Locator};
use healing_locator::{
    __tool::{log, store::Store},
    healing_locator,
};
use healing_locator_engine::{decision::Reason, locator::Kind};
use healing_locator_tests::{Stage, html, in_both_browsers, url};

use crate::{Outcome, did, open, pay_page};

in_both_browsers!(
    forms_and_selects_heal,
    a_lookup_heals_within_its_element,
    frames_windows_and_svg_heal,
    shadow_roots_heal,
    a_lookup_in_a_shadow_root_is_known_by_its_host,
    lists_heal_whole_or_not_at_all
);

fn forms_and_selects_heal(stage: Stage) {
    let page = |[form, user, size, large, send]: [&str; 5]| {
        format!(
            "<h1>Join</h1><form id=search><input name=q aria-label=Search><button>Search</button></form>\
             <form id={form} onsubmit=\"did = this.elements[0].value + this.elements[1].value; return false\">\
             <label>User name <input id={user}></label><label>Size <select id={size}><option>Small</option>\
             <option id={large}>Large</option></select></label><button id={send}>Join now</button></form>"
        )
    };
    stage.record(&page(["join", "user", "size", "large", "send"]), "joins");
    let run = stage.show(&page(["signup", "login", "fit", "big", "go"])).run("joins");
    run.heals_to(&["#signup", "#login", "#fit", "#big", "#go"]);
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn joins(c: Client) -> Outcome {
    open(&c).await?;
    let form = c.form(Locator::Css("#join")).await?.set(Locator::Css("#user"), &String::from("ann")).await?;
    c.find(Locator::Css("#size")).await?.select_by(Locator::Css("#large")).await?;
    form.submit_with(Locator::Css("#send")).await?;
    assert_eq!(did(&c).await, "annLarge");
    Ok(())
}

fn a_lookup_heals_within_its_element(stage: Stage) {
    let page = |class: &str, without: usize| {
        let row = |n| {
            let edit = format!("<button class={class} onclick=\"did='{n}'\">Edit</button>");
            format!("<tr><td>A-{n}<td>{}<button class=drop>Delete</button>", if n == without { "" } else { &edit })
        };
        format!("<h1>Orders</h1><table>{}</table>", (1..=10).map(row).collect::<String>())
    };
    // Rows 9 and 10 are past the cap on occurrences, so they heal from the baselines of other rows.
    stage.record(&page("edit", 0), "edits_every_row").configure("screenshots = false");
    let run = stage.show(&page("amend", 0)).run("edits_every_row");
    assert_eq!(run.succeeds().attempts().len(), 10);
    stage.show(&page("amend", 2)).run("edits_every_row").declines(Reason::Removed);
    assert_eq!(stage.show(&page("amend", 10)).run("edits_every_row").fails().says("declined").attempts().len(), 10);
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn edits_every_row(c: Client) -> Outcome {
    open(&c).await?;
    for (row, number) in c.find_all(Locator::Css("tr")).await?.iter().zip(1..) {
        row.find(Locator::Css(".edit")).await?.click().await?;
        assert_eq!(did(&c).await, number.to_string());
    }
    Ok(())
}

fn frames_windows_and_svg_heal(stage: Stage) {
    let serve = |[cvc, pay, slice]: [&str; 3]| {
        stage.server.page(
            "/card",
            &html("Card", &format!("<label>Card number <input id=number></label><label>CVC <input id={cvc}></label>")),
        );
        stage.server.page("/popup", &html("Popup", &pay_page(pay)));
        format!(
            "<label>CVC <input id=outer></label><iframe src=/card></iframe><svg width=300 height=100>\
             <rect id={slice} aria-label=Ferns width=90 height=90 /><rect id=moss aria-label=Moss x=100 width=90 height=40 /></svg>"
        )
    };
    stage.record(&serve(["cvc", "pay", "ferns"]), "looks_everywhere");
    stage.show(&serve(["code", "checkout", "bar"])).run("looks_everywhere").heals_to(&["#bar", "code", "checkout"]);
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn looks_everywhere(c: Client) -> Outcome {
    open(&c).await?;
    assert_eq!(c.find(Locator::Css("#ferns")).await?.attr("aria-label").await?.as_deref(), Some("Ferns"));
    c.find(Locator::Css("iframe")).await?.enter_frame().await?;
    c.find(Locator::Id("cvc")).await?.send_keys("123").await?;
    assert_eq!(c.execute("return document.querySelectorAll('input')[1].value", Vec::new()).await?, "123");
    c.switch_to_window(c.new_window(true).await?.handle).await?;
    c.goto(&url("/popup")).await?;
    c.find(Locator::Id("pay")).await?.click().await
}

fn shadow_roots_heal(stage: Stage) {
    let page = |class: &str| {
        format!(
            "<h1>Mixer</h1><button class={class}>Volume</button><div id=mixer></div><script>\
             const outer = mixer.attachShadow({{mode: 'open'}}); outer.innerHTML = '<p>Channel</p><div id=dial></div>';\
             outer.lastChild.attachShadow({{mode: 'open'}}).innerHTML = \
             `<button class={class} onclick=\"did='inner'\">Volume</button><button class=mute>Mute</button>`</script>"
        )
    };
    let run = stage.record(&page("knob"), "turns_the_knob").show(&page("handle")).run("turns_the_knob");
    let log::Outcome::Healed { locator } = &run.succeeds().attempts()[0].outcome else { panic!("{}", run.output()) };
    assert!(
        locator.kind == Kind::Css && locator.value.ends_with(".handle") && !locator.value.contains("dial"),
        "{locator}"
    );
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn turns_the_knob(c: Client) -> Outcome {
    open(&c).await?;
    let outer = c.find(Locator::Id("mixer")).await?.shadow_root().await?;
    let inner = outer.find(Locator::Css("#dial")).await?.shadow_root().await?;
    inner.find(Locator::Css(".knob")).await?.click().await?;
    assert_eq!(did(&c).await, "inner");
    Ok(())
}

fn a_lookup_in_a_shadow_root_is_known_by_its_host(stage: Stage) {
    // After the release each host has, under the other's new class, a control that must be left alone.
    let page = |bass: [&str; 2], treble: [&str; 2]| {
        let host = |id: &str, [knob, other]: [&str; 2]| {
            format!(
                "<div id={id}><template shadowrootmode=open><button class={knob} onclick=\"did='{id}'\">Turn {id}</button>\
                 <button class={other} onclick=\"did='muted'\">Mute</button></template></div>"
            )
        };
        format!("<h1>Mixer</h1>{}{}", host("bass", bass), host("treble", treble))
    };
    stage.record(&page(["knob", "mute"], ["knob", "mute"]), "turns_two_knobs");
    let occurrences = Store::at(stage.dir()).tests().remove(0).unwrap().occurrences;
    let hosts = occurrences.iter().filter_map(|knob| Some((knob.lookup.within.as_ref()?.value.as_str(), knob.nth)));
    assert_eq!(hosts.collect::<Vec<_>>(), [("bass", 1), ("treble", 1)]);

    // In the other order, only the host can tell whose baseline is whose.
    stage.show(&page(["dial", "slider"], ["slider", "dial"]));
    let run = stage.run_with("turns_two_knobs", &[("BACKWARDS", "1")]);
    let healed = run.heals_to(&[".slider", ".dial"]).attempts();
    let olds: Vec<_> = healed.iter().map(|attempt| attempt.evidence.old.as_ref().unwrap().name.as_str()).collect();
    assert_eq!(olds, ["Turn treble", "Turn bass"]);
}

#[healing_locator]
async fn turn(root: &fantoccini::elements::ShadowRoot) -> Outcome {
    root.find(Locator::Css(".knob")).await?.click().await
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn turns_two_knobs(c: Client) -> Outcome {
    open(&c).await?;
    for host in if std::env::var("BACKWARDS").is_ok() { ["treble", "bass"] } else { ["bass", "treble"] } {
        turn(&c.find(Locator::Id(host)).await?.shadow_root().await?).await?;
        assert_eq!(did(&c).await, host);
    }
    Ok(())
}

fn lists_heal_whole_or_not_at_all(stage: Stage) {
    let plants = ["Fern", "Moss", "Ivy", "Palm", "Aloe", "Fig"];
    let page = |class: &str, names: &[&str]| {
        let tiles: String = names.iter().map(|name| format!("<li class={class}>{name}</li>")).collect();
        format!("<h1>Plants</h1><a href=/help>Help</a><ul>{tiles}</ul>")
    };
    stage.record(&page("tile", &plants), "counts_tiles");
    stage.show(&page("tile", &["Oak", "Elm", "Yew"])).run("counts_tiles").passes_untouched().says("3 tiles");
    let empty = page("tile", &[]) + "<p class=note>No plants yet</p>";
    stage.show(&empty).run("counts_tiles").passes_untouched().says("0 tiles");

    let run = stage.configure("lists = false").show(&page("card", &plants)).run("counts_tiles");
    run.succeeds().says("0 tiles").says("suggests Css(").says(".card");
    assert!(matches!(run.attempts()[0].outcome, log::Outcome::Suggested { .. }));
    stage.configure("retry_ms = 0").run("counts_tiles").succeeds().says("6 tiles");
    stage.show(&empty).run("counts_tiles").succeeds().says("0 tiles");
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn counts_tiles(c: Client) -> Outcome {
    open(&c).await?;
    let count = c.find_all(Locator::Css(".tile")).await?.len();
    Ok(std::io::Write::write_all(&mut std::io::stderr(), format!("{count} tiles").as_bytes())?)
}

/// Dereferences to a client, but has lookups of its own.
struct Wrapper(Client);

impl std::ops::Deref for Wrapper {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.0
    }
}

impl Wrapper {
    async fn find(&self, locator: Locator<'_>) -> Result<fantoccini::elements::Element, fantoccini::error::CmdError> {
        self.0.find(Locator::Css("body")).await?.find(locator).await
    }

    async fn form(&self, id: &str) -> Outcome {
        self.0.find(Locator::Id(id)).await.map(drop)
    }
}

#[test]
fn a_wrapper_keeps_its_own_methods() {
    let stage = Stage::new("chrome");
    stage.show(&pay_page("pay")).run("uses_a_wrapper").passes_untouched();
    assert!(stage.stored().is_empty());
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn uses_a_wrapper(c: Client) -> Outcome {
    let (wrapper, id) = (Wrapper(c), "pay");
    open(&wrapper).await?;
    wrapper.find(Locator::Id(id)).await?;
    wrapper.form(id).await
}

#[test]
fn shorthands_heal_but_not_to_another_option() {
    let page = |[user, large, pot, kind]: [&str; 4]| {
        format!(
            "<h1>Join</h1><form id=join onsubmit=\"did = [...new FormData(this).values()]; return false\">\
             <label>User name <input name={user}></label>\
             <label>Size <select id=size name=size><option>Small<option value=l>{large}</select></label>\
             <label>Pot <select id=pot name=pot><option>None<option value={pot}>Clay</select></label>\
             <button {kind}>Join now</button></form>"
        )
    };
    let stage = Stage::new("chrome");
    let run = |parts| stage.show(&page(parts)).run("joins_by_shorthands");
    run(["user", "Very large", "clay", "type=submit"]).passes_untouched();
    let healed = run(["login", "Very Large", "clay", ""]);
    let methods: Vec<_> = healed.succeeds().attempts().iter().map(|attempt| attempt.site.method.as_str()).collect();
    assert_eq!(methods, ["set_by_name", "select_by_label", "submit"]);
    // An option's words and its value are what the form sends.
    run(["user", "Not very large", "clay", "type=submit"]).fails().says("declined").never_says("healed");
    run(["user", "Very large", "steel", "type=submit"]).declines(Reason::MeaningChanged);
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn joins_by_shorthands(c: Client) -> Outcome {
    open(&c).await?;
    let form = c.form(Locator::Id("join")).await?.set_by_name("user", "ann").await?;
    c.find(Locator::Id("size")).await?.select_by_label("Very large").await?;
    c.find(Locator::Id("pot")).await?.select_by_value("clay").await?;
    form.submit().await?;
    assert_eq!(did(&c).await, "ann,l,clay");
    Ok(())
}
