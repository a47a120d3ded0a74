//! The macro reads how each result is used. The locator of each lookup here spells what it should read.

use std::time::Duration;

use fantoccini::{Client, Locator::Css, elements::Element, error::CmdError};
use healing_locator::{__private::Registered, healing_locator};
use tokio::time::timeout;

#[healing_locator]
async fn checks_for_absence(c: &Client) -> Result<bool, CmdError> {
    assert!(c.find(Css("absence")).await.is_err());
    assert!(matches!(c.find(Css("absence")).await, Err(error) if error.is_no_such_element()));
    let _ = c.find(Css("absence")).await;
    c.find(Css("absence")).await.unwrap_err();
    c.find(Css("absence")).await.ok();
    if let Ok(banner) = c.find(Css("absence")).await {
        banner.click().await?;
    }
    while let Ok(spinner) = c.find(Css("absence")).await {
        spinner.text().await?;
    }
    match c.find(Css("absence")).await {
        Ok(_) => panic!("still there"),
        Err(error) if error.is_no_such_element() => {}
        Err(error) => return Err(error),
    }
    for tries in 0..9 {
        match c.find(Css("absence")).await {
            Ok(_) => break,
            Err(error) => {
                if tries < 8 {
                    continue;
                }
                return Err(error);
            }
        }
    }
    let Ok(_menu) = c.find(Css("absence")).await else { return Ok(false) };
    let later = c.wait().for_element(Css("absence")).await;
    assert!(timeout(Duration::ZERO, c.find(Css("absence"))).await.unwrap().is_err());
    assert!(timeout(Duration::ZERO, c.wait().for_element(Css("absence"))).await.is_err());
    c.wait().forever().for_element(Css("absence")).await?;
    #[healing_locator(off)]
    c.find(Css("absence")).await?;
    Ok(later.map_err(drop).is_ok())
}

#[healing_locator]
async fn passes_a_miss_on(c: &Client) -> Result<Element, CmdError> {
    c.find(Css("Read")).await?;
    c.find(Css("Read")).await.expect("it is there");
    assert!(c.find(Css("Read")).await.unwrap().text().await.is_ok());
    c.find(Css("Click")).await.unwrap_or_else(|error| panic!("{error}")).click().await?;
    c.find(Css("Read")).await?.find(Css("Select")).await?.select_by_index(1).await?;
    let field = match c.find(Css("Type")).await {
        Ok(field) => field,
        Err(error) => return Err(error).inspect_err(|error| eprintln!("{error}")),
    };
    field.click().await?;
    field.send_keys("x").await?;
    let Ok(field) = c.find(Css("Read")).await else { panic!("no field") };
    field.text().await?;
    let result = c.find(Css("Click")).await;
    for _ in 0..2 {
        c.find(Css("Click")).await?.click().await.ok();
    }
    result?.follow().await?;
    c.wait().forever().at_most(Duration::ZERO).for_element(Css("Read")).await?;
    c.find(Css("Read")).await
}

#[healing_locator(retry)]
async fn polls(c: &Client) -> Result<(), CmdError> {
    loop {
        if let Ok(button) = c.find(Css("Click")).await {
            return button.click().await;
        }
    }
}

#[test]
fn each_lookup_is_read_as_its_locator_says() {
    std::hint::black_box((checks_for_absence, passes_a_miss_on, polls));
    let sites: Vec<_> = inventory::iter::<Registered>()
        .map(|entry| entry.0)
        .filter(|site| site.module == module_path!() && site.name != "select_by_index")
        .collect();
    assert_eq!(sites.len(), include_str!("usage.rs").matches(concat!("Css", "(\"")).count());
    for site in sites {
        let read =
            if site.why_not.is_none() && !site.optional { format!("{:?}", site.action) } else { "absence".into() };
        assert_eq!(read, site.literal.unwrap().1, "line {}", site.line);
    }
}
