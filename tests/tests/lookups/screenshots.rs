//! No picture shows what is blanked from text. Two pages that differ only in their secrets must give the same picture.

use std::{env, path::PathBuf};

use fantoccini::{Client, Locator};
use healing_locator_tests::{Server, Stage, files_below, html, in_both_browsers};

use crate::{Outcome, open, pay_page};

in_both_browsers!(a_picture_shows_the_page_and_none_of_its_secrets);

const RULES: &str = "[blank]\nselectors = ['.private']\npatterns = ['ACC-\\d+']";

/// Each secret holds `digit`, and has the same width whichever that is.
fn secrets(digit: char) -> String {
    "<style>* { font-family: monospace; caret-color: transparent; animation: none } p { margin: 2px }\
     .drawn::after { content: 'ACC-5#' }</style>\
     <input value=plain-#><textarea>note #</textarea><span contenteditable>draft #</span>\
     <input type=password value=hunter2#><p>Repeated HUNTER-2#</p><p>glpat-abcdefghijklmnopqrs#</p>\
     <p class=private style='width: 9px'><b style='position: absolute; right: 9px'>Ann #</b></p>\
     <p>Number ACC-1#</p><p><b>ACC-</b><b>2#</b></p><select><option>ACC-3#</select>\
     <input placeholder=ACC-4#><span class=drawn></span>\
     <div><template shadowrootmode=open><p>ACC-6#</p></template></div>\
     <x-key style='display: block'><template shadowrootmode=closed>ACC-7#</template></x-key>\
     <script>customElements.define('x-key', class extends HTMLElement {})</script>"
        .replace('#', &digit.to_string())
}

fn pictures(stage: &Stage) -> Vec<(PathBuf, Vec<u8>)> {
    let is_picture = |(path, _): &(PathBuf, _)| path.extension().is_some_and(|extension| extension == "png");
    files_below(&stage.run_dir()).into_iter().filter(is_picture).collect()
}

fn a_picture_shows_the_page_and_none_of_its_secrets(stage: Stage) {
    let elsewhere = Server::start();
    let picture = |digit: char, public: &str, inside: &str| {
        let framed = format!("{}<p>{public}</p>{}", secrets(digit), pay_page("checkout"));
        stage.server.page("/frame", &html("Frame", &framed));
        elsewhere.page("/", &html("Elsewhere", &format!("<input value={digit}>{}", pay_page("checkout"))));
        let frames = format!(
            "<iframe src=/frame style='width: 800px; height: 380px; padding: 30px'></iframe><iframe src={}></iframe>",
            elsewhere.url("/")
        );
        stage.show(&format!("{}{frames}", secrets(digit)));
        stage.run_with("misses", &[("FRAME", inside)]).fails();
        pictures(&stage).pop().map(|(_, png)| png)
    };
    stage.configure(RULES);
    for inside in ["", "0"] {
        let first = picture('1', "Public 1", inside);
        assert!(first.is_some() && first == picture('8', "Public 1", inside), "a secret shows, in frame {inside:?}");
        assert!(!inside.is_empty() || first != picture('1', "Public 8", inside), "the rest is covered too");
    }
    assert_eq!(picture('1', "Public 1", "1"), None, "a frame of another origin cannot see what stands around it");
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn misses(c: Client) -> Outcome {
    open(&c).await?;
    if let Ok(frame) = env::var("FRAME").unwrap().parse() {
        c.enter_frame(frame).await?;
    }
    c.find(Locator::Id("pay")).await.map(drop)
}

#[test]
fn the_cache_lends_no_picture_under_other_rules_or_with_screenshots_off() {
    let stage = Stage::new("chrome");
    let page = |id| format!("{}<p>Number ACC-1</p>", pay_page(id));
    let picture = |settings: &str| {
        stage.configure(settings).run("pays").heals_to(&["checkout"]);
        pictures(&stage).pop()
    };
    stage.record(&page("pay"), "pays").show(&page("checkout"));
    let open = picture("").unwrap();
    assert_eq!(picture("screenshots = false"), None);
    assert!(picture("").unwrap() == open && picture(RULES).unwrap().1 != open.1);
    assert!(files_below(&stage.heal_dir().join("cache")).values().all(|kept| *kept != open.1));
    assert!(files_below(&stage.run_dir()).values().all(|kept| !String::from_utf8_lossy(kept).contains("ACC-1")));
}
