//! Nothing typed or secret reaches a file.

use fantoccini::{Client, Locator};
use healing_locator_tests::{Stage, files_below, html, in_both_browsers, url};

use crate::Outcome;

in_both_browsers!(secrets_stay_out_of_every_file);

const ACCOUNT: &str = "/account/123e4567-e89b-12d3-a456-426614174001";
const SECRETS: [&str; 21] = [
    "123e4567",
    "SflKxwRJ",
    "glpat-",
    "Vb9Tr4Ys",
    "Hs3vNd7x",
    "ACC-77",
    "ACC-78",
    "shown-key",
    "hunter22",
    "csrf-4f1x",
    "linktoken",
    "urltoken",
    "typed-name",
    "typed-note",
    "drafted",
    "preset",
    "basicpw",
    "Priv Ate",
    "ACC-1234",
    "cookievalue",
    "9f8c2ab1d07e4c55a3b6f0e1",
];

fn secrets_stay_out_of_every_file(stage: Stage) {
    let page = |send: &str| {
        html(
            "Account of Priv Ate",
            &format!(
                "<h1>Account of <span class=private>Priv Ate</span></h1><p>Number ACC-1234</p>\
                 <form action='/save?token=linktoken' onsubmit='return false'><input type=hidden name=csrf value=csrf-4f1x>\
                 <label>Name <input id=name value=preset oninput='this.dataset.mirror = this.value'></label>\
                 <label>Password <input id=password type=password oninput='echo.textContent = this.value'></label>\
                 <label>Note <textarea id=note>preset</textarea></label><div contenteditable><p>drafted</p></div>\
                 <input name=api_token value=shown-key><p>Key shown-key</p><p id=echo></p><button id={send} data-guard=csrf-4f1x>Save</button></form>\
                 <a href='/out?token=linktoken'>Sign out</a><a href='http://ann:basicpw@localhost/'>Mirror</a>\
                 <a href=/keys/123e4567-e89b-12d3-a456-426614174000 class='ACC-77 t-Zx81Qp_w7Lm2-Vb9Tr4Ys' data-icon=ACC-78>Key</a>\
                 <p>eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbm4ifQ.SflKxwRJ-SMeKKF2_QT4fwpMeJ</p><p>glpat-abcdefghij_klmnopqrs pT4/w9QmZ+r2Lk8/Hs3vNd7x</p>\
                 <a href=/reset/9f8c2ab1d07e4c55a3b6f0e1>Reset</a><script>document.cookie = 'id=cookievalue'</script>"
            ),
        )
    };
    stage.configure("[blank]\nselectors = ['.private']\npatterns = ['ACC-\\d+']");
    stage.server.page(ACCOUNT, &page("save"));
    stage.run("fills_in_secrets").passes_untouched();
    stage.server.page(ACCOUNT, &page("store"));
    let run = stage.run("fills_in_secrets");
    run.heals_to(&["store"]);

    let mut texts: Vec<_> = files_below(stage.dir())
        .into_iter()
        .map(|(path, bytes)| (path, String::from_utf8_lossy(&bytes).into_owned()))
        .collect();
    texts.push(("output".into(), run.output()));
    assert!(texts.iter().any(|(_, text)| text.contains("href=/out?token=***")));
    for (path, text) in texts {
        assert_eq!(SECRETS.iter().find(|secret| text.contains(**secret)), None, "in {}", path.display());
    }
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn fills_in_secrets(c: Client) -> Outcome {
    c.goto(&url(&format!("{ACCOUNT}?token=urltoken#access_token=urltoken"))).await?;
    c.find(Locator::Id("name")).await?.send_keys("typed-name").await?;
    c.find(Locator::Id("password")).await?.send_keys("hunter22").await?;
    c.form(Locator::Css("form")).await?.set(Locator::Css("#note"), "typed-note").await?;
    c.find(Locator::Css("input[name=csrf][value='csrf-4f1x']")).await?;
    c.find(Locator::Css("a[href='/out?token=linktoken']")).await?;
    c.find(Locator::Id("save")).await?.click().await
}
