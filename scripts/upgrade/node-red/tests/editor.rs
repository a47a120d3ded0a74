use fantoccini::Client;
use serde_json::Value;
use suite::{Editor, Palette, Sidebar, support::*};

/// Whether the running flows come to hold this many nodes with that property.
async fn deployed(count: usize, property: &str, value: &str) -> bool {
    let nodes = || serde_json::from_str::<Vec<Value>>(&request("GET", "/flows", "")).unwrap();
    eventually(async || nodes().iter().filter(|node| node[property] == value).count() == count).await
}

#[healing_locator::test]
async fn edits_a_node(c: Client) -> Result {
    let editor = Editor::open(&c).await?;
    let tray = editor.edit_node(data("Doorbell", "Log")).await?;
    assert_eq!(tray.title().await?, data("Edit inject node", "Edit debug node"));
    tray.cancel().await?;
    let tray = editor.edit_node("Orders").await?;
    tray.method(data("put", "delete")).await?;
    tray.set(data("url", "name"), "/returns").await?;
    tray.done().await?;
    editor.deploy().await?;
    assert!(editor.notice().await?.contains("Successfully deployed"));
    assert!(deployed(1, data("url", "name"), "/returns").await && deployed(1, "method", data("put", "delete")).await);
    Ok(())
}

#[healing_locator::test]
async fn manages_flows(c: Client) -> Result {
    let (editor, [kept, dropped]) = (Editor::open(&c).await?, data(["Garden", "Garage"], ["Garage", "Garden"]));
    editor.switch_to(kept).await?;
    assert_eq!(editor.current_flow().await?, kept);
    let tray = editor.edit_flow(kept).await?;
    tray.set("name", "Porch").await?;
    tray.done().await?;
    editor.edit_flow(dropped).await?.delete().await?;
    editor.add_flow().await?;
    editor.deploy().await?;
    assert!(deployed(1, "label", "Porch").await && deployed(3, "type", "tab").await);
    assert!(deployed(0, "label", dropped).await && deployed(0, "label", kept).await);
    Ok(())
}

#[healing_locator::test]
async fn shows_debug_messages(c: Client) -> Result {
    let (editor, sidebar) = (Editor::open(&c).await?, Sidebar(&c));
    let (node, topic, payload) = data(("n1", "door", "\"ring\""), ("n2", "tea", "\"boiled\""));
    sidebar.show("debug").await?;
    editor.inject(node).await?;
    assert_eq!(sidebar.payload().await?, payload);
    assert!(sidebar.topic().await?.starts_with(topic));
    assert!(sidebar.text().await?.contains(payload));
    sidebar.clear().await?;
    assert!(!sidebar.text().await?.contains(payload));
    Ok(())
}

#[healing_locator::test]
async fn filters_the_palette(c: Client) -> Result {
    Editor::open(&c).await?;
    let (palette, [wanted, other]) = (Palette(&c), data(["inject", "debug"], ["debug", "inject"]));
    let nodes = [palette.node(wanted).await?, palette.node(other).await?];
    assert_eq!(nodes[0].text().await?, wanted);
    let shown = async || [nodes[0].is_displayed().await.unwrap(), nodes[1].is_displayed().await.unwrap()];
    palette.filter(wanted).await?;
    assert_eq!(shown().await, [true, false]);
    palette.clear_filter().await?;
    assert_eq!(shown().await, [true, true]);
    palette.collapse_all().await?;
    assert_eq!(shown().await, [false, false]);
    palette.toggle(data("function", "storage")).await?;
    assert!(palette.node(data("delay", "file")).await?.is_displayed().await?);
    palette.expand_all().await?;
    assert_eq!(shown().await, [true, true]);
    Ok(())
}

#[healing_locator::test]
async fn zooms_and_restarts(c: Client) -> Result {
    let editor = Editor::open(&c).await?;
    assert_eq!(editor.product().await?, "Node-RED");
    let width = async || editor.node_width(data("n1", "n3")).await;
    let usual = width().await?;
    editor.zoom_in().await?;
    assert!(width().await? > usual);
    editor.reset_zoom().await?;
    assert_eq!(width().await?, usual);
    editor.zoom_out().await?;
    assert!(width().await? < usual);
    editor.restart_flows().await?;
    assert!(editor.notice().await?.contains("restarted"));
    Ok(())
}

#[healing_locator::test]
async fn searches(c: Client) -> Result {
    let editor = Editor::open(&c).await?;
    assert_eq!(editor.search(data("Sprinkler", "Orders")).await?, data("delay", "http in"));
    editor.open_first_result().await?;
    assert_eq!(editor.current_flow().await?, data("Garden", "Kitchen"));
    Ok(())
}

#[healing_locator::test]
async fn exports_and_imports(c: Client) -> Result {
    let (editor, name) = (Editor::open(&c).await?, data("Note", "Memo"));
    assert!(editor.export_all().await?.contains("\"name\": \"Sprinkler\""));
    editor.import_as_new_flow(&format!(r#"[{{"id":"c","type":"comment","name":"{name}","x":90,"y":90}}]"#)).await?;
    editor.deploy().await?;
    assert!(deployed(1, "name", name).await && deployed(4, "type", "tab").await);
    Ok(())
}

#[healing_locator::test]
async fn changes_settings(c: Client) -> Result {
    let editor = Editor::open(&c).await?;
    let (tray, name) = (editor.settings().await?, data("show-grid", "snap-grid"));
    let option = tray.option(name).await?;
    assert!(option.attr("id").await?.is_some_and(|id| id.ends_with(name)));
    let before = option.is_selected().await?;
    option.click().await?;
    tray.page(data("Keyboard", "Environment")).await?;
    assert_eq!(tray.shortcut_filter().await?.is_displayed().await?, data(true, false));
    tray.done().await?;
    let option = editor.settings().await?.option(name).await?;
    assert_eq!(option.is_selected().await?, !before);
    option.click().await?;
    tray.done().await
}
