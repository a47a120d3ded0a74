//! The HTML report in a real browser.

use fantoccini::{Client, Locator, key::Key};
use healing_locator_tests::{Lender, Server, files_below};
use serde_json::{Value, json};

use crate::shop::{Shop, clicking};

const HOSTILE: &str = "&lt;img src=x onerror=window.hacked=1>&lt;/script>";
/// Where the page puts the successor, in a colour that nothing else has.
const SUCCESSOR: &str =
    "id=keep style='position:absolute;left:300px;top:1500px;width:200px;height:60px;background:#f0f;border:0'";

async fn script(client: &Client, body: &str) -> Value {
    client.execute(body, Vec::new()).await.unwrap()
}

async fn press(client: &Client, keys: &str) {
    client.active_element().await.unwrap().send_keys(keys).await.unwrap();
}

async fn shown(client: &Client) -> Value {
    script(client, "return [...document.querySelectorAll('.entry:not([hidden])')].map((e) => e.dataset.group)").await
}

#[tokio::test]
async fn the_report_outlines_the_successor_and_works_by_keyboard() {
    let shop = Shop::new("cli-html", &(clicking("saves", "/order", "#save") + &clicking("prints", "/order", "#print")));
    let page = |save: &str, print: &str| {
        format!(
            "<p>{HOSTILE}</p><button {save}>Save</button>{print}<script>onload = () => scrollTo(0, 1200)</script><div style='height:3000px'></div>"
        )
    };
    shop.show("/order", &page(&SUCCESSOR.replace("keep", "save"), "<a id=print href=#>Print</a>")).record();
    shop.show("/order", &page(SUCCESSOR, "")).heal(&["test"]).says("1 declined, 1 healed");

    let (server, lender) = (Server::start(), Lender::start("chrome"));
    let browser = lender.open().await;
    let client = browser.client();
    server.page("/", &shop.heal(&["report", "--format", "html"]).stdout);
    client.goto(&server.url("/")).await.unwrap();
    let faults = "return [window.hacked, performance.getEntriesByType('resource').filter((r) => r.name.startsWith('http')).length]";
    assert_eq!(script(client, faults).await, json!([null, 0]));
    assert!(client.find(Locator::Css("main")).await.unwrap().text().await.unwrap().contains("<img src=x"));

    let pixels_at_the_outlines_edges = "
        const image = document.querySelector('.confirmed img'), outline = image.nextElementSibling;
        image.loading = 'eager';
        return image.decode().then(() => {
            const canvas = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext('2d');
            canvas.drawImage(image, 0, 0);
            const [x, y, w, h] = ['left', 'top', 'width', 'height'].map((side, i) =>
                parseFloat(outline.style[side]) / 100 * (i % 2 ? image.naturalHeight : image.naturalWidth));
            const isPink = (x, y) => canvas.getImageData(x, y, 1, 1).data.join() === '255,0,255,255';
            return [isPink(x + 4, y + 4), isPink(x + w - 4, y + h - 4), isPink(x - 4, y + 4), isPink(x + 4, y + h + 4)];
        })";
    assert_eq!(script(client, pixels_at_the_outlines_edges).await, json!([true, true, false, false]));

    assert_eq!(shown(client).await, json!(["declined", "confirmed"]));
    press(client, "jj").await;
    press(client, &Key::Enter).await;
    assert_eq!(
        script(client, "return [...document.querySelectorAll('.entry')].map((e) => e.open)").await,
        json!([true, false])
    );
    press(client, "/").await;
    press(client, "SHOP::SAVES").await;
    assert_eq!(shown(client).await, json!(["confirmed"]));
    client.find(Locator::Css("input[value=declined]")).await.unwrap().click().await.unwrap();
    assert_eq!(shown(client).await, json!([]));

    let background = "return getComputedStyle(document.body).backgroundColor";
    let before = script(client, background).await;
    client.find(Locator::Id("theme")).await.unwrap().send_keys(&Key::Enter).await.unwrap();
    assert_ne!(script(client, background).await, before);

    multiply_the_heal(&shop, 999);
    let large = shop.heal(&["report", "--format", "html"]).stdout;
    assert!(large.matches("data:image/png").count() <= 2, "a picture is stored once");
    server.page("/", &large);
    client.goto(&server.url("/")).await.unwrap();
    press(client, "/").await;
    press(client, "#save-998").await;
    client.find(Locator::Css(".entry:not([hidden]) summary")).await.unwrap().click().await.unwrap();
    client.wait().for_element(Locator::Css("details[open] img[src]")).await.unwrap();
    let counts = "return ['.entry', '.entry:not([hidden])'].map((all) => document.querySelectorAll(all).length)";
    assert_eq!(script(client, counts).await, json!([1001, 1]));
    browser.close().await;
}

/// Adds copies of the logged heal, each for another locator.
fn multiply_the_heal(shop: &Shop, copies: usize) {
    let runs = shop.dir().join("target/heal/runs");
    for (path, bytes) in files_below(&runs) {
        let mut log = String::from_utf8_lossy(&bytes).into_owned();
        if let Some(heal) = log.lines().find(|line| line.contains(r#""status":"healed""#)).map(String::from) {
            log.extend((0..copies).map(|n| heal.replace("#save", &format!("#save-{n}")) + "\n"));
            std::fs::write(runs.join(path), log).unwrap();
        }
    }
}
